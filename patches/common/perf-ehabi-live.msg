perf ehabi: Replace stack dumps with call chains as they arrive

Unwind each queued sample, and give the tool an ordinary
PERF_SAMPLE_CALLCHAIN sample in its place. Cache simple rules by virtual
address, so that most frames need neither their mapping nor the full step.
---
tools/perf/util/ehabi/live/Build
tools/perf/util/ehabi/live/live.[ch]
tools/perf/util/ehabi/live/step-cache.[ch]
