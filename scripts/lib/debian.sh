# SPDX-License-Identifier: GPL-2.0
# Downloads from Debian's archive into the cache. Nothing here needs root.
# shellcheck shell=bash disable=SC2154

declare -A suite_by_kernel_version=(
	[5.10]=bullseye [6.1]=bookworm [6.12]=trixie [7.3]=trixie-backports
)

# Prints the URL of this machine's Debian mirror, or nothing on another distribution.
get_debian_mirror() {
	[[ -f /etc/debian_version ]] || return 0
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' |
		sed '/^cdrom:/d' | sed -n 1p
}

# Prints this machine's Debian release, or "stable" on another distribution.
get_debian_suite() {
	[[ $(get_debian_mirror) ]] || { echo stable && return; }
	# shellcheck source=/dev/null
	(. /etc/os-release && echo "$VERSION_CODENAME")
}

# read_package_index deb|deb-src SUITE ALTERNATIVE [ARCHITECTURE]
# Sets $apt to an apt-get command that downloads from SUITE to the current directory. A private
# source list keeps SUITE out of the machine's apt configuration. ALTERNATIVE tells a user without
# a mirror what to do instead.
read_package_index() {
	local mirror

	apt=(apt-get -q -o "Dir::Etc::sourcelist=$PWD/sources.list" -o Dir::Etc::sourceparts=-
		-o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD" -o Acquire::Languages=none
		-o "APT::Sandbox::User=$(id -un)")
	[[ ! ${4:-} ]] || apt+=(-o "APT::Architecture=$4" -o "APT::Architectures=$4")
	mirror=$(get_debian_mirror)
	[[ $mirror ]] || die "apt has no Debian mirror to download from. Run apt-get update, or $3"
	mkdir -p lists/partial
	echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
		"$mirror $2 main" >sources.list
	run_with_log "Reading the package index of $2" "${apt[@]}" --error-on=any update
}

# download_packages PACKAGE...: replaces the .deb files here. Requires read_package_index.
download_packages() {
	rm -f ./*.deb
	run_with_log "Downloading $1" "${apt[@]}" download "$@"
}

# download_linux DIRECTORY VERSION: writes DIRECTORY/linux.tar.xz, unless it exists.
download_linux() {
	local package=linux-source-$2

	[[ ! -f $1/linux.tar.xz ]] || return 0
	cd "$1" || exit
	read_package_index deb "${suite_by_kernel_version[$2]}" \
		'name a Linux tree or tarball: make demo LINUX=PATH'
	download_packages "$package"
	dpkg-deb --fsys-tarfile ./*.deb | tar -xO "./usr/src/$package.tar.xz" >partial
	mv partial linux.tar.xz
	rm ./*.deb
}

# extract_armmp_kernel DIRECTORY SUITE: writes zImage and the device trees to DIRECTORY/boot.
extract_armmp_kernel() {
	local image_package

	cd "$1" || exit
	read_package_index deb "$2" 'build a kernel for scripts/boot-board' armhf
	download_packages linux-image-armmp
	image_package=$(dpkg-deb --field ./*.deb Depends)
	download_packages "${image_package%% *}"
	dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards './boot/vmlinuz-*' '*.dtb'
	mv boot/vmlinuz-* boot/zImage
	mv usr/lib/linux-image-* boot/dts
	rm -r usr ./*.deb
}

# extract_ruff DIRECTORY: writes the script DIRECTORY/ruff.
# Debian has ruff from forky on. It needs that release's libraries, and so their dynamic loader.
extract_ruff() {
	local package loaders

	cd "$1" || exit
	read_package_index deb forky 'put ruff on PATH'
	download_packages ruff libc6 libgcc-s1
	for package in ./*.deb; do
		dpkg-deb --extract "$package" root
	done
	rm ./*.deb
	loaders=("$1"/root/usr/lib/*/ld-linux*)
	printf '#!/bin/sh\nexec %s --library-path %s %s "$@"\n' \
		"${loaders[0]}" "${loaders[0]%/*}" "$1/root/usr/bin/ruff" >ruff
	chmod +x ruff
}

# extract_root DIRECTORY ARCHITECTURE PACKAGE...
# Uses $root_suite if that is set, and otherwise this machine's release, so that the root's C library
# is as new as the cross compiler's.
extract_root() {
	local root=$1 mirror suite link

	require_programs mmdebstrap
	mirror=$(get_debian_mirror) suite=${root_suite:-$(get_debian_suite)}
	run_with_log "Unpacking an $2 root" mmdebstrap --mode=chrootless --skip=check/chrootless \
		--variant=extract --architectures="$2" --include="${*:3}" \
		"$suite" "$root" ${mirror:+"deb $mirror $suite main"}

	# The linker and perf's --symfs would follow absolute links out of the root.
	find "$root" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$root$(readlink "$link")" "$link"
	done
	mkdir -p "$root"/{dev,proc,sys,tmp,run,work,job}
}
