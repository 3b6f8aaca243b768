# SPDX-License-Identifier: GPL-2.0
# Sourced by every script: shell options, paths, logging and locking.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
shopt -s inherit_errexit nullglob

project=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
cache=$(realpath -m -- "${PERF_THUMB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-thumb}")
latest_kernel_version=7.3
cross_prefix=arm-linux-gnueabihf-
cross_prefix_arm64=aarch64-linux-gnu-

log_message() {
	printf '%s\n' "$*" >&2
}

log_error() {
	log_message "${0##*/}: $*"
}

die() {
	log_error "$@"
	exit 1
}

# Prints the comment block that follows the running script's SPDX line.
print_help() {
	sed -n '3,/^$/s/^# \?//p' "$0"
}

die_usage() {
	log_error "$@"
	print_help >&2
	exit 2
}

# Sets $temp_directory to a new directory, which an EXIT trap removes.
create_temp_directory() {
	temp_directory=$(mktemp -d)
	trap 'rm -rf -- "$temp_directory"' EXIT
	# QEMU exits with status 0 on SIGINT, after which bash would continue the script.
	trap 'exit 130' INT
}

# acquire_lock PATH DISPLAY_NAME: locks an existing file or directory until this shell exits.
acquire_lock() {
	local fd

	exec {fd}<"$1"
	flock -n "$fd" && return
	log_message "Waiting for another process to unlock $2"
	flock "$fd"
}

# lock_directory DIRECTORY: creates DIRECTORY if necessary, and locks it until this shell exits.
lock_directory() {
	mkdir -p "$1"
	acquire_lock "$1" "$1"
}

require_programs() {
	local program

	for program; do
		command -v "$program" >/dev/null || die "$program is not installed"
	done
}

# list_files DIRECTORY: prints the sorted relative paths of all non-directories, recursively.
list_files() {
	find "$1" ! -type d -printf '%P\n' | LC_ALL=C sort
}

# read_list_file PATH: prints scripts/PATH without its comments and blank lines.
read_list_file() {
	grep -v '^#\|^$' "$project/scripts/$1"
}

# render_flame_graph TITLE NAME.svg <SAMPLES: prints the paths of the graphs.
render_flame_graph() {
	python3 -B "$project/scripts/lib/flame_graph.py" "$@"
}
