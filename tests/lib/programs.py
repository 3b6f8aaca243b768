# SPDX-License-Identifier: GPL-2.0
"""Cross-compiles the test programs in tests/workloads."""

import fcntl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from binary import Binary, read_functions
from project import CROSS, PROJECT, build_target, run

WORKLOADS = PROJECT / "tests/workloads"

GCC = CROSS + "gcc"
GXX = CROSS + "g++"
CLANG = "clang-16 --target=arm-linux-gnueabihf"
CLANGXX = "clang++-16 --target=arm-linux-gnueabihf"

# In a command, "@" stands for the directory that `scripts/build toolchains` prints.
MUSL_GCC = (
    f"{GCC} -isystem @/usr/include/arm-linux-musleabihf -B @/usr/lib/arm-linux-musleabihf"
    " -L @/lib/arm-linux-musleabihf -Wl,--dynamic-linker=/lib/ld-musl-armhf.so.1"
)
# Debian's standard library is compatible only with Debian's rustc. LTO puts it in the object file.
RUSTC = "/usr/bin/rustc --target=armv7-unknown-linux-gnueabihf --sysroot @/usr --emit=obj -Clto"


def _split_command(command: str) -> list[str]:
    return [
        f"{build_target('toolchains')}{word[1:]}" if word[0] == "@" else word
        for word in command.split()
    ]


@dataclass(frozen=True)
class Unit:
    """A source file with its own compiler command."""

    source: str
    compiler: str


@dataclass(frozen=True)
class Program:
    """`compiler` is the command, with options, that links, and compiles non-Unit `sources`.

    `callbacks` are the functions, besides main, that the source calls through a
    pointer or passes to a library.
    """

    name: str
    compiler: str
    sources: Sequence[str | Unit]
    link: str = ""
    callbacks: str = ""

    def _get_units(self) -> list[Unit]:
        return [s if isinstance(s, Unit) else Unit(s, self.compiler) for s in self.sources]

    def _get_object_paths(self, directory: Path) -> list[Path]:
        return [directory / f"{self.name}.{index}.o" for index in range(len(self.sources))]

    def get_unstripped_path(self, directory: Path) -> Path:
        return directory / f"{self.name}.symbols"

    def build(self, directory: Path) -> None:
        """Build the program, its object files and an unstripped copy in `directory`."""
        objects = self._get_object_paths(directory)
        for unit, output in zip(self._get_units(), objects, strict=True):
            no_link = [] if unit.source.endswith(".rs") else ["-c"]
            run(*_split_command(unit.compiler), *no_link, WORKLOADS / unit.source, "-o", output)
        link = [*_split_command(self.compiler), *map(str, objects), *self.link.split()]
        run(*link, "-o", directory / self.name)
        with_symbols = [word for word in link if word != "-s"]
        run(*with_symbols, "-o", self.get_unstripped_path(directory))

    def build_once(self, directory: Path) -> None:
        """Like build(), for a `directory` that several test processes share."""
        with open(directory / f"{self.name}.lock", "a+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            lock.seek(0)
            if built := lock.read():
                assert built == repr(self), f"two programs are named {self.name}"
            else:
                self.build(directory)
                lock.write(repr(self))

    def load_binary(self, directory: Path) -> Binary:
        source_functions = {
            function.name.split(".")[0]
            for path in self._get_object_paths(directory)
            for function in read_functions(path)
        }
        callbacks = {"main", *self.callbacks.split()}
        unstripped_path = self.get_unstripped_path(directory)
        return Binary(directory / self.name, unstripped_path, source_functions, callbacks)
