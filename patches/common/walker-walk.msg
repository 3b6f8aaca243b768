lib/arm32_unwind: Walk the user stack for perf

Connect the library to the registers and memory of current and to the
caches. Frames with cached rules take a loop that is cheaper than a
frame pointer walk, and a budget limits the work of each sample.

A sample can neither fault pages in nor complete a long analysis. When
it needs either, repeat the unwind from task work. That completes the
pending samples, and later samples find the pages mapped and the rules
cached. An interrupt whose sample can be pending usually does no analysis.

perf_sample_event_took() lowers the maximum sample rate for good when
samples are slow, and throttling then distorts every profile. Leave more
work to task context when its average approaches 25 us.
---
lib/arm32_unwind/walker/fast_*.[ch]
lib/arm32_unwind/walker/faultable.[ch]
lib/arm32_unwind/walker/frame_run.[ch]
lib/arm32_unwind/walker/lookup.[ch]
lib/arm32_unwind/walker/perf.c
lib/arm32_unwind/walker/unwind.[ch]
