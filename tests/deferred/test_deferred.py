# SPDX-License-Identifier: GPL-2.0
"""With `--call-graph fp,defer` no call chain is truncated, even when the rule cache is cold."""

from collections import Counter

import pytest

from checks import (
    assert_all_complete,
    assert_chains,
    assert_no_incorrect_frame,
    select_sample_range,
)
from fixtures import use_recording
from jobs import (
    FORK,
    KERNEL_ENTRY_PROGRAM,
    PAGE_FAULT_CHAIN,
    SLEEP_CHAIN,
    SYSTEM_CALL_CHAIN,
    WORKER_CHAIN,
)
from perf_report import parse_report
from recorder import WALKER, Job, Setup
from samples import SCRIPT_OPTIONS, parse_samples

pytestmark = pytest.mark.extended

DEFERRED = Setup("deferred", "kernel", WALKER.perf, "--call-graph fp,defer")


def create_deferred_job(name, options, programs=()):
    """Kernel frames would hide where the user chain begins, so only one job records them."""
    return Job(name, f"record -r 1 -m 64M --user-callchains {options}", programs)


def read_merged_samples(recording):
    samples = parse_samples(recording.run_perf("script", *SCRIPT_OPTIONS))
    return recording.create_oracle(samples), samples


@use_recording(
    create_deferred_job("workers", "-e cycles:u -c 100003 ./fork", FORK.programs), setups=[DEFERRED]
)
def test_forked_worker_has_complete_chains_from_the_first_sample(recording):
    oracle, samples = read_merged_samples(recording)
    workers = [sample for sample in samples if sample.pid != samples[0].pid]
    assert len({sample.pid for sample in workers}) == 3
    assert_all_complete(oracle, workers)
    assert_chains(oracle, workers, [WORKER_CHAIN])


SHELL_SCRIPT = "bash -c 'for i in {1..100}; do : $(echo $i); env true; done'"


@use_recording(
    create_deferred_job("children", f"-e cycles:u -c 50021 {SHELL_SCRIPT}"), setups=[DEFERRED]
)
def test_short_lived_children_have_complete_chains(recording):
    oracle, samples = read_merged_samples(recording)
    sample_counts = Counter(sample.pid for sample in samples)
    assert sum(count <= 3 for count in sample_counts.values()) >= 30
    assert_all_complete(oracle, samples)


@use_recording(
    create_deferred_job("late", f"-e cycles -c 50021 {SHELL_SCRIPT}"),
    create_deferred_job("exiting", f"-e syscalls:sys_enter_exit_group {SHELL_SCRIPT}"),
    setups=[DEFERRED],
)
def test_every_deferred_cookie_is_resolved(recording):
    """A sample can follow the unwind or precede exit(). Its cookie would be an incorrect frame."""
    oracle, samples = read_merged_samples(recording)
    assert len(samples) >= 200
    assert_no_incorrect_frame(oracle, samples)


def create_kernel_job(name, options):
    return create_deferred_job(f"in_{name}", options, [KERNEL_ENTRY_PROGRAM])


KERNEL_JOB_CHAINS = {
    create_kernel_job("kernel", "-e cycles:k ./kernel_entry 300000"): [
        SYSTEM_CALL_CHAIN,
        PAGE_FAULT_CHAIN,
    ],
    create_kernel_job("faults", "-e page-faults -c 1 ./kernel_entry 1"): [PAGE_FAULT_CHAIN],
    create_kernel_job("calls", "-e raw_syscalls:sys_enter ./kernel_entry 99"): [
        SYSTEM_CALL_CHAIN,
        SLEEP_CHAIN,
    ],
    create_kernel_job("switches", "-e sched:sched_switch ./kernel_entry 1"): [SLEEP_CHAIN],
}


@use_recording(*KERNEL_JOB_CHAINS, setups=[DEFERRED])
def test_each_kernel_entry_has_its_own_user_chain(recording):
    oracle, samples = read_merged_samples(recording)
    chains = KERNEL_JOB_CHAINS[recording.job]
    callers = {chain.split()[1] for chain in chains}
    samples = select_sample_range(oracle, samples, callers)
    assert len(samples) >= 25
    assert_all_complete(oracle, samples)
    assert_chains(oracle, samples, chains)


@use_recording(
    Job("kernel_and_user", "record ./kernel_entry 1000000", [KERNEL_ENTRY_PROGRAM]),
    setups=[DEFERRED],
)
def test_report_merges_the_kernel_and_user_chains(recording):
    assert "DEFERRED CALLCHAIN" in recording.run_perf("script", "--no-merge-callchains")
    text = recording.run_perf(
        "report", "--stdio", "--no-children", "-s", "dso", "-g", "graph,0,caller"
    )
    [kernel] = (entry for entry in parse_report(text) if entry.columns == "[kernel.kallsyms]")
    merged_percentages = (
        percent for path, percent in kernel.paths.items() if {"main", "getppid"} < set(path[:-1])
    )
    assert sum(merged_percentages) > 0.9 * kernel.percent > 45
