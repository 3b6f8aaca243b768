perf symbols: Add a symbol source for debuginfod

Download the debug file for the build id of a dso, and open it like one in
the build-id cache. Do nothing unless DEBUGINFOD_URLS is set.
---
tools/perf/util/symbol-debuginfod.[ch]
tools/perf/tests/shell/symbol_debuginfod.sh
