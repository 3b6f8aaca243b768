# SPDX-License-Identifier: GPL-2.0
"""The seed corpus of each fuzzer, generated from the project's own examples."""

import struct
from pathlib import Path

from core import assemble_examples
from project import CROSS, PROJECT, run

NOTE = struct.Struct("<II48x")
CONTEXT_BYTES = 128
# The upper halves that decode_value() in walk.c interprets
STACK_TAG, INTEGER_TAG = 1 << 16, 2 << 16
USER_MODE, NON_RT_FRAME_MAGIC = 0x10, 0x5AC3C35A


def make_walk_seeds(directory: Path) -> list[bytes]:
    """The code around each annotated address of the core's examples, with a stack of that pc."""
    examples = assemble_examples(directory).read_bytes()
    (code_size,) = struct.unpack_from("<I", examples)

    inputs = []
    for address in sorted({address for _, address in NOTE.iter_unpack(examples[code_size:])}):
        start = max(address - CONTEXT_BYTES, 0) & ~3
        pc = address - start
        regs = [STACK_TAG + 32] * 13 + [STACK_TAG, pc, pc]
        stack = [pc] * 64
        # uc_flags and the cpsr, in both kinds of signal frame
        stack[0], stack[32] = INTEGER_TAG + NON_RT_FRAME_MAGIC, INTEGER_TAG
        stack[24] = stack[56] = INTEGER_TAG + USER_MODE
        header = struct.pack("<4xI4x80I", USER_MODE, *regs, *stack)
        inputs.append(header + examples[start : min(address + CONTEXT_BYTES, code_size)])
    return inputs


def make_opcode_seeds(_directory: Path) -> list[bytes]:
    return [bytes([first, 0x01]) for first in range(256)]


def make_table_seeds(directory: Path) -> list[bytes]:
    """Small programs with .ARM.exidx, .ARM.extab, .debug_frame, symbols and a build id."""
    link = ["-nostdlib", "-static", "-Wl,-N,-emain,--build-id,--unresolved-symbols=ignore-all"]
    builds = [
        ("perf/incorrect_unwind_tables.S",),
        ("workloads/exceptions.cpp", "-O2", "-mthumb", "-s"),
        ("workloads/frames.c", "-O2", "-marm", "-funwind-tables", "-g1", "-gz"),
    ]
    inputs = []
    for source, *options in builds:
        run(f"{CROSS}gcc", *link, *options, PROJECT / "tests" / source, "-o", directory / "seed")
        inputs.append((directory / "seed").read_bytes())
    return inputs


SEED_GENERATORS = {
    "walk": make_walk_seeds,
    "opcodes": make_opcode_seeds,
    "tables": make_table_seeds,
}
