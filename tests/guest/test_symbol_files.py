# SPDX-License-Identifier: GPL-2.0
"""Reading a recording with different files from those that ran. tests/perf covers the backend."""

import shutil
from dataclasses import replace

import pytest

from fixtures import use_recording
from programs import Program
from project import CROSS, run
from recorder import WALKER, Job, format_dense_record
from scenarios import GCC_THUMB

PROGRAM = Program("separate", f"{GCC_THUMB} -g -funwind-tables", ["noreturn.c", "spin.c"])
JOB = Job(PROGRAM.name, format_dense_record(f"./{PROGRAM.name}", 10007), [PROGRAM])
LIBC = "lib/arm-linux-gnueabihf/libc.so.6"


@pytest.fixture
def relocated(recording, tmp_path):
    """A copy of the recording whose symfs contains only libc."""
    for name in LIBC, *(f"work/{JOB.name}.{suffix}" for suffix in ("data", "ok", "out")):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(recording.symfs / name, tmp_path / name)
    return replace(recording, symfs=tmp_path)


@use_recording(JOB)
def test_separate_debug_file_provides_the_symbols(recording, relocated):
    """The debug file's .text and .ARM.exidx are empty, so perf must read the stripped program's."""
    original = recording.program_directory / PROGRAM.name
    program, debug_file = relocated.symfs / "work" / PROGRAM.name, relocated.get_path("debug")
    run(CROSS + "objcopy", "--only-keep-debug", original, debug_file)
    run(CROSS + "objcopy", "--strip-all", f"--add-gnu-debuglink={debug_file}", original, program)

    def read_spin_chains(source):
        text = source.run_perf("script", "--fields=ip,sym", "--no-inline")
        return [chain for chain in text.split("\n\n") if " spin\n" in chain]

    assert read_spin_chains(relocated) == read_spin_chains(recording)
    names = ["spin", "spin_and_abort", "call_noreturn", "main"]
    assert names in [chain.split()[1:8:2] for chain in read_spin_chains(relocated)]


@use_recording(JOB, setups=[WALKER])
def test_walker_chains_are_unchanged_by_missing_program_and_mismatched_libc(recording, relocated):
    shutil.copy((recording.symfs / LIBC).with_name("libm.so.6"), relocated.symfs / LIBC)
    relocated.run_perf("inject", "--build-ids", "--output", relocated.get_path("injected"))
    relocated.get_path("injected").replace(relocated.get_path("data"))
    assert relocated.samples == recording.samples
    assert any(len(sample.frames) > 4 for sample in relocated.samples)
