# SPDX-License-Identifier: GPL-2.0
# Runs git on plain files, independently of the user's configuration and repositories.
# shellcheck shell=bash

# Configuration, attributes and GIT_* variables can all change a diff or how it applies.
run_git_without_config() (
	unset "${!GIT_@}"
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1
	XDG_CONFIG_HOME=/dev/null exec git "$@"
)

# apply_patch_in_directory DIRECTORY [OPTION...] PATCH...
# Inside a repository, git apply silently skips paths outside the current directory. An invalid
# --git-dir disables repository discovery.
apply_patch_in_directory() {
	run_git_without_config -C "$1" --git-dir=/dev/null apply --whitespace=nowarn "${@:2}"
}

# list_patched_paths PATCH...: prints each path that the patches modify or create.
list_patched_paths() {
	(($#)) || return 0
	apply_patch_in_directory / --numstat "$@" | cut -f3 | LC_ALL=C sort -u
}
