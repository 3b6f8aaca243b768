perf ehabi: Create symbols for detected functions

Add the symbol fun_<address> when a lookup first misses in a function. Only
the gaps between the file's own symbols are searched.

perf extends a symbol without a size to the next one. In a stripped file it
then covers the static functions in between, so shorten it first.
---
tools/perf/util/ehabi/functions/Build
tools/perf/util/ehabi/functions/symbols.[ch]
tools/perf/tests/ehabi-functions.c
