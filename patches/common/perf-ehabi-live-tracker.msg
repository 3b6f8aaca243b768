perf ehabi: Follow the address spaces of running processes

Unwinding a sample with the code of another time or another file gives
incorrect frames. Follow each process's executable mappings through fork,
exec and mmap records. Read /proc for a process that is older than the
recording, and for all of them after records may have been lost.

Open each file while a process can still reach it, as it may be in a
container, and use it only if it has the mapped build id or inode.

A dump ends at the first stack page that the process has not touched. Read
such pages through /proc, which maps them for the later dumps.
---
tools/perf/util/ehabi/live/files.[ch]
tools/perf/util/ehabi/live/process.[ch]
tools/perf/util/ehabi/live/stack-pages.[ch]
tools/perf/util/ehabi/live/tracker.[ch]
