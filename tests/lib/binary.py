# SPDX-License-Identifier: GPL-2.0
"""The symbols, calls and jumps of an ELF file."""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from disassembler import THUMB, Instruction, disassemble
from project import CROSS, run

SIGRETURN_NUMBERS = (119, 173)
# movw r7, #435; svc #0
_THUMB_CLONE3_CALL = bytes.fromhex("40f2b31700df")


@dataclass(frozen=True)
class Function:
    name: str
    entry: int
    size: int
    is_ifunc: bool

    @property
    def start(self) -> int:
        return self.entry & ~THUMB


@dataclass(frozen=True)
class CodeRegion:
    """Contiguous code, and the targets of its jumps (None for an indirect jump)."""

    addresses: range
    jump_targets: frozenset[int | None]


def read_functions(path: Path, table: str = ".symtab") -> list[Function]:
    with path.open("rb") as file:
        section = ELFFile(file).get_section_by_name(table)
        return [
            Function(symbol.name, symbol["st_value"], symbol["st_size"], kind == "STT_LOOS")
            for symbol in (section.iter_symbols() if section else ())
            # STT_LOOS is STT_GNU_IFUNC.
            if (kind := symbol["st_info"]["type"]) in ("STT_FUNC", "STT_LOOS")
            and symbol["st_shndx"] != "SHN_UNDEF"
        ]


