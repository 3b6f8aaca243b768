# SPDX-License-Identifier: GPL-2.0
"""The .debug_frame row of each instruction. Uses binutils, and none of the code under test."""

import bisect
import itertools
import re
import subprocess
import tempfile
from functools import cache
from typing import NamedTuple

CONDITION = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
CALL = re.compile(f"blx?{CONDITION}$")
BRANCH = re.compile(rf"bx?{CONDITION}(\.[nw])?$")
REGISTER_NAMES = {"r11": "fp", "r12": "ip", "r13": "sp"}
INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+?) *\t([a-z]\S*)\t?(.*)$", re.MULTILINE)
LITERAL_LOAD = re.compile(r"\[pc(?:, #-?\d+)?\]\t[@;] (?:0x)?(\w+)")


class Instruction(NamedTuple):
    address: int
    size: int
    thumb: bool
    mnemonic: str
    operands: str


class Row(NamedTuple):
    """A row of .debug_frame. Register rules use readelf's notation: "u", "s", "c-8" or "r3"."""

    start: int
    end: int
    function: int
    cfa: str
    ra: str
    r7: str
    r11: str


def run_binutils(tool, *arguments):
    return subprocess.run([f"arm-linux-gnueabihf-{tool}", *arguments], check=True,
                          capture_output=True, text=True, errors="replace").stdout


def disassemble_go(binary):
    """Go's linker marks all code as data, so omit only the words that instructions load."""
    with tempfile.NamedTemporaryFile() as stripped:
        run_binutils("strip", "-o", stripped.name, binary)
        lines = INSTRUCTION.findall(run_binutils("objdump", "-dz", "-j.text", stripped.name))
    literals = {match[1] for line in lines if (match := LITERAL_LOAD.search(line[3]))}
    return [line for line in lines if line[0] not in literals]


def disassemble(binary):
    if b".gopclntab" in binary.read_bytes():
        lines = disassemble_go(binary)
    else:
        lines = INSTRUCTION.findall(run_binutils("objdump", "-d", binary))
    for address, code, mnemonic, operands in lines:
        yield Instruction(int(address, 16), 2 if len(code) == 4 else 4, len(code) != 8,
                          mnemonic, operands)


def parse_fde_rows(text):
    start, end = (int(value, 16) for value in re.search(r"pc=(\w+)\.\.(\w+)", text).groups())
    header, *lines = re.sub(r" \(\w+\)", "", text).splitlines()[1:] or [""]
    table = [dict(zip(header.split(), line.split(), strict=True)) for line in lines]
    table = table or [{"LOC": f"{start:x}", "CFA": "r13+0"}]
    starts = [int(row["LOC"], 16) for row in table]
    for row, first, last in zip(table, starts, [*starts[1:], end], strict=True):
        # The linker leaves the FDEs of discarded functions at address 0.
        if start and first < last:
            yield Row(first, last, start, row["CFA"],
                      *(row.get(name, "u") for name in ("ra", "r7", "r11")))


class FrameTable:
    def __init__(self, binary):
        text = run_binutils("readelf", "--debug-dump=frames-interp,no-follow-links", binary)
        self.rows = sorted(row for entry in text.split("\n\n") if " FDE " in entry
                           for row in parse_fde_rows(entry.strip()))
        # FDEs of discarded duplicates can overlap the function that was kept.
        overlapping = {row.function for pair in itertools.pairwise(self.rows)
                       if pair[0].end > pair[1].start for row in pair}
        self.ambiguous_addresses = {address for row in self.rows if row.function in overlapping
                                    for address in range(row.start, row.end, 2)}
        self.rows = [row for row in self.rows if row.function not in overlapping]
        self.starts = [row.start for row in self.rows]

    def find_row(self, address):
        index = bisect.bisect_right(self.starts, address) - 1
        return self.rows[index] if index >= 0 and address < self.rows[index].end else None


@cache
def get_base_register(cfa):
    number = re.match(r"\w+", cfa)[0]
    return REGISTER_NAMES.get(number, number)


def is_jump(instruction):
    operands = instruction.operands
    return BRANCH.match(instruction.mnemonic) or "pc}" in operands or operands.startswith("pc,")


def writes_register(instruction, register):
    mnemonic, operands = instruction.mnemonic, instruction.operands
    if register == "sp" and mnemonic.startswith(("push", "pop", "vpush", "vpop")):
        return True
    if register not in operands:
        return False
    if mnemonic.startswith(("pop", "ldm")) and register in operands.partition("{")[2]:
        return True
    if mnemonic.startswith(("add", "sub", "mov", "ldr")) and operands.startswith(f"{register},"):
        return True
    return bool(re.search(rf"^{register}!|\[{register}(\], |.*\]!)", operands))


def annotate_instructions(binary):
    """Yield each instruction, its row, and the reason for excluding it or None."""
    table = FrameTable(binary)
    previous, is_stale = None, False
    for instruction in disassemble(binary):
        row = table.find_row(instruction.address)
        is_stale &= bool(row and previous) and (row.function, row.cfa) == previous
        if not row:
            overlap = instruction.address in table.ambiguous_addresses
            yield instruction, row, "overlapping FDEs" if overlap else "no FDE"
        elif instruction.mnemonic.startswith(("nop", "udf")):
            yield instruction, row, "padding or a trap (`nop`, `udf`)"
        elif is_stale:
            yield instruction, row, "the FDE misses a write to the CFA base register"
        else:
            yield instruction, row, None
        previous = row and (row.function, row.cfa)
        if row:
            is_stale = is_stale or writes_register(instruction, get_base_register(row.cfa))
            is_stale = is_stale and not is_jump(instruction)
