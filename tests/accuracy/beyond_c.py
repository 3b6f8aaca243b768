# SPDX-License-Identifier: GPL-2.0
"""The part of the corpus that is not ordinary C: Go, OCaml, outlined code and NEON assembly."""

from pathlib import Path

from binaries import NEW_CLANG, fetch_binaries
from dynamic import TracedProgram
from languages import OCAML_COLLECTIONS, GoProgram
from programs import Program

_OUTLINE = f"{NEW_CLANG} -Oz -moutline"
OUTLINED_LUA = tuple(f"lua5.4 {_OUTLINE} -m{mode}" for mode in ("arm", "thumb"))
OUTLINED_ZLIB = tuple(f"zlib {_OUTLINE} -m{mode}" for mode in ("arm", "thumb"))

# Any file serves as raw video.
_VIDEO = "/lib/arm-linux-gnueabihf/libm.so.6"
_X264 = "--quiet --no-progress --threads 1 --frames 3 --demuxer raw --input-res 96x64 -o -"
_ENCRYPT = f"enc -chacha20 -K {'12' * 32} -iv {'34' * 16} -in"

GO = TracedProgram(
    "Go", GoProgram("go.static", "", ["go_without_runtime"], "-E main.enter"), period=11
)
OCAML = TracedProgram("OCaml", OCAML_COLLECTIONS, ["30"], 11)
X264 = TracedProgram("x264", "/usr/bin/x264", [*_X264.split(), _VIDEO], 53, "runtimes-root")

# The rows of the tables in docs/runtimes.md. Do not inspect the failures in the holdout set.
TRACED_DEVELOPMENT_SET = {
    "Go, without its scheduler": (GO,),
    "OCaml": (OCAML,),
    "Lua, `-Oz` outlined, 2 builds": tuple(
        TracedProgram(f"Lua, {entry}", entry, ["../accuracy/exercise.lua"], 53)
        for entry in OUTLINED_LUA
    ),
    "x264": (X264,),
}
TRACED_HOLDOUT_SET = {
    "ocamldep": (
        TracedProgram("ocamldep", "/usr/bin/ocamldep.opt", ["collections.ml"], 11, "ocaml"),
    ),
    "zlib, `-Oz` outlined, 2 builds": tuple(
        TracedProgram(entry, entry, ["-c", "/usr/include/fcntl.h"], 11) for entry in OUTLINED_ZLIB
    ),
    "OpenSSL's ChaCha20": (
        TracedProgram("openssl", "/usr/bin/openssl", [*_ENCRYPT.split(), _VIDEO], 53),
    ),
}

# Assembly libraries have no .debug_frame. With cgo, nothing marks which code is Thumb.
STATIC_DEVELOPMENT_SET = {
    "Go": (GO.program,),
    "OCaml": (OCAML_COLLECTIONS,),
    "Lua, `-Oz` outlined, 2 builds": OUTLINED_LUA,
}
STATIC_HOLDOUT_SET = {
    "gofmt": (GoProgram("gofmt", "", ["cmd/gofmt"]),),
    "zlib, `-Oz` outlined, 2 builds": OUTLINED_ZLIB,
}


def prepare_binary(entry: str | Program, output_directory: Path) -> Path:
    """`entry` is a test program, or an entry of the corpus that has one binary."""
    if isinstance(entry, str):
        (path,) = fetch_binaries(entry)
        return path
    entry.build(output_directory)
    return output_directory / entry.name
