perf: Declare hooks for the state of a user stack unwinder

An unwinder that caches the results of analysing user code has to know
when call chains are requested, and when the mappings of a process
change. Declare those hooks. Each tests one flag while no event requests
call chains, and is empty on architectures that keep no such state.
---
include/linux/perf_callchain_state.h
