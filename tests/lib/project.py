# SPDX-License-Identifier: GPL-2.0
"""The project's files, scripts and build targets, for every directory of tests."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SCRIPTS = PROJECT / "scripts"
CROSS = "arm-linux-gnueabihf-"
CROSS_ARM64 = "aarch64-linux-gnu-"
# For programs that run on this machine. CLANG in programs.py compiles the code that is unwound.
LLVM_VERSION = 22
HOST_CLANG = f"clang-{LLVM_VERSION}"
HOST_STANDARD = "-std=gnu23"
SERIES = ("kernel", "perf")
JOBS = len(os.sched_getaffinity(0))

# `make test` sets this, and records with the patched kernel and perf alone, to build fewer of them.
AVOID_STOCK_BUILDS = bool(os.environ.get("PERF_THUMB_AVOID_STOCK_BUILDS"))
QUICK_TARGETS = {
    *("source", "kernel-source", "perf-source", "root", "toolchains", "ruff"),
    *("kernel", "perf", "perf-host"),
}
_is_restricted = False

# Linux's makefiles must not inherit the options of `make test`.
for _name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
    os.environ.pop(_name, None)


def run_unchecked(*command, **options) -> subprocess.CompletedProcess:
    """Run a command. By default its stderr is merged into `stdout`."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, text=True, errors="replace", check=False, **pipes | options)


def run(*command, **options) -> str:
    """Run a command that must succeed, and return all that it printed."""
    result = run_unchecked(*command, **options)
    if result.returncode:
        raise AssertionError(f"{command[0]} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def restrict_build_targets(is_quick_test: bool) -> None:
    """Under `make test`, limit a test without the `extended` mark to QUICK_TARGETS."""
    global _is_restricted
    _is_restricted = AVOID_STOCK_BUILDS and is_quick_test


@cache
def _run_build(target: str, kernel_version: str) -> subprocess.CompletedProcess:
    environment = dict(os.environ)
    if kernel_version:
        environment |= {"PERF_THUMB_LINE": kernel_version, "PERF_THUMB_LINUX": ""}
    return run_unchecked(SCRIPTS / "build", target, stderr=subprocess.PIPE, env=environment)


def build_target(target: str, kernel_version: str = "") -> Path:
    """Return the path that `scripts/build` prints. A failed target is not retried.

    `kernel_version` selects one of Debian's kernels instead of the one that the user chose.
    """
    if _is_restricted and target not in QUICK_TARGETS:
        raise AssertionError(f"target {target} is too slow for make test: mark the test extended")
    result = _run_build(target, kernel_version)
    assert result.returncode == 0, result.stderr
    # Older versions of perf are built without -Werror, because of upstream's own warnings.
    assert re.findall(r"\S*(?:ehabi|unwind)\S*: warning: .*", result.stderr) == []
    return Path(result.stdout.rstrip("\n"))


def get_perf_environment(config: Path | str = os.devnull) -> dict[str, str]:
    """An environment in which perf ignores the user's configuration and debuginfod servers."""
    return {**os.environ, "PERF_CONFIG": str(config), "DEBUGINFOD_URLS": ""}


def find_files(*patterns: str, under: str = ".") -> list[Path]:
    """The project's files under `under` that match a glob pattern, as relative paths."""
    found = {path for pattern in patterns for path in (PROJECT / under).rglob(pattern)}
    paths = (path.relative_to(PROJECT) for path in found if path.is_file())
    return sorted(path for path in paths if path.parts[0] != ".git")


def list_symbols(selection: str, *objects: Path) -> set[str]:
    """The global symbols of `objects`. `selection` is nm's --defined-only or --undefined-only."""
    return set(run("nm", "--just-symbols", "--quiet", "--extern-only", selection, *objects).split())


def format_markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is left-aligned for names, and the others right-aligned for numbers."""
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))


@cache
def _write_series(series: str) -> tempfile.TemporaryDirectory:
    """The cache keeps the directory alive until the process exits."""
    directory = tempfile.TemporaryDirectory()
    script = '. "$0/common.sh"; . "$0/series.sh"; write_series "$1" "$2/$1"'
    run("bash", "-c", script, SCRIPTS / "lib", series, directory.name)
    return directory


def list_patches(series: str) -> list[Path]:
    """The complete series for Linux 7.3, in order, generated once per process."""
    return sorted(Path(_write_series(series).name, series).iterdir())


def is_generated_patch(patch: Path) -> bool:
    """Whether a result of list_patches() adds overlay files, instead of editing upstream files."""
    return (PROJECT / "patches/7.3" / patch.parent.name / f"{patch.stem}.msg").exists()


def list_touched_paths(*patch_files: Path) -> list[str]:
    text = "".join(patch.read_text() for patch in patch_files)
    return sorted(set(re.findall(r"^\+\+\+ b/(\S+)", text, re.MULTILINE)))
