perf test: Unwind synthetic samples with the ehabi unwinder

Unwind samples of a minimal Thumb program end to end, with valid files,
incorrect unwind tables and corrupt files. This runs on any architecture.
---
tools/perf/tests/ehabi-unwind.c
