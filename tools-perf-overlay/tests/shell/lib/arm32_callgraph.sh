#!/bin/bash
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=/dev/null
. "$(dirname "$0")"/lib/perf_has_symbol.sh

skip_unless_arm32()
{
	case "$(uname -m)" in
	arm*l)
		;;
	*)
		echo "Skipping, not a little-endian 32-bit ARM machine"
		exit 2
		;;
	esac
}

# Record the varied_frames workload with the given options of perf record. Succeed if
# 95% of the samples in its leaf have the complete call chain and the rest have a prefix
# of it. The kernel has a budget for each sample, so its first chains may be truncated.
check_varied_frames()
{
	local libc='([^ ]+ )+' pattern chains complete

	skip_test_missing_symbol varied_frames_leaf

	perfdata=$(mktemp /tmp/__perf_test.perf.data.XXXXX)
	trap 'rm -f "$perfdata" "$perfdata".old' EXIT
	trap 'exit 1' TERM INT

	perf record -o "$perfdata" -e cpu-clock:u -F 100 "$@" -- perf test -w varied_frames ||
		return 1

	# One line of symbols for each sample, leaf first
	chains=$(perf script -i "$perfdata" -F ip,sym --no-inline |
		awk 'NF { printf "%s ", $2 } !NF { print "" }' | grep '^varied_frames_leaf ')
	echo "$chains" | sort | uniq -c

	pattern="^varied_frames_leaf varied_frames_handler ${libc}varied_frames_compare "
	pattern+="${libc}varied_frames_alloca varied_frames .*main .*_start $"
	complete=$(echo "$chains" | grep -E -m 1 "$pattern") || return 1

	echo "$chains" | awk -v complete="$complete" '
		$0 == complete { nr_complete++ }
		index(complete, $0) != 1 { nr_incorrect++ }
		END { exit nr_incorrect || nr_complete < 0.95 * NR }'
}
