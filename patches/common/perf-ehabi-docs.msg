perf docs: Add a page on the ehabi unwinder

Document its requirements, how it selects between its sources, and the
remedy for each cause of truncated call chains. Also describe
--unwind-style, which is undocumented.
---
tools/perf/Documentation/perf-ehabi.txt
tools/perf/Documentation/unwind-style.txt
