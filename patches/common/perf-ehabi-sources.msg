perf ehabi: Collect the rules for an address from tables and code

.ARM.exidx is missing for most code, and is valid only at call sites.

Add .debug_frame, if libdw is built in, and code analysis. Each of the
three is incorrect for some code, so keep every distinct rule. If the
instruction set is unknown, keep the rules for both ARM and Thumb.
---
tools/perf/util/ehabi/cache.[ch]
tools/perf/util/ehabi/code-analysis.[ch]
tools/perf/util/ehabi/debug-frame.[ch]
tools/perf/util/ehabi/rules.[ch]