class Binary:
    """An executable or library, addressed by link-time virtual addresses.

    A test program also has a known call graph: `source_functions` names the
    functions of its source, and `callbacks` those that may be called indirectly.
    `unstripped_path` is the same program linked without -s.
    """

    def __init__(
        self,
        path: Path,
        unstripped_path: Path | None = None,
        source_functions: Set[str] = frozenset(),
        callbacks: Set[str] = frozenset(),
    ) -> None:
        self.path = path
        with path.open("rb") as file:
            elf = ELFFile(file)
            self._entry: int = elf["e_entry"]
            self._has_plt = elf.get_section_by_name(".plt") is not None
            self._sections: list[tuple[int, int, bytes]] = [
                (section["sh_addr"], section["sh_offset"], section.data())
                for section in elf.iter_sections()
                if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
            ]
        self._functions = sorted(
            read_functions(unstripped_path or path),
            key=lambda function: (function.start, function.size),
        )
        self._source_functions = source_functions
        self.callbacks = [
            function.entry
            for function in self._functions
            if self._source_names[function.name] in callbacks
        ]
        self._regions: dict[int, CodeRegion] = {}

    @cached_property
    def _source_names(self) -> dict[str, str]:
        """Each symbol's name without parameters, template arguments, hashes or suffixes."""
        symbols = [function.name for function in self._functions]
        without_suffixes = [symbol.split(".")[0] for symbol in symbols]
        names = run(CROSS + "c++filt", "--no-params", *without_suffixes)
        while (shorter := re.sub(r"<[^<>\n]*>| |::h[0-9a-f]{16}", "", names)) != names:
            names = shorter
        return dict(zip(symbols, names.splitlines(), strict=True))

    @cached_property
    def exports(self) -> dict[str, list[Function]]:
        exports = defaultdict(list)
        for function in read_functions(self.path, ".dynsym"):
            exports[function.name].append(function)
        return dict(exports)

    @cached_property
    def _plt_entries(self) -> list[tuple[range, str]]:
        """The PLT's entries. Its header, which starts lazy binding, has an empty name."""
        if not self._has_plt:
            return []
        listing = run(CROSS + "objdump", "--disassemble", "--section=.plt", self.path)
        entries = []
        for paragraph in listing.split("\n\n"):
            if label := re.match(r"(\w+) <(?:(\w+)@plt|.*)>:", paragraph):
                last = int(re.findall(r"^ *(\w+):", paragraph, re.MULTILINE)[-1], 16)
                entries.append((range(int(label[1], 16), last + 4), label[2] or ""))
        return entries

    def find_plt_entry(self, address: int) -> tuple[range, str] | None:
        entries = self._plt_entries
        index = bisect.bisect_right(entries, address, key=lambda entry: entry[0].start) - 1
        return entries[index] if index >= 0 and address in entries[index][0] else None

    def offset_to_address(self, file_offset: int) -> int | None:
        """Return the virtual address of `file_offset`, or None if it is not in code."""
        for base, offset, code in self._sections:
            if 0 <= file_offset - offset < len(code):
                return base + file_offset - offset
        return None

    def find_function(self, address: int) -> Function | None:
        index = bisect.bisect_right(self._functions, address, key=lambda f: f.start) - 1
        if index < 0:
            return None
        function = self._functions[index]
        # Symbols in the C runtime's assembly files have no size.
        return function if not function.size or address < function.start + function.size else None

    def get_function_by_name(self, name: str) -> Function:
        [function] = [f for f in self._functions if self._source_names[f.name] == name]
        return function

    def get_first_symbol(self) -> str:
        return self._functions[0].name

    def find_source_function(self, address: int) -> Function | None:
        function = self.find_function(address)
        if function and function.name.split(".")[0] in self._source_functions:
            return function
        return None

    def find_symbol_name(self, address: int) -> str | None:
        if entry := self.find_plt_entry(address):
            return entry[1] + "@plt"
        function = self.find_function(address)
        return self._source_names[function.name] if function else None

    def iter_instructions(self, start: int) -> Iterator[Instruction]:
        for base, _, code in self._sections:
            yield from disassemble(code, base, start) if 0 <= start - base < len(code) else ()

    def get_code_region(self, start: int) -> CodeRegion:
        """Return the source function containing `start`, or else the code that it falls through to.

        Only a function's bounds reveal its landing pads and its switch cases.
        """
        if start not in self._regions:
            function = self.find_source_function(start)
            entry = function.entry if function else start
            end = entry & ~THUMB
            jump_targets = set()
            for instruction in self.iter_instructions(entry):
                end = instruction.end
                if instruction.kind == "jump":
                    jump_targets.add(instruction.target)
                if (
                    end >= function.start + function.size
                    if function
                    else not instruction.falls_through
                ):
                    break
            self._regions[start] = CodeRegion(range(entry & ~THUMB, end), frozenset(jump_targets))
        return self._regions[start]

    def find_reachable_instructions(self, name: str) -> list[Instruction]:
        """Return the instructions of function `name`, without data and stack protector failures."""
        function = self.get_function_by_name(name)
        reachable: dict[int, Instruction] = {}
        worklist = [function.entry]
        while worklist:
            for instruction in self.iter_instructions(worklist.pop()):
                address = instruction.address
                if address in reachable or self.find_function(address) != function:
                    break
                if self._find_target_name(instruction) == "__stack_chk_fail@plt":
                    break
                reachable[address] = instruction
                if instruction.kind == "jump" and instruction.target:
                    worklist.append(instruction.target)
                if not instruction.falls_through:
                    break
        return list(reachable.values())

    def _find_target_name(self, instruction: Instruction) -> str | None:
        return self.find_symbol_name(instruction.target & ~THUMB) if instruction.target else None

    def find_calls_ending_at(self, end: int) -> list[Instruction]:
        """Return the calls that end at `end`, in each instruction set that the code may be in."""
        function = self.find_source_function(end - 1)
        starts = [end - 2 | THUMB, end - 4 | THUMB] + ([] if end % 4 else [end - 4])
        calls = []
        for start in starts:
            if function and (function.entry ^ start) & THUMB:
                continue
            for instruction in itertools.islice(self.iter_instructions(start), 1):
                # Before blx, ARM code made an indirect call with "mov lr, pc" and a jump.
                is_call = instruction.kind == "call" or (
                    instruction.kind == "jump"
                    and self._disassemble_text(start - 4, 1) == ["mov lr, pc"]
                )
                if instruction.end == end and is_call:
                    calls.append(instruction)
        return calls

    def _disassemble_text(self, start: int, count: int) -> list[str]:
        instructions = itertools.islice(self.iter_instructions(start), count)
        return [instruction.text for instruction in instructions]

    def is_sigreturn(self, address: int) -> bool:
        """Is "mov r7, #__NR_sigreturn; svc #0", or the same for rt_sigreturn, at `address`?"""
        numbers = "|".join(map(str, SIGRETURN_NUMBERS))
        pattern = rf"movs?(\.w)? r7, #({numbers}); svc #0"
        return any(
            re.fullmatch(pattern, "; ".join(self._disassemble_text(start, 2)))
            for start in (address, address | THUMB)
        )

    def _find_range_until(self, start: int, last: str) -> range:
        """Return the code from `start` to a jump, or to the instruction or callee `last`."""
        for instruction in self.iter_instructions(start):
            callee = (self._find_target_name(instruction) or "").removesuffix("@plt")
            if not instruction.falls_through or last in (instruction.text, callee):
                return range(start & ~THUMB, instruction.end)
        return range(0)

    @cached_property
    def thread_entry_ranges(self) -> list[range]:
        """Where threads begin: the entry code of a program or of ld.so, and clone's child."""
        # No test executes a library's entry point, such as libc's, which prints its version.
        is_library = ".so" in self.path.name and not self.path.name.startswith("ld-")
        ranges = [] if is_library else [self._find_range_until(self._entry, "abort")]
        # glibc puts the child's code, which ends by calling exit, just after the symbol.
        for clone in self.exports.get("__clone", []):
            ranges.append(self._find_range_until(clone.entry + clone.size, "svc #0"))
            ranges += [self._find_range_until(pc, "svc #0") for pc in self._iter_clone3_children()]
        return ranges

    def _iter_clone3_children(self) -> Iterator[int]:
        """glibc's clone3() has no symbol. Its first jump after the system call is the child's."""
        for base, _, code in self._sections:
            for match in re.finditer(re.escape(_THUMB_CLONE3_CALL), code):
                instructions = self.iter_instructions(base + match.start() | THUMB)
                yield next(each.target for each in instructions if each.kind == "jump")
