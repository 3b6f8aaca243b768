#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check 32-bit ARM callgraphs are complete with the ehabi unwinder

# shellcheck source=/dev/null
. "$(dirname "$0")"/lib/arm32_callgraph.sh

skip_unless_arm32

if ! perf check feature -q ehabi-unwind; then
	echo "Skipping, no ehabi unwinder"
	exit 2
fi

# The workload's callers in perf have large stack frames.
(check_varied_frames --call-graph dwarf,32768) || exit
check_varied_frames --call-graph ehabi
