# SPDX-License-Identifier: GPL-2.0
#
# Patches a kernel recipe's source and enables the walker. The perf recipe copies its source
# from there, and so gets the backend.

# "kernel" is the walker, and "perf" the backend.
PERF_THUMB_SERIES ??= "kernel perf"

# The selection of patches depends on the tree's content, so SRC_URI cannot list them. Adding
# their inputs to the signature of do_unpack gives a clean tree whenever they change, or the
# feature is enabled or disabled. BitBake hashes the path and content of every file in a
# directory, recursively and including dot files, which a glob would miss.
do_unpack[vardeps] += "PERF_THUMB_SERIES"
do_unpack[file-checksums] += " \
    ${PERF_THUMB_DIR}/Kconfig.fragment:True \
    ${PERF_THUMB_DIR}/kernel:True \
    ${PERF_THUMB_DIR}/patches:True \
    ${PERF_THUMB_DIR}/scripts/apply:True \
    ${PERF_THUMB_DIR}/scripts/lib/*.sh:True \
    ${PERF_THUMB_DIR}/scripts/select-patches:True \
    ${PERF_THUMB_DIR}/tools-perf-overlay:True \
"

do_patch[postfuncs] += "perf_thumb_patch"

perf_thumb_patch() {
	for series in ${PERF_THUMB_SERIES}; do
		output=$("${PERF_THUMB_DIR}/scripts/apply" --only "$series" "${S}" 2>&1) ||
			bbfatal "perf-thumb cannot add its $series series to ${PN}:
$output
Choose a supported kernel with PREFERRED_VERSION_${PN}, remove '$series' from \
PERF_THUMB_SERIES, or remove 'perf-thumb' from DISTRO_FEATURES."
		bbnote "$output"
	done
}

# devtool needs a clean tree, and commits the changes of do_patch only for recipes without
# kernel-yocto. It may also copy the tree of an ordinary build, so every build needs the commit.
do_patch[postfuncs] += \
    "${@'perf_thumb_commit' if bb.data.inherits_class('kernel-yocto', d) else ''}"

# If SRC_URI has a conditional append, devtool's extraction ends do_patch by switching from KBRANCH
# to a branch without any of that task's commits. DEVTOOL_TEMPDIR is set only during an extraction.
do_configure[prefuncs] += "${@'perf_thumb_patch perf_thumb_commit' \
    if d.getVar('DEVTOOL_TEMPDIR') and bb.data.inherits_class('kernel-yocto', d) else ''}"

perf_thumb_commit() {
	cd "${S}"
	patch_directory=$(mktemp -d)
	for series in ${PERF_THUMB_SERIES}; do
		"${PERF_THUMB_DIR}/scripts/select-patches" "$series" . "$patch_directory/$series"
		# Unlike git add, update-index also takes the files that .gitignore matches.
		git apply --numstat "$patch_directory/$series"/*.patch >"$patch_directory/numstat"
		cut -f3 "$patch_directory/numstat" | git update-index --add --remove --stdin
	done
	rm -r "$patch_directory"
	if git diff --cached --quiet; then
		return
	fi

	# The hash must be reproducible, because CONFIG_LOCALVERSION_AUTO adds it to the version.
	commit_date=$(git log -1 --no-show-signature --format=%cI)
	export GIT_AUTHOR_NAME="${PATCH_GIT_USER_NAME}" GIT_COMMITTER_NAME="${PATCH_GIT_USER_NAME}"
	export GIT_AUTHOR_EMAIL="${PATCH_GIT_USER_EMAIL}" GIT_COMMITTER_EMAIL="${PATCH_GIT_USER_EMAIL}"
	export GIT_AUTHOR_DATE="$commit_date" GIT_COMMITTER_DATE="$commit_date"
	# devtool exports no patch for a commit with the line "%% ignore". Unlike the equivalent git
	# note, that line survives devtool sync.
	git -c core.hooksPath=/dev/null commit --quiet --no-gpg-sign \
		--message="Apply perf-thumb" --message="%% ignore"
}

# When these tasks run again, quilt or git restores some files, which would leave a partial series.
do_patch[prefuncs] += "perf_thumb_unpatch"
do_validate_branches[prefuncs] += "perf_thumb_unpatch"

perf_thumb_unpatch() {
	if [ -e "${S}/.git" ] &&
		[ "$(git -C "${S}" log -1 --no-show-signature --format=%s)" = "Apply perf-thumb" ]; then
		git -C "${S}" reset --quiet HEAD^
	fi
	for series in ${PERF_THUMB_SERIES}; do
		# The recipe's patches may still resolve a conflict. If not, perf_thumb_patch reports it.
		"${PERF_THUMB_DIR}/scripts/apply" --undo --only "$series" "${S}" || true
	done
}

# Only kernel-yocto recipes merge fragments, and some vendors replace do_configure.
do_configure[postfuncs] += \
    "${@bb.utils.contains('PERF_THUMB_SERIES', 'kernel', 'perf_thumb_configure', '', d)}"

perf_thumb_configure() {
	fragment="${PERF_THUMB_DIR}/Kconfig.fragment"

	# externalsrc removes do_patch.
	[ -d "${S}/lib/arm32_unwind" ] ||
		bbfatal "The source of ${PN} is not patched. Run: ${PERF_THUMB_DIR}/scripts/apply ${S}"

	cd "${B}"
	"${S}/scripts/kconfig/merge_config.sh" -m .config "$fragment"
	oe_runmake -C "${S}" O="${B}" olddefconfig

	if missing_option=$(grep '^CONFIG_' "$fragment" | grep -m1 -vxFf .config); then
		bbfatal "$missing_option is missing from the .config of ${PN}.
The walker needs a little-endian kernel: ARMv7 with CONFIG_MMU, or arm64 with CONFIG_COMPAT.
Change the kernel's configuration, or set PERF_THUMB_SERIES = \"perf\" for the backend alone."
	fi

	# devtool saves this baseline in do_configure, and exports later changes as the user's fragment.
	if [ -L "${S}/.config.new" ]; then
		cp .config "${S}/.config.baseline"
	fi
}
