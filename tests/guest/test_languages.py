# SPDX-License-Identifier: GPL-2.0
"""Call chains through Go, OCaml, JIT runtimes and assembly that does not follow the AAPCS."""

import pytest

from checks import (
    assert_few_incorrect_frames,
    assert_recording_chains,
    format_top_chains,
    select_incomplete_samples,
)
from fixtures import use_recording
from recorder import ALL_SETUPS
from runtime_oracle import RuntimeOracle
from runtime_workloads import JOBS, NODE_JITDUMP, SETUPS, has_java_depths, has_no_gap
from scenarios import GCC_THUMB, MAIN_CHAIN, create_scenario

FILE_JOBS = [job for job in JOBS.values() if not job.generates_code]
JIT_JOBS = [job for job in JOBS.values() if job.generates_code]


@use_recording(
    create_scenario(
        "register_frames",
        f"{GCC_THUMB} -DCALLEE=enter_assembly",
        ["chain_main.c", "register_frames.S"],
        [f"spin save_r9 base_in_r9 return_through_r4 save_r4 enter_assembly {MAIN_CHAIN}"],
    ),
    setups=ALL_SETUPS,
)
def test_return_address_and_frame_base_can_be_in_any_register(recording):
    assert_recording_chains(recording, recording.job.chains)


def assert_meets_target(recording):
    oracle, samples = RuntimeOracle(recording), recording.samples
    assert len(samples) > 500
    assert_few_incorrect_frames(oracle, samples)
    incomplete = select_incomplete_samples(oracle, samples)
    assert len(incomplete) <= (1 - recording.job.min_complete) * len(samples), format_top_chains(
        oracle, incomplete
    )


@pytest.mark.extended
@use_recording(*JOBS.values(), setups=[SETUPS["walker"]])
def test_walker_meets_the_target(recording):
    assert_meets_target(recording)


@pytest.mark.extended
@use_recording(*FILE_JOBS, setups=[SETUPS["backend"], SETUPS["live"]])
def test_perf_meets_the_target_for_code_in_files(recording):
    assert_meets_target(recording)


@pytest.mark.extended
@use_recording(*JIT_JOBS, setups=[SETUPS["backend"], SETUPS["live"]])
def test_perf_reports_no_incorrect_frame_without_the_generated_code(recording):
    assert_few_incorrect_frames(RuntimeOracle(recording), recording.samples)


@pytest.mark.extended
@use_recording(NODE_JITDUMP, setups=[SETUPS["backend"]])
def test_backend_meets_the_target_with_a_jitdump(recording):
    assert_meets_target(recording)


@pytest.mark.parametrize(
    ("labels", "is_possible"),
    [("spin stub inner outer", True), ("spin outer", False), ("inner inner", False)],
)
def test_known_chain_rejects_gaps_and_repetitions(labels, is_possible):
    assert has_no_gap(("spin", "inner", "outer"), labels.split()) == is_possible


@pytest.mark.parametrize(
    ("labels", "is_possible"),
    [
        ("middle Interpreter Interpreter StubRoutines libjvm", True),
        ("middle Interpreter StubRoutines libjvm", False),
    ],
)
def test_known_java_chain_counts_interpreted_frames(labels, is_possible):
    assert has_java_depths(labels.split()) == is_possible
