# SPDX-License-Identifier: GPL-2.0
"""64-bit programs keep their frame-pointer call chains, also when recorded with 32-bit ones."""

import re
from collections import Counter, defaultdict

import pytest

from fixtures import use_recording
from jobs import THREAD_START_ROUTINES
from perf_report import read_thread_entries
from programs import GCC, Program
from project import CROSS_ARM64, run
from recorder import Job, format_dense_record
from scenarios import NO_TAIL_CALLS
from setups import BACKEND_32, BACKEND_64, LIVE_32, LIVE_64, WALKER_32, WALKER_64

pytestmark = pytest.mark.extended

THREAD_FUNCTIONS = ("main", *THREAD_START_ROUTINES)
# Static, so that perf has a name for every frame.
GCC_NATIVE = f"{CROSS_ARM64}gcc -static {NO_TAIL_CALLS} -mno-omit-leaf-frame-pointer"
GCC_COMPAT = f"{GCC} -static {NO_TAIL_CALLS}"
FIELDS = "--fields=ip,sym,dso"


def create_threads_job(name, options):
    program = Program(name, f"{GCC_NATIVE} -pthread {options}", ["threads.c", "spin.c"])
    return Job(name, f"record -s ./{name}", [program])


@use_recording(
    create_threads_job("native", ""),
    create_threads_job("native_stripped", "-s"),
    setups=[WALKER_32, WALKER_64],
)
def test_each_native_thread_reaches_its_start_routine(recording):
    unstripped_path = recording.job.programs[0].get_unstripped_path(recording.program_directory)
    # Aligned addresses only: the 32-bit walker would report the last byte of each call.
    frames = (frame for sample in recording.samples for frame in sample.frames)
    addresses = list({frame.address for frame in frames if frame.address % 4 == 0})
    listing = run(
        f"{CROSS_ARM64}addr2line", "--functions", "-e", unstripped_path, *map(hex, addresses)
    )
    names = dict(zip(addresses, listing.splitlines()[::2], strict=True))

    chains = defaultdict(Counter)
    for sample in recording.samples:
        labels = (names.get(frame.address, "?") for frame in sample.frames[:3])
        chains[sample.tid][" ".join(labels)] += 1
    dominant_chains = [
        chain
        for counts in chains.values()
        for chain, count in counts.items()
        if count > 0.95 * counts.total()
    ]
    assert sorted(dominant_chains) == sorted(f"spin work {routine}" for routine in THREAD_FUNCTIONS)

    entries = read_thread_entries(recording)
    for routine in THREAD_FUNCTIONS:
        routine_labels = {
            routine,
            *(hex(address) for address, name in names.items() if name == routine),
        }
        routine_percent = sum(
            percent
            for path, percent in entries[routine].paths.items()
            if routine_labels & set(path)
        )
        assert routine_percent > 0.95 * entries[routine].percent > 24


# Each program starts the next, so one thread changes its ABI in exec() after it has been sampled.
MIXED_ABIS = Job(
    "mixed_abis",
    format_dense_record("./native_parent ./parent ./child", 10007)
    + f'\nperf script {FIELDS} -i "$job.data"',
    [
        Program("native_parent", GCC_NATIVE, ["exec.c", "spin.c"]),
        Program("parent", GCC_COMPAT, ["exec.c", "spin.c"]),
        Program("child", f"{GCC_COMPAT} -DCALLEE=spin", ["chain_main.c", "spin.c"]),
    ],
)
PARENT_CHAINS = {"spin_before_exec main", "spin_after_wait main"}


def count_spin_callers(script):
    """Count the call chains from spin()'s caller to main() in `script`, by program."""
    callers = defaultdict(Counter)
    for paragraph in script.split("\n\n"):
        frames = re.findall(r"^\t *\w+ (\S+) \((?:.*/)?(.*)\)$", paragraph, re.MULTILINE)
        if frames and frames[0][0] == "spin":
            names = " ".join(name for name, _ in frames[1:])
            callers[frames[0][1]][names.partition(" __libc_start")[0]] += 1
    return callers


@pytest.mark.parametrize("reader", ["host", "guest"])
@use_recording(MIXED_ABIS, setups=[WALKER_32, WALKER_64, BACKEND_32, BACKEND_64, LIVE_32, LIVE_64])
def test_unwinds_32_and_64_bit_programs_in_one_recording(recording, reader):
    script = recording.output if reader == "guest" else recording.run_perf("script", FIELDS)
    callers = count_spin_callers(script)
    expected = {"parent": PARENT_CHAINS, "child": {"main"}}
    # A 32-bit perf dumps 16 registers, and those of a 64-bit task lack sp and pc.
    if recording.setup != BACKEND_32:
        expected["native_parent"] = PARENT_CHAINS
    assert set(callers) == set(expected)
    for program, chains in expected.items():
        counts = callers[program]
        assert chains <= set(counts)
        assert sum(counts[chain] for chain in chains) > 0.9 * counts.total()
        assert all(any(chain.startswith(prefix) for chain in chains) for prefix in counts)
