# SPDX-License-Identifier: GPL-2.0
"""The sources and options for building parts of perf's backend without the rest of perf."""

from pathlib import Path

from project import build_target


def get_tools_directory() -> Path:
    return build_target("perf-source") / "tools"


def get_backend_directory() -> Path:
    return get_tools_directory() / "perf/util/ehabi"


def get_backend_options(*include_directories: str) -> list[str]:
    """Return the preprocessor options. `include_directories` are relative to tools/."""
    names = ("include", "arch/x86/include", *include_directories)
    paths = [*(get_tools_directory() / name for name in names), get_backend_directory()]
    return ["-D_GNU_SOURCE", *(f"-I{path}" for path in paths)]


def list_backend_sources(*names: str) -> list[Path]:
    """Return the backend's files `names`, with image.c and the tools/lib files that it needs."""
    sources = [get_backend_directory() / name for name in sorted({"image.c", *names})]
    return [*sources, *(get_tools_directory() / "lib" / name for name in ("hweight.c", "zalloc.c"))]
