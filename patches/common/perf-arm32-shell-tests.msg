perf test: Check for complete call chains on 32-bit ARM

Sample a workload whose stack has a frameless leaf, a signal handler, a
callback from libc and alloca(), with the ehabi unwinder and with the
kernel's. Both tests skip where they cannot run.
---
tools/perf/tests/shell/lib/arm32_callgraph.sh
tools/perf/tests/shell/test_arm32_callgraph_*
tools/perf/tests/workloads
