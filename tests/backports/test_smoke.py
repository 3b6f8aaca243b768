# SPDX-License-Identifier: GPL-2.0
"""A few programs on both paths, with one kernel and one perf, which reads its own recordings."""

import shlex
from dataclasses import replace

import pytest

from fixtures import use_recording
from host_perf import count_chains
from jobs import ADD_UPROBES, FORK, MAP_THUMB, MIXED_CHAIN, MIXED_JOB, RELOAD, UPROBE_PROGRAM
from recorder import Job, Setup, format_dense_record
from self_tests import EHABI, IN_GUEST, KERNEL, UNIT_TESTS, parse_test_results

pytestmark = pytest.mark.extended

WALKER = Setup("smoke-walker", "kernel", "perf", "-g")
BACKEND = Setup("smoke-backend", "kernel", "perf", "--call-graph dwarf")
SETUPS = (WALKER, BACKEND)

PERF_SCRIPT = 'perf --buildid-dir /work/build-ids script -i "$job.data" -F ip,sym,dso --no-inline'


def append_perf_script(job, options=""):
    return replace(job, command=f"{job.command}\n{PERF_SCRIPT} {options}")


def assert_complete(recording, expected):
    """Each expected chain occurs, with at most one truncated sample, and none is incorrect."""
    expected = [chain.replace("libc libc", "libc") for chain in expected]
    chain_counts = count_chains(recording.output, leaf=expected[0].split()[0])
    assert all(chain_counts.pop(chain, 0) >= 4 for chain in expected), chain_counts
    for truncated in chain_counts:
        assert any(chain.startswith(truncated) for chain in expected), chain_counts
    assert chain_counts.total() <= len(expected), chain_counts


ONE_SECOND = replace(MAP_THUMB, command=MAP_THUMB.command.replace("sleep 5", "sleep 1"))


@use_recording(append_perf_script(ONE_SECOND, "--no-demangle"), setups=SETUPS)
def test_time_in_std_map_is_under_its_callers(recording):
    chain_counts = count_chains(recording.output)

    def get_sample_fraction(method):
        end = f"{method}_methodEv main libc _start"
        matches = (count for chain, count in chain_counts.items() if chain.endswith(end))
        return sum(matches) / chain_counts.total()

    assert chain_counts.total() >= 900
    assert get_sample_fraction("long") >= 0.97
    assert 0 < get_sample_fraction("short") <= 0.03


@use_recording(append_perf_script(MIXED_JOB), setups=SETUPS)
def test_mixed_frames_are_complete(recording):
    assert_complete(recording, [MIXED_CHAIN])


def create_style_job(style):
    return append_perf_script(replace(MIXED_JOB, name=f"by_{style}"), f"--unwind-style {style}")


@use_recording(create_style_job("ehabi"), setups=[BACKEND])
def test_unwind_style_selects_the_backend(recording):
    assert_complete(recording, [MIXED_CHAIN])


@use_recording(create_style_job("libdw"), setups=[BACKEND])
def test_unwind_style_deselects_the_backend(recording):
    chain_counts = count_chains(recording.output, leaf="spin")
    assert chain_counts
    assert not any(chain.endswith("_start") for chain in chain_counts)


@use_recording(append_perf_script(RELOAD), setups=SETUPS)
def test_library_at_reused_address_is_complete(recording):
    assert_complete(recording, RELOAD.chains)


@use_recording(append_perf_script(FORK), setups=[WALKER])
def test_forked_worker_is_complete_from_first_sample(recording):
    chain_counts = count_chains(recording.output, leaf="spin")
    assert chain_counts.total() >= 15
    assert all(chain.endswith(" main libc _start") for chain in chain_counts), chain_counts


def create_uprobe_job(name, command):
    return append_perf_script(Job(name, ADD_UPROBES + command, [UPROBE_PROGRAM]))


AT_UPROBE = "record -e probe_probed:inner ./probed"


@use_recording(create_uprobe_job("at_uprobe", AT_UPROBE), setups=[WALKER])
def test_sample_at_uprobe_is_complete(recording):
    assert_complete(recording, ["inner outer main libc _start"])


UNDER_URETPROBES = format_dense_record("./probed", 10007, "cycles:u -e 'probe_probed:*'")


@use_recording(create_uprobe_job("under_uretprobes", UNDER_URETPROBES), setups=[WALKER])
def test_samples_under_uretprobes_are_complete(recording):
    assert_complete(recording, ["spin inner outer main libc _start"])


# Older perfs lack --sequential, which is their default, and run only the subtests that are named.
SELF_TESTS = IN_GUEST.command.replace("--sequential", shlex.join(UNIT_TESTS))


@use_recording(replace(IN_GUEST, command=SELF_TESTS), setups=[WALKER])
def test_perf_self_tests_pass(recording):
    assert parse_test_results(recording.output) == {**UNIT_TESTS, EHABI: "Ok", KERNEL: "Ok"}
