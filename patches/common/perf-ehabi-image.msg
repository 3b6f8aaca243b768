perf ehabi: Read 32-bit ARM binaries on demand

An unwinder for 32-bit ARM needs a binary's code as well as its tables, on
a host of any architecture. The file may be corrupt, and under 'perf top'
it may be overwritten while it is open.

Read it in blocks and check the bounds of every access. Do not mmap() it,
so that a truncated file gives an error instead of SIGBUS. Test this on a
minimal ELF file that is built in memory.
---
tools/perf/util/ehabi/image.[ch]
tools/perf/tests/ehabi-image.c
tools/perf/tests/ehabi-program.[ch]
