# SPDX-License-Identifier: GPL-2.0
# How scripts/build compiles perf.
# shellcheck shell=bash disable=SC2034,SC2154

# build_static_sysroot ARCHITECTURE: prints the path of the libraries that a static perf links.
build_static_sysroot() {
	build_packages "static-$1" "$1" < <(read_list_file packages/static-libraries)
	echo "$artifact_path"
}

# build_perf stock|perf armhf[-NAME]|arm64|host[-NAME] [MAKE_ARGUMENT...]
build_perf() {
	local output=$version_cache/$1/$2 arch=arm sysroot='' options=()

	case $2 in
	armhf-static) sysroot=$(build_static_sysroot armhf) ;;
	armhf*) sysroot=$(build_target root) ;;
	arm64) arch=arm64 cross_prefix=$cross_prefix_arm64 sysroot=$(build_static_sysroot arm64) ;;
	esac
	if [[ $sysroot ]]; then
		export PKG_CONFIG_SYSROOT_DIR=$sysroot
		export PKG_CONFIG_LIBDIR=$sysroot/usr/lib/${cross_prefix%-}/pkgconfig
		options=(ARCH="$arch" CROSS_COMPILE="$cross_prefix" PKG_CONFIG=pkg-config
			CC="${cross_prefix}gcc --sysroot=$sysroot"
			CXX="${cross_prefix}g++ --sysroot=$sysroot")
	fi
	# Only a PC has the libraries for debuginfod and the TUI.
	[[ $2 == host ]] || options+=(NO_LIBDEBUGINFOD=1 NO_SLANG=1)
	prepare_tree "$1"
	lock_directory "$output"
	if [[ $2 == armhf-static || $2 == arm64 ]]; then
		"${cross_prefix}gcc" --sysroot="$sysroot" -O2 -Wall -Werror -c -o "$output/no_dlopen.o" \
			"$project/scripts/lib/no_dlopen.c"
		options+=(LDFLAGS="-static $output/no_dlopen.o $(printf -- '-Wl,--wrap=%s ' \
			dlopen dlerror __libc_dlopen_mode)")
	fi
	# Upstream's code in older versions causes warnings on ARM.
	! is_older_version "$tree" || options+=(WERROR=0)
	# shellcheck disable=SC2046
	run_with_log "Building $target" make -C "$tree/tools/perf" -f Makefile.perf O="$output" \
		-j"$(nproc)" "${options[@]}" $(read_list_file lib/perf.options) "${@:3}" "$output/perf"
	artifact_path=$output/perf
}
