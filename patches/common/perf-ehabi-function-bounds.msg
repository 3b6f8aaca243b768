perf ehabi: Find the bounds of functions without symbols

Embedded images are stripped, so most of their functions have no symbol.
.ARM.exidx does not list them all: most C code has no entries, and linkers
merge equal ones.

Find the function at an address from the code around it. Split that into
blocks with the unwinder's decoder, take a push of lr that no branch leads
to as a prologue, and group the blocks between two prologues by their
branches and their use of lr. No pass over the whole file is needed.
---
tools/perf/util/ehabi/functions/blocks.[ch]
tools/perf/util/ehabi/functions/bounds.[ch]
tools/perf/util/ehabi/functions/scan.[ch]
