perf ehabi: Unwind the stack dumps of 32-bit ARM samples

No source of rules is reliable everywhere. Unwind a sample using the maps
of its process, and cache the rules for each binary. Where the sources
give different rules, apply each to the sampled stack, and step only if
all those that lead to a call site give the same caller.

Code from a different build would give incorrect frames, so use a file
only if it has the recorded build id. Count truncated call chains by
cause, so that one warning can report them.
---
tools/perf/util/ehabi/Build
tools/perf/util/ehabi/cflags.mk
tools/perf/util/ehabi/backend.[ch]
tools/perf/util/ehabi/binary.[ch]
tools/perf/util/ehabi/call-extent.[ch]
tools/perf/util/ehabi/dso-binary.[ch]
tools/perf/util/ehabi/file-identity.[ch]
tools/perf/util/ehabi/frame-pointer-check.c
tools/perf/util/ehabi/registers.[ch]
tools/perf/util/ehabi/truncation-*
tools/perf/util/ehabi/walk.[ch]
