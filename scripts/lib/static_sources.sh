# SPDX-License-Identifier: GPL-2.0
# The source and the licences that must accompany the static perfs. Requires debian.sh and perf.sh.
# shellcheck shell=bash disable=SC2034,SC2154

# print_toolchain_library CROSS_PREFIX ARCHIVE SOURCE_PATTERN
# The C library and libgcc come with the cross compiler, whose packages are built from others.
print_toolchain_library() {
	local archive package source

	archive=$(realpath -- "$("${1}gcc" -print-file-name="$2")")
	package=$(dpkg-query --search "$archive" | cut -d: -f1)
	# shellcheck disable=SC2016
	source=$(dpkg-query -Wf ', ${Built-Using}' "$package" |
		sed -n "s/.*, \($3\) (= \([^)]*\)).*/\1=\2/p")
	[[ $source ]] || die "cannot tell from which source package $archive was built"
	echo "$source /usr/share/doc/$package/copyright"
}

# list_linked_libraries ARCHITECTURE CROSS_PREFIX
# Prints "SOURCE_PACKAGE=VERSION COPYRIGHT_FILE" for each library of that static perf.
list_linked_libraries() {
	local documentation package

	documentation=$(build_static_sysroot "$1")/usr/share/doc
	for package in $(read_list_file packages/static-libraries | grep -vx libc6-dev); do
		zcat "$documentation/$package/changelog.Debian.gz" |
			sed -n "1s|^\([^ ]*\) (\([^)]*\)).*|\1=\2 $documentation/$package/copyright|p"
	done
	print_toolchain_library "$2" libc.a glibc
	print_toolchain_library "$2" libgcc.a 'gcc-[0-9]*'
}

# download_static_sources DIRECTORY LIBRARY_LINES
download_static_sources() {
	local package copyright_file

	cd "$1" || exit
	mkdir licenses sources
	while read -r package copyright_file; do
		cp -- "$copyright_file" "licenses/${package%=*}.copyright"
	done <<<"$2"
	# The copyright files refer to these.
	cp /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-2.1,LGPL-3} licenses/
	cut -d ' ' -f1 <<<"$2" | sort -u >licenses/VERSIONS

	read_package_index deb-src "$(get_debian_suite)" 'make the release on Debian'
	cd sources || exit
	# The GCC Runtime Library Exception waives the source of libgcc and libstdc++.
	# shellcheck disable=SC2046
	run_with_log "Downloading the libraries' source" "${apt[@]}" source --download-only \
		--only-source $(grep -v '^gcc-' ../licenses/VERSIONS)
}

build_static_sources() {
	local libraries

	libraries=$(
		list_linked_libraries armhf "$cross_prefix"
		list_linked_libraries arm64 "$cross_prefix_arm64"
	)
	artifact_path=$cache/static-sources
	run_if_stale "$artifact_path" "$libraries" download_static_sources "$artifact_path" "$libraries"
}
