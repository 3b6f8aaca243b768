perf data: Add a way to free space for the header

The features follow the records in perf.data, so a recording that fills
the disk leaves no space for them. Add a function that measures them, and
truncates the records at a boundary that frees that much space.
---
tools/perf/util/data-space.[ch]
