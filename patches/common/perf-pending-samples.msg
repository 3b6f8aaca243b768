perf: Keep a sample pending until its user call chain is complete

An unwinder in interrupt context can neither fault pages in nor run for
long. One that analyses code hits both limits in code that it has not
seen before. Deferred unwinding solves that, but only for readers that
request it and can parse its records.

Let the architecture indicate that current will complete the call chain
before it returns to user mode. Format the sample into a per-CPU list,
then add the callers and write it as an ordinary record. After a timeout
of 100 ms, write the sample with its truncated call chain.

Every other field is as it was when the sample was taken, including the
timestamp, counter values and raw data.
---
include/linux/perf_pending_sample.h
kernel/events/pending_sample.c
