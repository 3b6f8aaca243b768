# SPDX-License-Identifier: GPL-2.0
# Assembles a series, and selects the patches and backports that a Linux tree needs.
# shellcheck shell=bash disable=SC2154

# shellcheck source=scripts/lib/git.sh
. "$project/scripts/lib/git.sh"
# shellcheck source=scripts/lib/overlay.sh
. "$project/scripts/lib/overlay.sh"

# perf is independent of the running kernel, so an older one can use the static perf.
declare -A oldest_version_by_series=([kernel]=5.10 [perf]=6.1)
perf_series_hint="The perf series needs Linux ${oldest_version_by_series[perf]} or later."
perf_series_hint+=' Use the static perf instead: make static-perf'

# copy_existing_files SOURCE DESTINATION <RELATIVE_PATHS: skips the paths that SOURCE lacks.
copy_existing_files() {
	local path destination

	while read -r path; do
		[[ -e $1/$path ]] || continue
		destination=$2/$path
		[[ -d ${destination%/*} ]] || mkdir -p -- "${destination%/*}"
		cp -Pp -- "$1/$path" "$destination"
	done
}

are_versions_sorted() {
	printf '%s\n' "$@" | sort --version-sort --check=quiet
}

# get_kernel_version TREE: prints VERSION.PATCHLEVEL, and fails if that version is unsupported.
get_kernel_version() {
	local version oldest=${oldest_version_by_series[kernel]} latest=$latest_kernel_version

	[[ -f $1/Makefile && (-f $1/Kconfig || -d $1/tools/perf) ]] ||
		die "$1 is not the root of a Linux tree: Makefile or Kconfig is missing"
	version=$(LC_ALL=C awk -F '[ \t\r:?=#]+' '{ sub(/^[^A-Z#]+/, "") }
		$1 == "VERSION" && major == "" { major = $2 }
		$1 == "PATCHLEVEL" && minor == "" { minor = $2 }
		END { print major "." minor }' "$1/Makefile")
	[[ $version =~ ^[0-9]+\.[0-9]+$ ]] ||
		die "cannot read VERSION and PATCHLEVEL in $1/Makefile"
	are_versions_sorted "$oldest" "$version" "$latest" ||
		die "$1 is Linux $version; the patches are for $oldest to $latest"
	echo "$version"
}

# supports_series SERIES TREE
supports_series() {
	are_versions_sorted "${oldest_version_by_series[$1]}" "$(get_kernel_version "$2")"
}

# require_series SERIES TREE: fails unless TREE's version can have SERIES.
require_series() {
	get_kernel_version "$2" >/dev/null
	supports_series "$1" "$2" || die "$2 is Linux $(get_kernel_version "$2"). $perf_series_hint"
}

# is_older_version TREE: succeeds if TREE predates the version that the series are written for.
is_older_version() {
	[[ $(get_kernel_version "$1") != "$latest_kernel_version" ]]
}

# copy_edit_patches SERIES DIRECTORY: creates DIRECTORY with the patches to upstream files.
copy_edit_patches() {
	local series_directory=$project/patches/$latest_kernel_version/$1 patch edit_patches=()

	for patch in "$series_directory"/*.patch; do
		# A release tarball also has the generated patches, each beside its .msg file.
		[[ -L ${patch%.patch}.msg || -e ${patch%.patch}.msg ]] || edit_patches+=("$patch")
	done
	[[ -d $series_directory && $(list_files "$series_directory") ]] ||
		die "there is no $1 series in $project/patches"
	mkdir -- "$2"
	((${#edit_patches[@]} == 0)) || cp --no-preserve=mode -- "${edit_patches[@]}" "$2/"
}

# write_series SERIES DIRECTORY: creates DIRECTORY with the series for the latest kernel version.
write_series() {
	copy_edit_patches "$1" "$2"
	generate_patches "$1" "$2"
}

# select_patches SERIES TREE DIRECTORY
# Creates DIRECTORY with the patches for TREE, whose names sort in the order of application. The
# result does not depend on whether TREE is already patched.
select_patches() {
	require_series "$1" "$2"
	write_series "$1" "$3"
	select_backports "$@"
}

# select_edit_patches SERIES TREE DIRECTORY: select_patches without the generated patches.
select_edit_patches() {
	require_series "$1" "$2"
	copy_edit_patches "$1" "$3"
	select_backports "$@"
}

# select_backports SERIES TREE DIRECTORY: adapts the patches in DIRECTORY to TREE.
select_backports() {
	local series=$1 tree=$2 patch_directory=$3 backport_count=0
	local backport_directory=$project/patches/backports/$1

	# shellcheck source=/dev/null
	[[ ! -d $backport_directory ]] || . "$backport_directory/select.sh"
}

# patches/backports/SERIES/select.sh calls the functions below, which use the local variables of
# select_backports.

# tree_contains PATH [REGEX]: succeeds if the tree has the file PATH with a line that matches REGEX.
# Applying the series must not change the result, or --undo would select different patches.
tree_contains() {
	[[ -f $tree/$1 ]] && grep -qE -- "${2:-}" "$tree/$1"
}

# exclude_patch NAME_PREFIX [PATH...]
# Removes the patches named NNNN-NAME_PREFIX*, or only their diffs of the PATHs.
exclude_patch() {
	local patch matches

	matches=("$project/patches/$latest_kernel_version/$series"/[0-9][0-9][0-9][0-9]-"$1"*)
	((${#matches[@]})) || die "$backport_directory/select.sh: no patch name starts with $1"
	for patch in "$patch_directory"/[0-9][0-9][0-9][0-9]-"$1"*; do
		awk -v paths=" ${*:2} " '
			/^diff --git / { drop = index(paths, " " substr($3, 3) " ") }
			!drop' "$patch" >"$patch_directory/filtered"
		mv -- "$patch_directory/filtered" "$patch"
		if (($# == 1)) || ! grep -q '^diff --git ' "$patch"; then rm -- "$patch"; fi
	done
}

# add_backport NAME: appends NAME.patch to the series.
add_backport() {
	cp --no-preserve=mode -- "$backport_directory/$1.patch" \
		"$patch_directory/$((9001 + backport_count++))-$1.patch"
}
