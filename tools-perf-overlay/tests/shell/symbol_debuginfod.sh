#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Symbols of a stripped file from debuginfod

set -e

if ! perf version --build-options | grep -q 'debuginfod: *\[ on'; then
	echo "Skipping, no debuginfod support"
	exit 2
fi
if ! command -v cc >/dev/null || ! command -v strip >/dev/null; then
	echo "Skipping, no compiler"
	exit 2
fi

tmpdir=$(mktemp -d /tmp/__perf_test.debuginfod.XXXXX)
trap 'rm -rf "$tmpdir"' EXIT
trap 'exit 1' TERM INT

echo 'static int local_function(void) { return 0; } int main(void) { return local_function(); }' |
	cc -O0 -g -Wl,--build-id -x c -o "$tmpdir/unstripped" -
strip -o "$tmpdir/stripped" "$tmpdir/unstripped"

# A directory with the layout of the server's URLs needs no server.
debug_directory=$tmpdir/server/buildid/$(perf buildid-list -i "$tmpdir/stripped")
mkdir -p "$debug_directory"
mv "$tmpdir/unstripped" "$debug_directory/debuginfo"

count_local_functions()
{
	DEBUGINFOD_URLS=$1 DEBUGINFOD_CACHE_PATH=$tmpdir/cache \
		perf probe -x "$tmpdir/stripped" --funcs | grep -cx local_function
}

[ "$(count_local_functions "")" = 0 ]
[ "$(count_local_functions "file://$tmpdir/server")" = 1 ]
