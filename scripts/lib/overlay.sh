# SPDX-License-Identifier: GPL-2.0
# Lists the overlay files of a series, and generates the patches that add them. Requires git.sh.
# shellcheck shell=bash disable=SC2154

# list_overlay_files SERIES: prints "path in this project<TAB>path in Linux" for each file.
list_overlay_files() {
	case $1 in
	kernel)
		map_overlay_paths kernel ''
		;;
	perf)
		map_overlay_paths tools-perf-overlay tools/perf/
		map_overlay_paths kernel/include tools/include/ -name arm32_unwind.h
		map_overlay_paths kernel/lib/arm32_unwind tools/lib/arm32_unwind/ \
			\( -name walker -o -name tests \) -prune -o -name '*.[ch]'
		;;
	esac | LC_ALL=C sort
}

# map_overlay_paths DIRECTORY LINUX_PREFIX [FIND_TEST...]: skips backup and swap files.
map_overlay_paths() {
	[[ -d $project/$1 ]] || return 0
	find "$project/$1" "${@:3}" -type f ! -name '*~' ! -name '.*.sw?' ! -name '#*#' \
		! -name '*.orig' ! -name '*.rej' -printf "$1/%P\t$2%P\n"
}

# copy_overlay SERIES DIRECTORY
copy_overlay() {
	local project_path linux_path destination

	while IFS=$'\t' read -r project_path linux_path; do
		destination=$2/$linux_path
		[[ -d ${destination%/*} ]] || mkdir -p -- "${destination%/*}"
		cp -- "$project/$project_path" "$destination"
	done < <(list_overlay_files "$1")
}

run_git_in_repository() {
	run_git_without_config --git-dir="$repository" "$@"
}

# index_overlay SERIES: adds each overlay file to the index of $repository, at its path in Linux.
index_overlay() {
	local project_path linux_path mode sources=() entries=() blob_ids blob_id index=0

	while IFS=$'\t' read -r project_path linux_path; do
		if [[ -x $project/$project_path ]]; then mode=100755; else mode=100644; fi
		sources+=("$project/$project_path")
		entries+=("$mode BLOB_ID"$'\t'"$linux_path")
	done < <(list_overlay_files "$1")

	blob_ids=$(run_git_in_repository hash-object -w --no-filters -- "${sources[@]}")
	for blob_id in $blob_ids; do
		printf '%s\n' "${entries[index++]/BLOB_ID/$blob_id}"
	done | run_git_in_repository update-index --index-info
}

# parse_message_file FILE: sets $message to the text above "---", and $pathspecs to the lines below.
parse_message_file() {
	local lines line prefix='' in_pathspecs=''

	[[ -f $1 ]] || die "${1#"$project/"} is a dangling symbolic link"
	# perf's copy of the core reuses the kernel's message, with the subject and paths in tools/.
	[[ ${1##*/} != [0-9][0-9][0-9][0-9]-tools-core-* ]] || prefix=tools/

	mapfile -t lines <"$1"
	message=$prefix pathspecs=()
	for line in "${lines[@]%$'\r'}"; do
		case $in_pathspecs,$line in
		,---) in_pathspecs=yes ;;
		,*) message+=$line$'\n' ;;
		yes,:!*) pathspecs+=(":!$prefix${line#:!}") ;;
		yes,?*) pathspecs+=("$prefix$line") ;;
		esac
	done
	((${#pathspecs[@]})) || die "${1#"$project/"} has no pathspecs below a '---' line"
}

# print_import_stream MESSAGE_FILE...
# Prints a git fast-import stream with one commit per MESSAGE_FILE, which adds the files in the
# index of $repository that its pathspecs match. Fails unless each file is matched exactly once.
print_import_stream() {
	local file name message pathspecs authorship entries mode blob_id path status=0
	local -A message_file_by_path=()

	for file; do
		name=${file#"$project/"}
		parse_message_file "$file"
		entries=$(run_git_in_repository ls-files --stage --error-unmatch -- \
			"${pathspecs[@]}") || die "$name has a pathspec that matches no overlay file"
		[[ $entries ]] || die "$name excludes all of its files"

		read -r authorship <"$project/patches/common/authorship"
		printf 'commit refs/heads/series\ncommitter %s\n' "$authorship"
		printf 'data <<---\n%s---\n' "$message"
		while read -r mode blob_id _ path; do
			if [[ ${message_file_by_path[$path]:-} ]]; then
				log_error "both ${message_file_by_path[$path]} and $name list $path"
				status=1
			fi
			message_file_by_path[$path]=$name
			echo "M $mode $blob_id $path"
		done <<<"$entries"
	done

	while read -r path; do
		[[ ! ${message_file_by_path[$path]:-} ]] || continue
		log_error "no .msg file of the $series series lists the overlay file $path"
		status=1
	done < <(run_git_in_repository ls-files)
	return "$status"
}

# generate_patches SERIES DIRECTORY
# Writes DIRECTORY/NNNN-NAME.patch for each NNNN-NAME.msg of SERIES. The output depends only on
# the project's files, so every user gets identical patches.
generate_patches() {
	local series=$1 repository=$2/.repository file name patch_count=0
	local message_files=("$project/patches/$latest_kernel_version/$1"/*.msg)

	run_git_in_repository init --quiet --bare --template=
	index_overlay "$series"
	print_import_stream "${message_files[@]}" >"$repository/stream"
	if ((${#message_files[@]})); then
		run_git_in_repository -c core.fsync=none fast-import --quiet --date-format=rfc2822 \
			<"$repository/stream"
		run_git_in_repository format-patch --quiet --zero-commit --no-signature \
			--no-numbered --numbered-files -o "$repository/patches" --root series
	fi
	for file in "${message_files[@]}"; do
		name=${file##*/}
		mv -- "$repository/patches/$((++patch_count))" "$2/${name%.msg}.patch"
	done
	rm -rf -- "$repository"
}
