# SPDX-License-Identifier: GPL-2.0
"""The dynamic oracle: the programs that trace.c runs, and the counts of its results."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from binaries import HERE, LUA_BUILDS, ZLIB_BUILDS, fetch_binaries
from core import build_with_core
from programs import CLANG, CLANGXX, GCC, GXX, WORKLOADS, Program
from project import build_target, get_perf_environment, run
from results import SEED, Results

# Each backend sample needs a stack dump, so its sampling period is this many times longer.
BACKEND_PERIOD_FACTOR = 20


@dataclass(frozen=True)
class TracedProgram:
    """`program` is a path in the target `root`, an entry of the corpus, or a test program.

    One step in `period` is checked. The program runs in tests/workloads.
    """

    name: str
    program: str | Program
    arguments: Sequence[str] = ()
    period: int = 1
    root: str = "root"

    def prepare(self, output_directory: Path) -> str:
        """Build or fetch the program if necessary, and return its path for trace.c."""
        if isinstance(self.program, Program):
            self.program.build(output_directory)
            file = output_directory / self.program.name
        elif self.program.startswith("/"):
            return self.program
        else:
            (file,) = fetch_binaries(self.program)
        return os.path.relpath(file, WORKLOADS)


def _make_workload(source: str, compiler: str, options: str, period: int = 11) -> TracedProgram:
    command = {"GCC": (GCC, GXX), "clang": (CLANG, CLANGXX)}[compiler][source.endswith(".cpp")]
    name = f"{source} {compiler} {options}"
    program = Program(name.replace(" ", "_"), f"{command} {options}", [source, "spin.c"], "-lm")
    return TracedProgram(name, program, period=period)


_DIGESTS = (
    "import hashlib\n"
    "for name in 'md5 sha1 sha256 sha512 sha3_256 sm3'.split(): hashlib.new(name, bytes(200000))\n"
    "hashlib.pbkdf2_hmac('sha256', b'word', b'salt', 300)"
)
_SHELL_LOOP = (
    "f() { if (($1 < 2)); then ((sum += $1)); return; fi; f $(($1 - 1)); f $(($1 - 2)); }; f 11;"
    'for name in /usr/bin/*; do [[ $name =~ s.*m$ ]] && printf -v "a[${#name}]" %q "${name^^}";'
    "done; :"
)
_SQL = "\n" + re.sub(r"n < \d+", "n < 1500", (WORKLOADS / "database.sql").read_text())
_TEXT_PROCESSING = (WORKLOADS / "text_processing.py").read_text()
_AWK = '{ for (i = 1; i <= NF; i++) n[tolower($i)] += i / 3 } /[a-z]+\\(/ { gsub(/e+/, "&&") }'

SQLITE = TracedProgram("sqlite3", "/usr/bin/sqlite3", [":memory:", _SQL], 53)
BASH = TracedProgram("bash", "/bin/bash", ["-c", _SHELL_LOOP], 23)
DEBIAN = (
    TracedProgram("python3", "/usr/bin/python3", ["-c", _TEXT_PROCESSING, "1"], 211),
    TracedProgram("python3, OpenSSL's digests", "/usr/bin/python3", ["-S", "-c", _DIGESTS], 53),
    SQLITE,
    TracedProgram("xz", "/usr/bin/xz", ["--stdout", "--quiet", "/bin/dash"], 53),
    BASH,
    TracedProgram("busybox awk", "/bin/busybox", ["awk", _AWK, "/usr/include/elf.h"], 53),
    TracedProgram("sort", "/usr/bin/sort", ["--version-sort", "-S1M", "/usr/include/elf.h"], 23),
)
LUA = {
    name: TracedProgram(f"Lua, {name}", entry, ["../accuracy/exercise.lua"], 23)
    for name, entry in LUA_BUILDS.items()
}
ZLIB = tuple(TracedProgram(entry, entry, ["-c", "/usr/include/fcntl.h"]) for entry in ZLIB_BUILDS)
FRAMES = tuple(
    _make_workload("frames.c", compiler, f"-{level} -m{mode}")
    for compiler in ("GCC", "clang")
    for level in ("O0", "O2")
    for mode in ("arm", "thumb")
)
NONLOCAL_JUMPS = tuple(
    _make_workload(source, compiler, "-O2 -mthumb")
    for source in ("exceptions.cpp", "longjmp.c")
    for compiler in ("GCC", "clang")
)

# The rows of the tables in docs/accuracy.md
PROGRAMS = {
    **{traced.name: (traced,) for traced in DEBIAN},
    f"Lua, {len(LUA)} builds": tuple(LUA.values()),
    "zlib, 20 builds, holdout set": ZLIB,
}
HARD_CASES = {
    "frame layouts, 8 builds": FRAMES,
    "C++ exceptions, 2 builds": NONLOCAL_JUMPS[:2],
    "longjmp, 2 builds": NONLOCAL_JUMPS[2:],
}


def build_tracer(output_directory: Path, *extra_arguments: str | Path) -> Path:
    sources = [HERE / name for name in ("trace.c", "process.c", "recording.c", "unwinder.c")]
    return build_with_core(
        output_directory / "trace", *sources, "-Wno-unused-parameter", "-lunicorn", *extra_arguments
    )


def make_tracer_arguments(tracer: Path, traced: TracedProgram, period: int) -> list[str | Path]:
    program = traced.prepare(tracer.parent)
    return [str(SEED), str(period), build_target(traced.root), program, *traced.arguments]


def trace_walker(tracer: Path, traced: TracedProgram) -> Results:
    """Classify the chains of the core, called as the kernel's walker calls it."""
    output = run(
        tracer, *make_tracer_arguments(tracer, traced, traced.period), cwd=WORKLOADS, stderr=None
    )
    results = Results()
    for line, repeats in Counter(output.splitlines()).items():
        sample_kind, result, count, *details = line.split(" ", 3)
        results.add(sample_kind, result, int(count) * repeats, *details)
    return results


