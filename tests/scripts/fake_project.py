# SPDX-License-Identifier: GPL-2.0
"""The real scripts, with minimal overlays, patches and Linux tree."""

import os
import resource
import shutil
from collections.abc import Callable
from pathlib import Path

from project import SCRIPTS, run, run_unchecked

MAKEFILE = "VERSION = 7\nPATCHLEVEL = 3\nSUBLEVEL = 0\nmrproper:\n\trm -f .config\n"
LINES = "".join(f"line {number}\n" for number in range(20))
AUTHORSHIP = "First <first@invalid> Sat, 2 Jan 2027 12:00:00 +0000\n"

PRISTINE = {"Makefile": MAKEFILE, "Kconfig": "", "arch/old.c": LINES, "tools/perf/old.c": LINES}
KERNEL_CHANGES = {"arch/old.c": "kernel\n" + LINES, "lib/walker/new.c": "walker\n"}
PERF_CHANGES = {"tools/perf/old.c": "perf\n" + LINES, "tools/perf/ehabi/new.c": "backend\n"}
PATCHED = PRISTINE | KERNEL_CHANGES | PERF_CHANGES


def write_files(directory: Path, contents: dict[str, str]) -> Path:
    """Write `contents`, which maps relative paths to text, and return `directory`."""
    for name, text in contents.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


def _list_paths(directory: Path) -> list[Path]:
    paths = directory.rglob("*")
    return [path for path in paths if ".git" not in path.relative_to(directory).parts]


def read_files(directory: Path) -> dict[str, str]:
    """Map relative paths to text. Includes empty directories, so that tests detect leaked ones."""
    return {
        str(path.relative_to(directory)): path.read_bytes().decode() if path.is_file() else "<dir>"
        for path in _list_paths(directory)
        if path.is_file() or not any(path.iterdir())
    }


def take_snapshot(directory: Path):
    """Return the contents, and the modes and mtimes, of the files in `directory`."""
    stats = {path: path.stat() for path in _list_paths(directory) if path.is_file()}
    metadata = {path: (stat.st_mode, stat.st_mtime_ns) for path, stat in stats.items()}
    return read_files(directory), metadata


def commit_all(directory: Path) -> None:
    git = ["git", "-C", directory, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Start")


def format_insertion_diff(path: str, line: str) -> str:
    """Return a diff that prepends `line` to a file that contains LINES."""
    return f"--- a/{path}\n+++ b/{path}\n@@ -1,2 +1,3 @@\n+{line}\n line 0\n line 1\n"


def limit_file_size(byte_count: int) -> Callable[[], None]:
    """Return a preexec_fn that simulates a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, byte_count))


class FakeProject:
    """A project in `root` and a Linux tree in `tree`, both below `home`.

    Both paths contain spaces, and the environment has no git identity.
    """

    def __init__(self, home: Path):
        self.home = home
        self.root = home / "perf thumb"
        self.tree = write_files(home / "my linux", PRISTINE)
        self.environment = {
            "PATH": f"{home}/bin:{os.environ['PATH']}",
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        shutil.copytree(SCRIPTS, self.root / "scripts")
        write_files(self.root, {"patches/common/authorship": AUTHORSHIP})
        self._write_series("kernel", "kernel/lib/walker/new.c", "walker", "lib", "arch/old.c")
        self._write_series(
            "perf", "tools-perf-overlay/ehabi/new.c", "backend", "tools", "tools/perf/old.c"
        )

    def _write_series(self, series, overlay_file, name, pathspec, edited_file):
        contents = {
            overlay_file: f"{name}\n",
            f"patches/common/{name}.msg": f"Add the {name}\n\nA reason.\n---\n{pathspec}\n",
            f"patches/7.3/{series}/0002-edit.patch": format_insertion_diff(edited_file, series),
        }
        write_files(self.root, contents)
        self.link_message(f"{series}/0001-{name}", name)

    def link_message(self, link_name: str, message_name: str) -> None:
        """Add a generated patch to a series. `link_name` is SERIES/NNNN-NAME."""
        link = self.root / f"patches/7.3/{link_name}.msg"
        link.symlink_to(f"../../common/{message_name}.msg")

    def run_unchecked(self, script, *arguments, **options):
        options = {"cwd": self.home, "env": self.environment, "start_new_session": True} | options
        # If pytest was started as a background job, its children inherit an ignored SIGINT.
        path = self.root / "scripts" / script
        return run_unchecked("env", "--default-signal=INT", path, *arguments, **options)

    def run(self, script, *arguments, **options) -> str:
        result = self.run_unchecked(script, *arguments, **options)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def run_expecting_failure(self, script, *arguments, **options) -> str:
        """Assert that `script` fails without modifying the tree, and return its output."""
        before = take_snapshot(self.tree)
        result = self.run_unchecked(script, *arguments, **options)
        assert result.returncode != 0, result.stdout
        assert take_snapshot(self.tree) == before
        return result.stdout

    def inject_failure(self, program: str, call_number: int, shell_command: str) -> Path:
        """Run `shell_command` before call `call_number` (from 1) of `program`.

        Return a file that grows by one byte per call.
        """
        wrapper = f"""#!/bin/sh
            echo >>"$HOME/calls"
            if [ "$(wc -l <"$HOME/calls")" = {call_number} ]; then {shell_command}; fi
            exec {shutil.which(program)} "$@"
        """
        write_files(self.home, {"calls": "", f"bin/{program}": wrapper})
        (self.home / "bin" / program).chmod(0o755)
        return self.home / "calls"
