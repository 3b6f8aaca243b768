# SPDX-License-Identifier: GPL-2.0
"""Validates call chains by disassembly, sharing no code with the unwinder.

A caller must be the last byte of a call, and that call must be able to reach the
callee's frame: directly, or through jumps, tail calls and PLT entries. An
indirect call or jump can reach any address, except in the test program, where it
can reach only the functions that the test declares as callbacks.

Bit 0 of an address gives the kind of frame. A caller's is odd. That of the
first frame, of a signal trampoline and of the frame that the signal interrupted
is the instruction's own, which is even.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from binary import Binary
from disassembler import THUMB
from samples import Frame, Sample

# A file, and a virtual address in it
Location = tuple[Binary, int]


@dataclass(frozen=True)
class AccuracyMetrics:
    """Sample counts. A complete chain reaches the thread's entry and has no incorrect frame."""

    sample_count: int
    complete_count: int
    incorrect_count: int


class Oracle:
    def __init__(self, binaries: Mapping[str, Binary]) -> None:
        """`binaries` maps each Frame.file to the ELF file that contains its code."""
        self._binaries = binaries
        self._loaders = [b for b in binaries.values() if b.path.name.startswith("ld-")]
        self._call_errors: dict[tuple[Frame, Frame], str | None] = {}
        self._chain_errors: dict[tuple[Frame, ...], str | None] = {}
        self._labels: dict[Frame, str] = {}

    def get_program(self, name: str) -> Binary:
        return self._binaries[f"/work/{name}"]

    def resolve_address(self, frame: Frame) -> Location | None:
        binary = self._binaries.get(frame.file)
        address = binary.offset_to_address(frame.offset) if binary else None
        return (binary, address) if binary and address is not None else None

    def _is_trampoline(self, frame: Frame) -> bool:
        if frame.address & 1:
            return False
        location = self.resolve_address(frame)
        return location[0].is_sigreturn(location[1]) if location else frame.file == "[sigpage]"

    def _find_definitions(self, name: str) -> list[Location | None]:
        """Return the possible targets of the PLT entry `name`. None stands for any address."""
        # Once longjmp() has loaded sp and lr, it is returning from the call of setjmp().
        if name.endswith("setjmp"):
            return [None]
        definitions = [
            None if function.is_ifunc else (binary, function.entry)
            for binary in self._binaries.values()
            for function in binary.exports.get(name, [])
        ]
        return definitions or [None]

    def _can_reach(self, start: Location | None, end: Location | None) -> bool:
        """Can control flow from `start` (None if unknown) to `end` without another call?"""
        # Breadth first: in stripped code, a noreturn call leads on into all later functions.
        worklist = deque([start])
        visited = set()
        while worklist:
            location = worklist.popleft()
            if location in visited:
                continue
            visited.add(location)
            if location is None:
                if end is None or not end[0].find_source_function(end[1]):
                    return True
                worklist += [(end[0], entry) for entry in end[0].callbacks]
                continue
            binary, address = location
            if entry := binary.find_plt_entry(address & ~THUMB):
                addresses = entry[0]
                worklist += self._find_definitions(entry[1])
                if end and self._is_lazy_binding(binary, end):
                    return True
            else:
                region = binary.get_code_region(address)
                addresses = region.addresses
                worklist += [
                    None if target is None else (binary, target) for target in region.jump_targets
                ]
            if end and end[0] is binary and end[1] in addresses:
                return True
        return False

    def _is_lazy_binding(self, caller: Binary, location: Location) -> bool:
        binary, address = location
        if binary in self._loaders:
            return True
        return binary is caller and binary.find_symbol_name(address) == "@plt"

    def _find_call_error(self, callee: Frame, caller: Frame) -> str | None:
        location = self.resolve_address(caller)
        if not location:
            return "not in code"
        binary, address = location
        calls = binary.find_calls_ending_at(address + 1)
        if not calls:
            return "not in a call instruction"
        targets = [None if call.target is None else (binary, call.target) for call in calls]
        if not any(self._can_reach(target, self.resolve_address(callee)) for target in targets):
            return "call cannot reach the callee"
        return None

    def _find_frame_error(self, frames: Sequence[Frame], index: int) -> str | None:
        frame = frames[index]
        if index == 0:
            return "odd instruction address" if frame.address & 1 else None
        callee = frames[index - 1]
        if self._is_trampoline(callee):
            return "odd instruction address" if frame.address & 1 else None
        if not frame.address & 1 and self._is_in_trampoline(frames, index - 1):
            return None
        if self._is_trampoline(frame):
            is_handler = self._can_reach(None, self.resolve_address(callee))
            return None if is_handler else "callee is not a signal handler"
        if not frame.address & 1:
            return "not the last byte of a call"
        if (callee, frame) not in self._call_errors:
            self._call_errors[callee, frame] = self._find_call_error(callee, frame)
        return self._call_errors[callee, frame]

    def _is_in_trampoline(self, frames: Sequence[Frame], index: int) -> bool:
        """A sample or a signal can also interrupt a trampoline at its svc, or just after it."""
        was_interrupted = index == 0 or self._is_trampoline(frames[index - 1])
        return was_interrupted and any(
            self._is_trampoline(frames[index].add_offset(-distance)) for distance in (2, 4, 6, 8)
        )

    def find_error(self, frames: tuple[Frame, ...]) -> str | None:
        """Describe the first incorrect frame of `frames`, if any. The result is cached."""
        if frames not in self._chain_errors:
            errors = (
                f"frame {index}: {reason}"
                for index in range(len(frames))
                if (reason := self._find_frame_error(frames, index))
            )
            self._chain_errors[frames] = next(errors, None)
        return self._chain_errors[frames]

    def _reaches_thread_entry(self, frames: Sequence[Frame]) -> bool:
        location = self.resolve_address(frames[-1]) if frames else None
        if not location:
            return False
        binary, address = location
        return any(address in entry_range for entry_range in binary.thread_entry_ranges)

    def is_complete(self, frames: tuple[Frame, ...]) -> bool:
        return self._reaches_thread_entry(frames) and not self.find_error(frames)

    def compute_metrics(self, samples: Sequence[Sample]) -> AccuracyMetrics:
        chains = Counter(sample.frames for sample in samples).items()
        return AccuracyMetrics(
            sample_count=len(samples),
            complete_count=sum(count for frames, count in chains if self.is_complete(frames)),
            incorrect_count=sum(count for frames, count in chains if self.find_error(frames)),
        )

    def get_label(self, frame: Frame) -> str:
        """Return the function name of `frame`, or without a symbol its file, as in "libc"."""
        if frame not in self._labels:
            location = self.resolve_address(frame)
            name = location[0].find_symbol_name(location[1]) if location else None
            # perf names anonymous code after the symbol file that a JIT may write.
            stem = re.split(r"[. ]", PurePath(frame.file).name)[0]
            file = re.sub(r"perf-\d+", "generated", stem)
            self._labels[frame] = "sigreturn" if self._is_trampoline(frame) else name or file
        return self._labels[frame]

    def get_labels(self, frames: Iterable[Frame]) -> list[str]:
        return [self.get_label(frame) for frame in frames]

    def format_frame(self, frame: Frame) -> str:
        """Return the label of `frame`, and the address that objdump would show."""
        location = self.resolve_address(frame)
        return f"{self.get_label(frame)}:{location[1] if location else frame.address:x}"

    def format_chain(self, frames: tuple[Frame, ...]) -> str:
        result = self.find_error(frames) or "correct"
        return " ".join([*map(self.format_frame, frames), f"({result})"])
