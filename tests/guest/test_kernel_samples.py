# SPDX-License-Identifier: GPL-2.0
"""A sample that is taken in the kernel has the complete user call chain too."""

from checks import (
    assert_no_incorrect_frame,
    assert_recording_chains,
    select_samples_by_leaf,
    select_samples_within,
)
from fixtures import use_recording
from jobs import (
    NR_EXIT_GROUP,
    PAGE_FAULT_CHAIN,
    SLEEP_CHAIN,
    SYSTEM_CALL_CHAIN,
    create_kernel_scenario,
)
from programs import Program
from recorder import ALL_SETUPS
from scenarios import GCC_THUMB, Scenario


@use_recording(
    create_kernel_scenario(
        "kernel_cycles", [SYSTEM_CALL_CHAIN, PAGE_FAULT_CHAIN], "-e cycles:k ./kernel_entry 300000"
    ),
    create_kernel_scenario(
        "page_faults", [PAGE_FAULT_CHAIN], "-e page-faults -c 1 ./kernel_entry 1"
    ),
    create_kernel_scenario(
        "context_switches", [SLEEP_CHAIN], "-e context-switches -c 1 ./kernel_entry 1"
    ),
    create_kernel_scenario(
        "syscall_tracepoint",
        [SYSTEM_CALL_CHAIN, SLEEP_CHAIN],
        "-e raw_syscalls:sys_enter ./kernel_entry 99",
    ),
    create_kernel_scenario(
        "switch_tracepoint", [SLEEP_CHAIN], "-e sched:sched_switch ./kernel_entry 1"
    ),
    setups=ALL_SETUPS,
)
def test_kernel_sample_has_the_user_chain(recording):
    chains = recording.job.chains
    samples = select_samples_within(recording, *(chain.split()[1] for chain in chains))
    assert len(samples) >= 25
    assert all(sample.frames for sample in samples)
    # A sample of a context switch can time out before its task completes it.
    assert_recording_chains(recording, chains, samples, cold_cache="switch" in recording.job.name)


# Few samples fall between the trap and the correction of its pc.
RECORD_KERNEL_DENSELY = "record -r 1 -m 64M -e cycles:k -c 50021"


def create_lazy_vfp_scenario(mode):
    program = Program(
        f"vfp_{mode}", f"{GCC_THUMB} -DFUNCTION={mode}_function", ["lazy_vfp.S"]
    )
    return Scenario(program.name, f"{RECORD_KERNEL_DENSELY} ./{program.name}", [program])


@use_recording(create_lazy_vfp_scenario("arm"), create_lazy_vfp_scenario("thumb"))
def test_pc_after_a_vfp_trap_gives_no_incorrect_caller(recording):
    samples = select_samples_by_leaf(recording, "use_vfp")
    assert len({sample.frames[0] for sample in samples}) > 1, "no sample's pc is after the vpush"
    chains = [recording.oracle.get_labels(sample.frames[:3]) for sample in samples]
    assert ["use_vfp", "call_vfp_user", "main"] in chains
    assert_no_incorrect_frame(recording.oracle, recording.samples)


@use_recording(
    create_kernel_scenario(
        "exit",
        ["libc libc"],
        f"-e raw_syscalls:sys_enter --filter id=={NR_EXIT_GROUP} ./kernel_entry 1",
    )
)
def test_chain_at_exit_group_is_correct(recording):
    """_exit() has no regular stack frame."""
    assert_recording_chains(recording, recording.job.chains)


# A kernel thread has no command line.
EVERY_SWITCH = """-a -e sched:sched_switch ./kernel_entry 1
for task in /proc/[0-9]*; do grep -q . $task/cmdline || echo ${task#/proc/}; done"""


@use_recording(create_kernel_scenario("every_switch", [], EVERY_SWITCH))
def test_tasks_without_an_mm_have_no_user_chain(recording):
    """Kernel threads use the previous process's page tables, and an exited process has none."""
    kernel_threads = set(map(int, recording.output.split()))
    for pids in kernel_threads, {0}:
        assert {sample.frames for sample in recording.samples if sample.pid in pids} == {()}

    pid = select_samples_within(recording, "switch_contexts")[0].pid
    switches = [sample for sample in recording.samples if sample.pid == pid]
    assert switches[-1].frames == ()
