#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check 32-bit ARM callgraphs are complete with the kernel's unwinder

# shellcheck source=/dev/null
. "$(dirname "$0")"/lib/arm32_callgraph.sh

skip_unless_arm32

if ! grep -q -w arm32_walk_step /proc/kallsyms; then
	echo "Skipping, the kernel lacks CONFIG_ARM_USER_UNWIND"
	exit 2
fi

check_varied_frames --call-graph fp
