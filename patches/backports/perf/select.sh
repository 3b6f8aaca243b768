# SPDX-License-Identifier: GPL-2.0
# Adapts the perf series to a tree, with the functions of scripts/lib/series.sh.
# shellcheck shell=bash

util=tools/perf/util tests=tools/perf/tests

tree_contains tools/perf/builtin-inject.c convert-callchain || exclude_patch perf-inject-

# The rest applies only to a perf without the unwinder dispatcher in util/unwind.c.
! tree_contains $util/unwind.c || return 0

# Fixes to code or defaults that these versions do not have
exclude_patch perf-session-Accept-samples
exclude_patch perf-synthetic-events-Do-not-create-an-empty-dso
exclude_patch perf-record-Keep-the-vDSO
exclude_patch perf-libunwind-

# Stable releases of 6.18 have an early --convert-callchain.
if tree_contains tools/perf/builtin-inject.c convert-callchain; then
	exclude_patch perf-inject-Do-not-
	exclude_patch perf-inject-Add-symfs
	exclude_patch perf-inject-Convert-ARM
	add_backport inject-callchain
fi

# An optimization that unwinding does not need
exclude_patch perf-script-Print-call-chains

exclude_patch perf-build-Package-and-check
add_backport manifest
exclude_patch perf-build-Build-the-ehabi $util/{Build,dso.c,dso.h} \
	tools/perf/{builtin-check.c,Documentation/perf-check.txt}
add_backport build-ehabi
exclude_patch perf-unwind-Try-the-ehabi
exclude_patch perf-machine-Keep-the-first-frame
add_backport unwind-style
exclude_patch perf-tools-Warn-about-truncated tools/perf/builtin-trace.c $util/session.c
add_backport truncation-warning
exclude_patch perf-docs-Refer tools/perf/Documentation/perf-{inject,script}.txt
exclude_patch perf-test-Run-the-ehabi
add_backport run-tests
exclude_patch perf-evsel-Fall-back-to-user-only
add_backport user-call-chains
exclude_patch perf-machine-Hide-incorrect-frames
add_backport incorrect-frames
exclude_patch perf-callchain-Add-the-recording-mode
exclude_patch perf-record-Unwind-32-bit
exclude_patch perf-top-Unwind-32-bit
exclude_patch perf-trace-Unwind-32-bit
add_backport live-unwinding
exclude_patch perf-record-Leave-a-readable-file
add_backport full-disk
exclude_patch perf-symbols-Name-the-functions
add_backport functions
exclude_patch perf-symbols-Use-debuginfod
add_backport debuginfod
exclude_patch perf-record-Support-off-cpu
add_backport off-cpu

if tree_contains tools/perf/builtin-check.c; then
	add_backport check-feature
else
	add_backport build-options
fi
! tree_contains $tests/workloads/leafloop.c || add_backport workload
tree_contains $tests/shell/test_arm_callgraph_fp.sh perf_has_symbol || add_backport has-symbol

tree_contains tools/include/linux/compiler-gcc.h 'define fallthrough' ||
	add_backport missing-headers
tree_contains $util/dso.h 'dso__long_name\(' || add_backport dso-accessors
tree_contains $util/map.h 'map__dso_map_ip\(' || add_backport map-accessors
! tree_contains $util/maps.c 'rb_first\(' || add_backport maps-find
! tree_contains $util/map.h 'struct build_id \*bid' || add_backport map-new
tree_contains $util/rlimit.h rlimit__increase_nofile || add_backport rlimit

if tree_contains tools/lib/perf/include/internal/mmap.h 'event_copy\['; then
	exclude_patch libperf-Read-an-event-header
	add_backport ring-buffer
fi
if tree_contains $util/vdso.c 'down_write\('; then
	exclude_patch perf-vdso-
	add_backport vdso
fi
! tree_contains $util/symbol.h 'filename__read_build_id\(.*bool' || add_backport read-build-id
! tree_contains $util/build-id.c sample__for_each_callchain_node || add_backport record-inlines
