# SPDX-License-Identifier: GPL-2.0
"""Each source is used where only it has a rule, and incorrect tables give no incorrect frame."""

import re

import pytest

from host_perf import SCRIPT_FIELDS, copy_mapped_files, count_chains, run_script
from perf_jobs import TEST_DIRECTORY, use_backend_recording
from programs import GCC, Program
from project import CROSS, run
from recorder import Job, format_dense_record

PROGRAM = Program(
    "incorrect_unwind_tables",
    f"{GCC} -O2 -no-pie",
    [str(TEST_DIRECTORY / "incorrect_unwind_tables.S"), "spin.c"],
)

pytestmark = use_backend_recording(
    Job(PROGRAM.name, format_dense_record(f"./{PROGRAM.name}", 10007), [PROGRAM])
)

ALL_SOURCES_CHAIN = "spin only_exidx only_debug_frame main libc _start"
NO_DEBUG_FRAME_CHAIN = "spin only_exidx only_debug_frame"


def parse_frame_diagnostics(recording):
    stderr = run_script(recording, "-v", *SCRIPT_FIELDS).stderr
    return set(re.findall(r"^ehabi: \w+ (\w+): (.*)", stderr, re.MULTILINE))


def test_one_chain_uses_all_three_sources(recording):
    assert set(count_chains(run_script(recording).stdout, "spin only_exidx")) == {ALL_SOURCES_CHAIN}
    assert parse_frame_diagnostics(recording) >= {
        ("spin", "caller from code analysis"),
        ("only_exidx", "caller from .ARM.exidx"),
        ("only_debug_frame", "caller from .debug_frame"),
    }


def test_incorrect_tables_give_the_correct_caller_or_none(recording):
    assert set(count_chains(run_script(recording).stdout, "spin")) == {
        ALL_SOURCES_CHAIN,
        "spin no_pad main libc _start",
        "spin no_index_entry main libc _start",
        "spin no_pad_and_stale",
        "spin incomplete_cfi",
    }
    assert ("incomplete_cfi", "stop: conflicting rules") in parse_frame_diagnostics(recording)


@pytest.mark.extended
def test_debug_frame_needs_libdw(recording):
    text = run_script(recording, target="perf-host-nolibdw").stdout
    assert set(count_chains(text, "spin only_exidx")) == {NO_DEBUG_FRAME_CHAIN}


def test_debug_frame_is_read_from_a_compressed_debug_file(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    program = symfs / "work" / PROGRAM.name
    build_id = re.search(r"Build ID: (..)(\w+)", run("readelf", "--notes", program))
    debug_file = symfs / f"usr/lib/debug/.build-id/{build_id[1]}/{build_id[2]}.debug"
    debug_file.parent.mkdir(parents=True)
    run(CROSS + "objcopy", "--only-keep-debug", "--compress-debug-sections", program, debug_file)
    run(CROSS + "strip", "--strip-debug", program)
    assert set(count_chains(run_script(recording, symfs=symfs).stdout, "spin only")) == {
        ALL_SOURCES_CHAIN
    }
    debug_file.unlink()
    assert set(count_chains(run_script(recording, symfs=symfs).stdout, "spin only")) == {
        NO_DEBUG_FRAME_CHAIN
    }
