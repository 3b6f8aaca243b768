# SPDX-License-Identifier: GPL-2.0
"""What -g selects on each kernel, and the faults of a stock one."""

from dataclasses import replace

import pytest

from checks import assert_no_incorrect_frame, assert_recording_chains
from fixtures import use_recording
from host_perf import SCRIPT_FIELDS, count_chains, parse_causes, run_script
from jobs import APCS_JOB, DISABLE_ASLR, MIXED_CHAIN, MIXED_JOB, MIXED_PROGRAM, SIGNALS_THUMB
from live_jobs import (
    LOOP,
    LOOP_CHAIN,
    TWO_CPUS,
    assert_loop_recording,
    count_records,
    create_loop_job,
    read_messages,
)
from recorder import BOARD_LIVE, KEEP_INCORRECT_FRAMES, LIVE, STOCK, WALKER, Job, Setup
from samples import convert_return_addresses

ANNOUNCEMENT = "This kernel cannot unwind ARM programs, so perf does: --call-graph ehabi.\n"
PLAIN = create_loop_job("plain", "record ./loop")


@use_recording(PLAIN, setups=[Setup("both", "kernel", "perf", "-g")])
def test_g_uses_the_walker_where_there_is_one(recording):
    assert "ehabi" not in read_messages(recording)
    assert_loop_recording(recording)
    assert count_records(recording, "SAMPLE") > 300


@pytest.mark.extended
@use_recording(PLAIN, setups=[BOARD_LIVE])
def test_g_announces_unwinding_on_a_stock_kernel(recording):
    assert read_messages(recording).count(ANNOUNCEMENT) == 1
    assert_loop_recording(recording)


@pytest.mark.extended
@use_recording(create_loop_job("explicit", "record --call-graph fp ./loop"), setups=[BOARD_LIVE])
def test_explicit_fp_is_the_kernels_walk(recording):
    assert "ehabi" not in read_messages(recording)
    assert LOOP_CHAIN not in count_chains(run_script(recording).stdout)


def format_clipped_record(options=""):
    """Without ASLR, every dump is clipped. Startup code often has an sp of 4 modulo 8."""
    return f"{DISABLE_ASLR}record {options} -e cycles/period=20011/u ./loop\ndmesg"


WARNING = "WARNING: kernel/events/core.c"


@pytest.mark.extended
@use_recording(
    Job("clipped", format_clipped_record(), [LOOP]),
    setups=[replace(LIVE, name="live-warning", kernel="kernel-stock")],
)
def test_misaligned_records_are_read(recording):
    assert WARNING in recording.output
    assert_loop_recording(recording)
    assert_no_incorrect_frame(recording.oracle, recording.samples)


@pytest.mark.extended
@use_recording(
    Job("panic_default", format_clipped_record(), [LOOP]),
    Job("panic_dwarf", format_clipped_record("--call-graph dwarf"), [LOOP]),
    setups=[
        Setup("live-panic", "kernel-stock", "perf", "-g", kernel_cmdline="panic_on_warn=1"),
    ],
)
def test_no_stack_is_dumped_if_a_warning_would_panic(recording):
    assert WARNING not in recording.output
    assert "panic_on_warn is set" in read_messages(recording)
    assert count_records(recording, "SAMPLE") > 1000
    chains = count_chains(run_script(recording).stdout, "recurse")
    assert set(chains) == (set() if "dwarf" in recording.job.name else {"recurse"})


@pytest.mark.extended
@use_recording(MIXED_JOB, setups=[STOCK])
def test_incorrect_frames_of_a_stock_kernel_are_hidden(recording):
    assert recording.metrics.incorrect_count > 0
    shown_samples = list(map(convert_return_addresses, recording.read_samples()))
    assert_no_incorrect_frame(recording.oracle, shown_samples)
    [cause] = parse_causes(run_script(recording).stderr)
    assert cause.startswith("The kernel followed frame pointers that the code does not keep")


@pytest.mark.extended
@use_recording(APCS_JOB, setups=[STOCK])
def test_apcs_callers_of_a_stock_kernel_are_shown(recording):
    chain_counts = count_chains(run_script(recording).stdout, "spin")
    assert chain_counts["spin middle main libc"] > 0.98 * chain_counts.total() > 100


@use_recording(MIXED_JOB, SIGNALS_THUMB, setups=[WALKER, LIVE])
def test_unwound_chains_are_shown_whole(recording):
    result = run_script(recording)
    assert result.stdout == run_script(recording, *SCRIPT_FIELDS, KEEP_INCORRECT_FRAMES).stdout
    assert result.stderr == ""


MIGRATE = """for i in {1..20}; do
    taskset $((i % 2 + 1)) taskset $((2 - i % 2)) ./mixed & taskset $((i % 2 + 1)) ./mixed; wait
done"""


@pytest.mark.extended
@use_recording(
    Job("migrating", f"record -e cpu-clock:u -F 500 bash -c '{MIGRATE}'", [MIXED_PROGRAM]),
    setups=[TWO_CPUS],
)
def test_records_of_several_cpus_are_ordered(recording):
    assert_recording_chains(recording, [MIXED_CHAIN])
