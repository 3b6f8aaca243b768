perf record: Derive off-CPU time from context switches

A sample of the software event context-switches has the call chain at which
a thread stops running, and the switch records tell for how long. Hold each
sample until its thread runs again, and write it as a sample of offcpu-time
with that duration as its period.

The samples have ordinary call chains rather than raw data, so any version
of perf can read them.
---
tools/perf/util/off-cpu/
tools/perf/tests/off-cpu-timeline.c
tools/perf/tests/shell/record_offcpu_switches.sh
