# SPDX-License-Identifier: GPL-2.0
"""Subsets of the real Linux tree, for tests of the scripts that apply and export the series."""

import os
import re
from pathlib import Path

from project import PROJECT, SCRIPTS, list_patches, run_unchecked
from trees import copy_from_linux, copy_touched_files, init_repository

# get_maintainer.pl identifies the root of a Linux tree by these paths.
_ROOT_MARKERS = (
    "COPYING CREDITS Kbuild MAINTAINERS README Documentation/Kconfig arch/Kconfig drivers/Kconfig "
    "fs/Kconfig include/Kbuild init/Kconfig ipc/Makefile kernel/Makefile lib/Kconfig"
)
_RECIPIENT_ENTRIES = ("ARM PORT\n", "PERFORMANCE EVENTS SUBSYSTEM\n", "THE REST\n")


def _shrink_maintainers(path: Path) -> None:
    """Keep only the entries that the tests or the context of the patches in patches/mail need.

    get_maintainer.pl matches every file against every entry, which takes 20 s for one series.
    """
    text = path.read_text()
    patches = "".join(patch.read_text() for patch in PROJECT.glob("patches/mail/*/*.patch"))
    context = [line for line in re.findall(r"^ (.+\n)", patches, re.M) if text.count(line) == 1]
    entries = re.split(r"(?<=\n\n)", text)
    kept_indices = set()
    for index, entry in enumerate(entries):
        if entry.startswith(_RECIPIENT_ENTRIES) or any(line in entry for line in context):
            kept_indices.update((index - 1, index, index + 1))
    path.write_text("".join(entry for index, entry in enumerate(entries) if index in kept_indices))


def create_partial_tree(directory: Path, *series_names: str) -> Path:
    """Copy the files that the series edit into `directory`."""
    patches = [patch for series in series_names for patch in list_patches(series)]
    copy_touched_files(directory, *patches)
    return directory


def create_partial_checkout(directory: Path, series: str) -> Path:
    """Create a git repository that has the files that scripts/export needs for `series`."""
    create_partial_tree(directory, series)
    copy_from_linux(directory, "scripts/get_maintainer.pl", *_ROOT_MARKERS.split())
    _shrink_maintainers(directory / "MAINTAINERS")
    return init_repository(directory)


def get_isolated_environment(tree: Path) -> dict[str, str]:
    """Return an environment without the user's git and b4 configuration."""
    return {"PATH": os.environ["PATH"], "HOME": str(tree.parent), "GIT_CONFIG_NOSYSTEM": "1"}


def run_export(*arguments, scripts: Path = SCRIPTS):
    """Run scripts/export. The last of `arguments` is the tree."""
    environment = get_isolated_environment(arguments[-1])
    return run_unchecked(scripts / "export", *arguments, env=environment)
