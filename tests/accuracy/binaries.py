# SPDX-License-Identifier: GPL-2.0
"""The corpus of binaries. Each entry is an argument list for the script `corpus`."""

import itertools
from pathlib import Path

from programs import CLANG, GCC
from project import LLVM_VERSION, run

HERE = Path(__file__).parent

NEW_CLANG = f"clang-{LLVM_VERSION} --target=arm-linux-gnueabihf"

LUA_PACKAGE = "package liblua5.4-0-dbg liblua5.4-0"
LIBC_PACKAGE = "package libc6-dbg libc6"
LUA_BUILDS = {
    "GCC -O0 Thumb": f"lua5.4 {GCC} -O0 -mthumb",
    "GCC -O2 ARM": f"lua5.4 {GCC} -O2 -marm",
    "GCC -Os Thumb": f"lua5.4 {GCC} -Os -mthumb",
    "clang -O2 ARM": f"lua5.4 {CLANG} -O2 -marm",
    "clang -O2 Thumb": f"lua5.4 {CLANG} -O2 -mthumb",
    "new clang -O0 Thumb": f"lua5.4 {NEW_CLANG} -O0 -mthumb",
    "new clang -O2 ARM, no PIE": f"lua5.4 {NEW_CLANG} -O2 -marm -fno-pie -no-pie",
}
ZLIB_BUILDS = tuple(
    f"zlib {compiler} -O{level} -m{mode}"
    for compiler, level, mode in itertools.product((GCC, CLANG), "0123s", ("arm", "thumb"))
)

DEVELOPMENT_SET = (
    LUA_PACKAGE,
    LIBC_PACKAGE,
    "package libstdc++6-12-dbg",
    "package libgsl-dbg libgsl27",
    "package libdb5.3-dbg libdb5.3",
    "package libpcre3-dbg libpcre3",
    "package libkrb5-dbg libkrb5-3 libk5crypto3",
    "package graphicsmagick-dbg libgraphicsmagick-q16-3",
    "package libitpp8v5-dbg libitpp8v5",
    "package python3.11-dbg python3.11-minimal",
    *LUA_BUILDS.values(),
)

# Do not inspect the failures in these. An entry used for debugging moves to DEVELOPMENT_SET.
HOLDOUT_SET = (
    "package libbinutils-dbg libbinutils",
    "package libnl-3-200-dbg libnl-3-200 libnl-route-3-200",
    "package libvpb-dbg libvpb1",
    "package ns2-dbg ns2",
    "package vsftpd-dbg vsftpd",
    "package dibbler-server-dbg dibbler-server",
    "package trousers-dbg trousers libtspi1",
    "package cupt-dbg libcupt4-2",
    "package hylafax-server-dbg hylafax-server",
    "package uwsgi-dbg uwsgi-core",
    "package syslog-ng-dbg syslog-ng-core",
    "package plume-creator-dbg plume-creator",
    "package libpsurface-dbg libpsurface0v5",
    *ZLIB_BUILDS,
)

# These share their code with ns or faxgetty, which would be counted twice.
DUPLICATE_BINARIES = {"nse", "nstk", "choptest", "cqtest", "faxsend", "pagesend", "tagtest"}


def fetch_binaries(entry: str) -> list[Path]:
    directory = run(HERE / "corpus", *entry.split(), stderr=None).rstrip("\n")
    paths = Path(directory).iterdir()
    return sorted(path for path in paths if path.name not in DUPLICATE_BINARIES)
