# SPDX-License-Identifier: GPL-2.0
"""Extends the disassembly oracle to goroutines and to generated code.

Generated code is not in a file. Its frames are named by the runtime's map file, and checked against
the call chains that the program is known to have.
"""

import bisect
import re
from collections.abc import Sequence

from languages import read_go_functions
from oracle import Location, Oracle
from recorder import Recording
from samples import Frame

# The first functions of goroutines, and those that call others on a system stack
_GO_ROOT = re.compile(
    r"runtime\.(main|forcegchelper|gcBgMarkWorker|runfinq|gcenable\.func\d)"
    r"|main\.main\.func1|.*\.gowrap\d+"
    r"|runtime\.(systemstack|mcall|morestack|asmcgocall|rt0_go|clone)"
)
# Each extracts a function's name from a symbol. Of OCaml's, the module's name is kept too.
_JIT_SYMBOL = re.compile(
    r"JS:\W(\w+) /work/call_levels|CallLevels\.(\w+)\(|^(Interpreter|StubRoutines)"
)
_OCAML_SYMBOL = re.compile(r"caml(\w+?)__(\w+?)(?:_\d+)?")


def _shorten_jit_symbol(symbol: str) -> str:
    match = _JIT_SYMBOL.search(symbol)
    return match[match.lastindex] if match else "generated"


def _is_anonymous(frame: Frame) -> bool:
    return bool(re.fullmatch(r"/tmp/perf-\d+\.map", frame.file))


def _is_generated(frame: Frame) -> bool:
    return _is_anonymous(frame) or "/jitted-" in frame.file


class RuntimeOracle(Oracle):
    def __init__(self, recording: Recording) -> None:
        binaries = recording.load_binaries(recording.samples)
        super().__init__(binaries)
        self._is_possible = recording.job.is_possible
        self._go_functions = {file: read_go_functions(file.path) for file in binaries.values()}
        map_path = recording.get_path("map")
        lines = map_path.read_text(errors="replace").splitlines() if map_path.exists() else []
        entries = (line.split(" ", 2) for line in lines)
        self._jit_symbols = sorted(
            (int(start, 16), int(size, 16), name) for start, size, name in entries
        )

    def _find_go_function(self, frame: Frame) -> str | None:
        return self._find_go_function_at(self.resolve_address(frame))

    def _find_go_function_at(self, location: Location | None) -> str | None:
        functions = self._go_functions[location[0]] if location else []
        index = bisect.bisect(functions, location[1], key=lambda f: f.start) if functions else 0
        if index and location[1] < functions[index - 1].start + functions[index - 1].size:
            return functions[index - 1].name
        return None

    def _find_jit_symbol(self, frame: Frame) -> str:
        if not _is_anonymous(frame):
            return self._binaries[frame.file].get_first_symbol()
        index = bisect.bisect(self._jit_symbols, frame.address, key=lambda symbol: symbol[0])
        start, size, name = self._jit_symbols[index - 1] if index else (0, 0, "")
        return name if frame.address < start + size else ""

    def get_label(self, frame: Frame) -> str:
        if _is_generated(frame):
            return _shorten_jit_symbol(self._find_jit_symbol(frame))
        label = self._find_go_function(frame) or super().get_label(frame)
        match = _OCAML_SYMBOL.fullmatch(label)
        return f"{match[1]}.{match[2]}" if match else label

    def _find_call_error(self, callee: Frame, caller: Frame) -> str | None:
        return None if _is_generated(caller) else super()._find_call_error(callee, caller)

    def _can_reach(self, start: Location | None, end: Location | None) -> bool:
        """Within a Go function, the search would fall through its panics into all later ones."""
        function = self._find_go_function_at(start)
        if function and function == self._find_go_function_at(end):
            return True
        return super()._can_reach(start, end)

    def _reaches_thread_entry(self, frames: Sequence[Frame]) -> bool:
        go_function = self._find_go_function(frames[-1]) if frames else None
        return bool(_GO_ROOT.fullmatch(go_function or "")) or super()._reaches_thread_entry(frames)

    def find_error(self, frames: tuple[Frame, ...]) -> str | None:
        if not self._is_possible(self.get_labels(frames)):
            return "not a call chain of the program"
        return super().find_error(frames)
