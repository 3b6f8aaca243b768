#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record --off-cpu weighs sleeps by their length

set -e

if [ "$(id -u)" != 0 ]; then
	echo "Skipping, not root"
	exit 2
fi

perfdata=$(mktemp /tmp/__perf_test.perf.data.XXXXX)
trap 'rm -f "$perfdata" "$perfdata".old' EXIT
trap 'exit 1' TERM INT

# Both implementations must give this result, with BPF and with context switches.
perf record --off-cpu -e dummy -o "$perfdata" -- sleep 0.3

perf script -i "$perfdata" -F period,event | awk '
	$2 ~ /^offcpu-time/ && $1 > longest { longest = $1 }
	END {
		print "The longest sleep took " longest " ns"
		exit longest < 290000000 || longest > 3000000000
	}'
