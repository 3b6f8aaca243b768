# SPDX-License-Identifier: GPL-2.0
"""Compares the functions that perf finds in a stripped binary with the original's symbols."""

import bisect
import random
import re
import struct
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from binaries import HOLDOUT_SET, fetch_binaries
from dynamic import ZLIB, TracedProgram, make_tracer_arguments
from programs import WORKLOADS
from project import CROSS, build_target, get_perf_environment, run
from results import SEED, Results

BYTES_PER_ADDRESS = 64
MIN_SAMPLE_PERIOD = 211
# An address in a function with a correct dynamic symbol needs no detection.
EXPORTED = "exported"

_BINUTILS = next(entry for entry in HOLDOUT_SET if "libbinutils" in entry)
_OBJDUMP = TracedProgram(
    "objdump", "/usr/bin/objdump", ["-d", "/usr/bin/basename"], 211, "bench-root"
)
FUNCTION_PROGRAMS = {
    "zlib, 20 builds, holdout set": ZLIB,
    "objdump's libraries, holdout set": (_OBJDUMP,),
}

_SYMBOL = re.compile(r"^ *\d+: (\w+) +(\w+) (\w+) +\w+ +\w+ +\d+ (\S+)", re.MULTILINE)
_CODE_SEGMENT = re.compile(r"^ +LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", re.MULTILINE)

# include/uapi/linux/perf_event.h, and perf.data-file-format.txt
_RECORD_MMAP, _RECORD_SAMPLE, _RECORD_HEADER_ATTR = 1, 9, 64
_MISC_USER = 2
_SAMPLE_IP_AND_TID = 3


class SymbolTable:
    """The functions with a size, and the mapping symbols, of an unstripped binary."""

    def __init__(self, binary: Path) -> None:
        self.sizes: dict[int, int] = {}
        mappings = []
        text = run(f"{CROSS}readelf", "--symbols", "--wide", binary, stderr=subprocess.DEVNULL)
        for value, size, kind, name in _SYMBOL.findall(text):
            if kind in ("FUNC", "IFUNC") and int(size, 0):
                self.sizes[int(value, 16) & ~1] = int(size, 0)
            elif name.startswith(("$a", "$t", "$d")):
                mappings.append((int(value, 16), name[1]))
        self.starts = sorted(self.sizes)
        self.mappings = sorted(mappings)

    def contains(self, start: int, address: int) -> bool:
        return start <= address < start + self.sizes.get(start, 0)

    def find_start(self, address: int) -> int | None:
        start = self.starts[bisect.bisect(self.starts, address) - 1]
        return start if self.contains(start, address) else None

    def is_data(self, address: int) -> bool:
        return self.mappings[bisect.bisect(self.mappings, (address, "z")) - 1][1] == "d"

    def classify(self, address: int, start: int | None) -> str:
        """`start` is that of perf's symbol. Assembly functions can overlap."""
        true_start = self.find_start(address)
        if true_start is None:
            return "in no function with a size"
        if start is None:
            return "misplaced"
        if self.contains(start, address):
            return "correct"
        previous = self.starts[max(bisect.bisect_left(self.starts, true_start) - 1, 0)]
        overlaps_previous = start < min(true_start, previous + self.sizes[previous])
        return "merged" if overlaps_previous else "misplaced"


def _pack_record(record_type: int, body: bytes) -> bytes:
    return struct.pack("<IHH", record_type, _MISC_USER, 8 + len(body)) + body


def _create_recording(binary: Path, addresses: list[int]) -> bytes:
    """Return a recording in perf's pipe format, with `binary` at its link-time address."""
    attributes = struct.pack("<IIQQQ32x", 1, 64, 0, 1, _SAMPLE_IP_AND_TID)
    records = [b"PERFILE2", struct.pack("<Q", 16), _pack_record(_RECORD_HEADER_ATTR, attributes)]
    name = bytes(binary) + bytes(8 - len(bytes(binary)) % 8)
    for fields in _CODE_SEGMENT.findall(run(f"{CROSS}readelf", "--segments", "--wide", binary)):
        offset, address, size = (int(field, 16) for field in fields)
        body = struct.pack("<IIQQQ", 1, 1, address, size, offset) + name
        records.append(_pack_record(_RECORD_MMAP, body))
    records += (_pack_record(_RECORD_SAMPLE, struct.pack("<QII", a, 1, 1)) for a in addresses)
    return b"".join(records)


def resolve_addresses(binary: Path, addresses: list[int]) -> list[tuple[str, int | None]]:
    """Return the name and the start of perf's symbol for each address."""
    command = [build_target("perf-host"), "script", "--input=-", "--fields=ip,sym,symoff"]
    recording = _create_recording(binary, addresses)
    output = subprocess.check_output(command, input=recording, env=get_perf_environment())
    symbols = []
    for address, line in zip(addresses, output.decode().splitlines(), strict=True):
        name, _, offset = line.split(maxsplit=1)[1].partition("+0x")
        symbols.append((name, address - int(offset, 16) if offset else None))
    return symbols


def classify_addresses(binary: Path, table: SymbolTable, counts: Counter[int]) -> Results:
    with tempfile.TemporaryDirectory() as directory:
        stripped = Path(directory, "stripped")
        run(f"{CROSS}strip", "--remove-section=.gnu_debuglink", binary, "-o", stripped)
        symbols = resolve_addresses(stripped, list(counts))

    results = Results()
    for (address, count), (name, start) in zip(counts.items(), symbols, strict=True):
        result = table.classify(address, start)
        if name.startswith("fun_"):
            assert name == f"fun_{start:x}"
        elif result == "correct":
            result = EXPORTED
        failure = f"{binary.name}+{address:x}: {name}" if result in ("merged", "misplaced") else ""
        results.add("function", result, count, failure)
    return results


def classify_all_code(binary: Path) -> Results:
    """Check random addresses, evenly spread over the code, in random order."""
    table, generator = SymbolTable(binary), random.Random(SEED)
    sizes = [table.sizes[start] for start in table.starts]
    starts = generator.choices(table.starts, sizes, k=sum(sizes) // BYTES_PER_ADDRESS)
    addresses = (start + generator.randrange(table.sizes[start]) for start in starts)
    return classify_addresses(binary, table, Counter(a for a in addresses if not table.is_data(a)))


def classify_executed_code(tracer: Path, traced: TracedProgram) -> Results:
    """Check a random sample of the instructions that `traced` executes in the corpus's files."""
    arguments = make_tracer_arguments(tracer, traced, max(traced.period, MIN_SAMPLE_PERIOD))
    output = run(tracer, "-r", "/dev/null", *arguments, cwd=WORKLOADS, stderr=None)
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for file, address in re.findall(r"^step (\S+)\+(\w+)", output, re.MULTILINE):
        counts[Path(file).name][int(address, 16)] += 1

    binaries = fetch_binaries(_BINUTILS if traced == _OBJDUMP else str(traced.program))
    executed = [binary for binary in binaries if binary.name in counts]
    return sum((classify_addresses(b, SymbolTable(b), counts[b.name]) for b in executed), Results())
