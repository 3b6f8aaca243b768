# SPDX-License-Identifier: GPL-2.0
"""Call chains in other runtimes than C on glibc: Rust without unwind tables, and musl."""

import re

from checks import assert_recording_chains
from fixtures import use_recording
from jobs import SIGNAL_CHAINS, THREAD_START_ROUTINES, create_signal_scenario
from programs import GCC, MUSL_GCC, RUSTC, Unit
from project import CROSS, run
from scenarios import MAIN_CHAIN, MUSL_MAIN_CHAIN, NO_TAIL_CALLS, create_scenario

RUST_START = "std::sys_common::backtrace::__rust_begin_short_backtrace"
RUST = create_scenario(
    "rust",
    GCC,
    [Unit("no_tables.rs", f"{RUSTC} -O -Cpanic=abort -Cforce-unwind-tables=no")],
    [f"spin get_sort_key sort_numbers {RUST_START} {MAIN_CHAIN}"],
    callbacks="no_tables::main",
)


@use_recording(RUST)
def test_unwinds_rust_without_unwind_tables(recording):
    listing = run(CROSS + "readelf", "--unwind", recording.program_directory / RUST.name)
    key_address = recording.oracle.get_program(RUST.name).get_function_by_name("get_sort_key").start
    entries = re.findall(r"^(0x\w+).*: (.*)", listing, re.MULTILINE)
    assert "cantunwind" in [entry for start, entry in entries if int(start, 16) <= key_address][-1]
    assert_recording_chains(recording, recording.job.chains)


MUSL = f"{MUSL_GCC} {NO_TAIL_CALLS}"


@use_recording(
    create_signal_scenario(
        "musl_signals",
        MUSL,
        # musl's raise() is interrupted in a leaf, so finding its caller needs no stack read.
        [
            chain.replace(MAIN_CHAIN, MUSL_MAIN_CHAIN).replace("/ libc+", "libc /")
            for chain in SIGNAL_CHAINS
        ],
    ),
    create_scenario(
        "musl_threads",
        MUSL,
        ["threads.c"],
        [
            f"spin work {MUSL_MAIN_CHAIN}",
            *(f"spin work {name} libc libc" for name in THREAD_START_ROUTINES),
        ],
        callbacks=" ".join(THREAD_START_ROUTINES),
        period=1000003,
    ),
)
def test_unwinds_signal_frames_and_threads_on_musl(recording):
    assert_recording_chains(recording, recording.job.chains)
