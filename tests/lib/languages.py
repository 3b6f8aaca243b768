# SPDX-License-Identifier: GPL-2.0
"""Builds the test programs that are written in Go, OCaml and Java."""

import os
import shutil
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from binary import Binary, Function
from programs import GCC, WORKLOADS, Program
from project import build_target, run


@dataclass(frozen=True)
class ManagedProgram(Program):
    """`compiler` is unused. The oracle does not know which functions are called indirectly."""

    def load_binary(self, directory: Path) -> Binary:
        return Binary(directory / self.name)


@dataclass(frozen=True)
class GoProgram(ManagedProgram):
    """The only source is a file or a module's directory, or else the name of a standard command."""

    def build(self, directory: Path) -> None:
        source = WORKLOADS / self.sources[0]
        target = {"GOOS": "linux", "GOARCH": "arm", "GOARM": "7", "CC": GCC}
        cgo = {"CGO_ENABLED": str(int(source.is_file()))}
        run(
            *("/usr/bin/go", "build", "-buildvcs=false", f"-ldflags={self.link}"),
            *("-o", directory / self.name, "." if source.is_dir() else self.sources[0]),
            cwd=source if source.is_dir() else WORKLOADS,
            env=os.environ | target | cgo,
        )


@dataclass(frozen=True)
class OCamlProgram(ManagedProgram):
    def build(self, directory: Path) -> None:
        root = build_target("ocaml")
        compiler = ["qemu-arm", "-L", root, root / "usr/bin/ocamlopt.opt"]
        # The compiler writes its objects next to the source.
        with tempfile.TemporaryDirectory() as temp_directory:
            source = shutil.copy(WORKLOADS / self.sources[0], temp_directory)
            library = ["-nostdlib", "-I", root / "usr/lib/ocaml"]
            run(*compiler, *library, "-g", source, "-o", directory / self.name)


@dataclass(frozen=True)
class JavaClass(Program):
    def build(self, directory: Path) -> None:
        run("/usr/bin/javac", "-d", directory, WORKLOADS / self.sources[0])


GOROUTINES = GoProgram("goroutines", "", ["goroutines.go"])
OCAML_COLLECTIONS = OCamlProgram("collections", "", ["collections.ml"])


def read_go_functions(path: Path) -> list[Function]:
    """Read the table that a Go program keeps when it is stripped, as Go 1.18 and later write it."""
    with path.open("rb") as file:
        section = ELFFile(file).get_section_by_name(".gopclntab")
        table = section.data() if section else b""
    if not table:
        return []
    count, _, text_start, names, _, _, _, records = struct.unpack_from("<8I", table, 8)
    # Pairs of a function's offset and its record's. The last pair has only the end of the text.
    words = struct.unpack_from(f"<{2 * count + 1}I", table, records)
    functions = []
    for start, record, end in zip(words[0:-1:2], words[1::2], words[2::2], strict=True):
        name_start = names + struct.unpack_from("<I", table, records + record + 4)[0]
        name = table[name_start : table.index(0, name_start)].decode()
        functions.append(Function(name, text_start + start, end - start, False))
    return functions
