# SPDX-License-Identifier: GPL-2.0
"""The cases of tests/guest that depend on the kernel's architecture, on arm64."""

import pytest

from checks import (
    assert_chains,
    assert_recording_chains,
    select_samples_by_leaf,
    select_samples_within,
)
from fixtures import use_recording
from jobs import (
    ALIASED_CODE,
    GENERATED_CODE,
    MIXED_JOB,
    PAGE_FAULT_CHAIN,
    RELOAD,
    SIGNALS_THUMB,
    SYSTEM_CALL_CHAIN,
    VDSO,
    WORKER_CHAIN,
    create_kernel_scenario,
)
from recorder import Job
from scenarios import GCC_THUMB, create_scenario
from setups import BACKEND_32, BACKEND_64, LIVE_32, LIVE_64, WALKER_32, WALKER_64, WALKER_NMI

pytestmark = pytest.mark.extended


# A 64-bit perf adds PERF_SAMPLE_REGS_USER to -g. Even the first sample must be complete.
@use_recording(
    MIXED_JOB, SIGNALS_THUMB, setups=[WALKER_32, WALKER_64, WALKER_NMI, BACKEND_32, BACKEND_64]
)
def test_chains_match_those_of_a_32_bit_kernel(recording):
    assert_recording_chains(
        recording, recording.job.chains, cold_cache=recording.setup == WALKER_NMI
    )


@use_recording(RELOAD, setups=[WALKER_32])
def test_unwinds_a_different_library_at_the_same_address(recording):
    assert_recording_chains(recording, recording.job.chains)


@use_recording(VDSO, setups=[WALKER_32, BACKEND_32, LIVE_32, LIVE_64])
def test_unwinds_the_compat_vdso(recording):
    assert_recording_chains(
        recording, recording.job.chains, select_samples_within(recording, "use_vdso")
    )


@use_recording(GENERATED_CODE, ALIASED_CODE, setups=[WALKER_32])
def test_unwinds_rewritten_generated_code(recording):
    assert_chains(recording.oracle, recording.samples, recording.job.chains)


# With one call site, the first sample caches the rules for all later ones.
FORK_ONE_CALL_SITE = create_scenario(
    "fork_one_site", f"{GCC_THUMB} -DONE_CALL_SITE", ["fork.c"], [WORKER_CHAIN]
)


@use_recording(FORK_ONE_CALL_SITE, setups=[WALKER_32, WALKER_64, WALKER_NMI])
def test_faultable_unwind_completes_chains_of_forked_workers(recording):
    """A sample from an NMI cannot be pending, so each worker's first one may be truncated."""
    first_samples = {
        sample.pid: sample for sample in reversed(select_samples_by_leaf(recording, "spin"))
    }
    later_samples = [
        sample for sample in recording.samples if sample is not first_samples.get(sample.pid)
    ]
    assert len(first_samples) == 3
    samples = later_samples if recording.setup == WALKER_NMI else recording.samples
    assert_chains(recording.oracle, samples, recording.job.chains)


IN_KERNEL = create_kernel_scenario(
    "in_kernel", [SYSTEM_CALL_CHAIN, PAGE_FAULT_CHAIN], "-e cycles:k ./kernel_entry 300000"
)


@use_recording(IN_KERNEL, setups=[WALKER_32, WALKER_NMI])
def test_kernel_sample_has_the_user_chain(recording):
    samples = select_samples_within(recording, "make_system_calls", "take_page_faults")
    assert_recording_chains(
        recording, recording.job.chains, samples, cold_cache=recording.setup == WALKER_NMI
    )


@use_recording(Job("pmu_driver", "grep -m1 'counters available' /dev/kmsg"), setups=[WALKER_NMI])
def test_pmu_interrupts_are_nmis(recording):
    assert "using NMIs" in recording.output
