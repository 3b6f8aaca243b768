# SPDX-License-Identifier: GPL-2.0
# The source trees in the cache: a pristine one, and one for each series.
# shellcheck shell=bash disable=SC2154

# compute_fingerprint TREE_OR_TARBALL: prints a hash that changes whenever a file does.
compute_fingerprint() {
	find -H "$1" -name .git -prune -o ! -type d -printf '%P %s %T@\n' | LC_ALL=C sort | sha256sum
}

# unpack_linux TREE_OR_TARBALL DIRECTORY: never writes to TREE_OR_TARBALL.
unpack_linux() {
	mkdir -p "$2"
	if [[ -d $1 ]]; then
		get_kernel_version "$1" >/dev/null
		run_with_log "Copying $1" rsync -a --exclude=.git -- "$1/" "$2/"
	else
		run_with_log "Unpacking $1" tar -C "$2" --strip-components=1 --no-same-owner -xf "$1"
	fi
}

# make_pristine DIRECTORY: removes our patches and build output from the copy of a user's tree.
make_pristine() {
	run_with_log 'Checking that the patches apply' "$project/scripts/apply" --undo "$1"
	run_with_log 'Cleaning the copy' make -C "$1" ARCH=arm mrproper
}

# patch_tree SERIES PRISTINE TREE
# TREE is hard links to PRISTINE, except for the files that the series changes. Those are
# replaced only when their content differs, so that make rebuilds no more than it must.
patch_tree() {
	local series=$1 pristine=$2 tree=$3 stage=$3.stage patch path edits=()

	if [[ ! -d $tree ]]; then
		rm -rf "$tree.partial"
		cp -al "$pristine" "$tree.partial"
		: >"$tree.changed"
		mv "$tree.partial" "$tree"
	fi

	# copy_overlay below replaces the generated patches.
	select_edit_patches "$series" "$pristine" "$temp_directory/$series"
	edits=("$temp_directory/$series"/*)

	rm -rf "$stage"
	mkdir "$stage"
	list_patched_paths "${edits[@]}" | cat - "$tree.changed" | copy_existing_files "$pristine" "$stage"
	copy_overlay "$series" "$stage"
	for patch in "${edits[@]}"; do
		apply_patch_in_directory "$stage" "$patch" || die "$series/${patch##*/} does not apply"
	done

	list_files "$stage" | sort -u -o "$tree.changed" - "$tree.changed"
	while read -r path; do
		[[ -e $stage/$path ]] || rm -f "$tree/$path"
	done <"$tree.changed"
	rsync --recursive --checksum --perms "$stage/" "$tree/"
}
