# SPDX-License-Identifier: GPL-2.0
"""Call chains stay correct across fork() and exec(), and when a process's code changes."""

from collections import defaultdict
from itertools import takewhile

from checks import assert_chains, assert_no_incorrect_frame, assert_recording_chains
from fixtures import use_recording
from jobs import (
    ALIASED_CODE,
    DISABLE_ASLR,
    FORK,
    GENERATED_CODE,
    MIXED_CHAIN,
    MIXED_PROGRAM,
    RELOAD,
    WORKER_CHAIN,
)
from programs import Program
from recorder import ALL_SETUPS, LIVE, WALKER, Job, format_dense_record
from scenarios import GCC_THUMB, MAIN_CHAIN


@use_recording(FORK, setups=ALL_SETUPS)
def test_unwinds_inherited_frames_in_forked_workers(recording):
    oracle = recording.oracle
    workers = defaultdict(list)
    for sample in recording.samples:
        if sample.pid != recording.samples[0].pid and oracle.get_label(sample.frames[0]) == "spin":
            workers[sample.pid].append(sample)
    assert len(workers) == 3
    assert_no_incorrect_frame(oracle, recording.samples)

    for samples in workers.values():
        # A stack dump ends at the first page that the child has not touched.
        for sample in samples:
            chain = oracle.get_labels(sample.frames)
            assert chain == WORKER_CHAIN.split()[: len(chain)]
            assert len(chain) > 1
        if recording.setup == WALKER:
            assert_chains(oracle, samples, [WORKER_CHAIN])


@use_recording(RELOAD, setups=ALL_SETUPS)
def test_unwinds_a_different_library_at_the_same_address(recording):
    assert_recording_chains(recording, recording.job.chains)


@use_recording(GENERATED_CODE, setups=ALL_SETUPS)
def test_unwinds_rewritten_generated_code(recording):
    oracle = recording.oracle
    chains = GENERATED_CODE.chains if recording.setup == WALKER else ["spin"]
    assert_chains(oracle, recording.samples, chains)
    # The oracle cannot read generated code. Its blx is the third halfword.
    callers = [
        frame
        for sample in recording.samples
        for frame in sample.frames[1:]
        if oracle.get_label(frame) == "generated"
    ]
    assert all(frame.address % 4096 == 5 for frame in callers)


@use_recording(ALIASED_CODE, setups=[WALKER])
def test_unwinds_code_that_is_rewritten_through_another_mapping(recording):
    assert_chains(recording.oracle, recording.samples, ALIASED_CODE.chains)


# Without PIE, the two programs have different code at the same addresses.
GCC_NO_PIE = f"{GCC_THUMB} -fno-pie -no-pie"
EXEC = Job(
    "exec",
    format_dense_record("./before_exec ./after_exec", 10007),
    [
        Program("before_exec", GCC_NO_PIE, ["exec.c", "spin.c"]),
        Program(
            "after_exec",
            f"{GCC_NO_PIE} -DCALLEE=enter_assembly",
            ["chain_main.c", "assembly.S", "spin.c"],
        ),
    ],
)


@use_recording(EXEC, setups=ALL_SETUPS)
def test_chains_are_correct_across_vfork_and_exec(recording):
    chains = [
        f"spin spin_before_exec {MAIN_CHAIN}",
        f"spin no_save_directive cantunwind only_cfi enter_assembly {MAIN_CHAIN}",
        f"spin spin_after_wait {MAIN_CHAIN}",
    ]
    assert_recording_chains(recording, chains)


RECORD_EXEC_FAULTS = "record -m 64M -e page-faults -c 1 ./before_exec ./after_exec"


@use_recording(
    Job("exec_faults", RECORD_EXEC_FAULTS, EXEC.programs),
    Job("exec_faults_no_aslr", DISABLE_ASLR + RECORD_EXEC_FAULTS, EXEC.programs),
    setups=[WALKER, LIVE],
)
def test_samples_in_execve_omit_the_old_programs_pc(recording):
    """perf starts to count in execve(), which then faults while it loads the program."""
    loading = list(takewhile(lambda sample: sample.in_kernel, recording.samples))
    assert {sample.frames for sample in loading} == {()}


@use_recording(
    Job("no_aslr", DISABLE_ASLR + format_dense_record("./mixed", 1009), [MIXED_PROGRAM]),
    setups=ALL_SETUPS,
)
def test_unwinds_a_stack_at_the_top_of_the_address_space(recording):
    """The kernel truncates the stack dump to a length that need not be a multiple of 8."""
    assert_recording_chains(recording, [MIXED_CHAIN])
