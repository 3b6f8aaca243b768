# SPDX-License-Identifier: GPL-2.0
"""Temporary Linux trees and git checkouts."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from project import build_target, list_touched_paths, run

# Any name must stay text on its way through the shell, sed and the mail.
NAME = "Tést & O'Test"
SUBMITTER = f"{NAME} <test@example.invalid>"


@contextmanager
def link_linux_tree(kernel_version: str = "") -> Iterator[Path]:
    """A temporary tree of hard links to the pristine one.

    Files must be replaced and never written in place, as git apply and scripts/apply do.
    """
    source = build_target("source", kernel_version)
    with tempfile.TemporaryDirectory(dir=source.parents[1]) as directory:
        run("cp", "-al", source, f"{directory}/linux")
        yield Path(directory, "linux")


def copy_from_linux(directory: Path, *names: str) -> None:
    for name in names:
        if (build_target("source") / name).exists():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(build_target("source") / name, directory / name)


def copy_touched_files(directory: Path, *patch_files: Path) -> None:
    copy_from_linux(directory, "Makefile", "Kconfig", *list_touched_paths(*patch_files))


def run_git(directory: Path, *arguments) -> str:
    return run("git", "-C", directory, "-c", "commit.gpgSign=false", *arguments)


def init_repository(directory: Path) -> Path:
    """Create a repository in `directory`, with one commit of its files."""
    run_git(directory, "init")
    run_git(directory, "config", "user.name", NAME)
    run_git(directory, "config", "user.email", "test@example.invalid")
    run_git(directory, "add", "--force", ".")
    run_git(directory, "commit", "--message=Linux")
    return directory
