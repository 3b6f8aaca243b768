perf ehabi: Read stack dumps from the ring buffers in a thread

A sample occupies its whole dump size in a ring buffer, so even a large
ring holds only tens of milliseconds of them. That is less than a write
to an SD card or the first analysis of a large function can take.

Configure the events and rings for stack dumps. Queue the records in a
thread, and sort them by time. A dump stays in its ring unless that is
filling up, as a copy would cost more than unwinding it.

The kernel reports a mapping only to the events of the thread and the CPU
that make it, so add dummy events if the tool samples only some of those.

A kernel that clips a dump at TASK_SIZE warns, and misaligns the later
records. Accept those, and take no dumps if a warning could cause a panic.
---
tools/perf/util/ehabi/live/events.[ch]
tools/perf/util/ehabi/live/kernel-features.[ch]
tools/perf/util/ehabi/live/queue.[ch]
tools/perf/util/ehabi/live/reader.[ch]
tools/perf/util/ehabi/live/ring.[ch]
tools/perf/util/ehabi/live/sample.[ch]
tools/perf/util/ehabi/live/side-band.[ch]