def classify_chain(expected: list[str], actual: list[str]) -> str:
    if actual == expected:
        return "correct"
    return "truncated" if actual == expected[: len(actual)] else "incorrect"


def trace_backend(tracer: Path, traced: TracedProgram) -> Results:
    """Classify the chains that `perf script` unwinds from a recording of the program."""
    script = "script --input=- --fields=ip --no-inline --max-stack=4096 --unwind-style=ehabi"
    arguments = make_tracer_arguments(
        tracer, traced, max(traced.period, 11) * BACKEND_PERIOD_FACTOR
    )
    read_fd, write_fd = os.pipe()
    with tempfile.TemporaryFile("w+") as expected_chains:
        command = [tracer, "-r", f"/dev/fd/{write_fd}", *arguments]
        with subprocess.Popen(
            command, stdout=expected_chains, pass_fds=[write_fd], cwd=WORKLOADS
        ) as tracer_process:
            os.close(write_fd)
            with open(read_fd) as stream:
                output = run(build_target("perf-host"), *script.split(), stdin=stream,
                             stderr=subprocess.DEVNULL, env=get_perf_environment())
        assert not tracer_process.returncode
        expected_chains.seek(0)
        samples = Counter(zip(expected_chains, output.rstrip().split("\n\n"), strict=True))

    results = Results()
    for (line, chain), count in samples.items():
        sample_kind, location, *expected = line.split()
        actual = re.findall(r"^\s*(\w+)", chain, re.MULTILINE)
        result = classify_chain(expected, actual)
        failure = (
            f"frame 0 {location}: got {' '.join(actual[:4])}, expected {' '.join(expected[:4])}"
        )
        results.add(sample_kind, result, count, "" if result == "correct" else failure)
    return results


TRACE_FUNCTIONS = {"walker": trace_walker, "backend": trace_backend}
