# SPDX-License-Identifier: GPL-2.0
"""Each sample is unwound with the file that its process had mapped at that time."""

import re
from collections import Counter

import pytest

from fixtures import use_recording
from host_perf import count_chains, run_script
from jobs import CALLER_LIBRARIES
from live_jobs import AT_1_KHZ, TWINS, TWO_CPUS, count_records
from programs import Program
from recorder import LIVE, Job
from scenarios import GCC_THUMB

# In this root, /work/arm_twin is a different program than in perf's.
CREATE_ROOT = """
root=/tmp/$job
mkdir -p $root/{work,lib}
cp -L /lib/ld-linux-armhf.so.3 $root/lib
cp --parents -L /lib/arm-linux-gnueabihf/libc.so.6 $root
cp thumb_twin $root/work/arm_twin
"""
RUN_IN_CONTAINER = (
    'unshare -m sh -c "mount --bind $root/work /work && cd /work && ./arm_twin; true"'
)


def count_chain_lengths(recording):
    """Count the samples that are in the twins' loop, by the number of frames."""
    samples = [sample for sample in recording.samples if "twin" in sample.frames[0].file]
    return Counter(len(sample.frames) for sample in samples)


THUMB_TWIN_LENGTH, ARM_TWIN_LENGTH = 7, 6


@use_recording(
    Job("chroot", f"{CREATE_ROOT}record {AT_1_KHZ} chroot $root /work/arm_twin", TWINS),
    Job("container", f"{CREATE_ROOT}record {AT_1_KHZ} {RUN_IN_CONTAINER}", TWINS),
    Job(
        "deleted",
        f"cp thumb_twin /tmp/twin; record {AT_1_KHZ} bash -c "
        "'exec 3</tmp/twin; rm /tmp/twin; /proc/self/fd/3'",
        TWINS,
    ),
    setups=[LIVE],
)
def test_file_outside_perfs_root_is_found(recording):
    lengths = count_chain_lengths(recording)
    assert set(lengths) == {THUMB_TWIN_LENGTH} and lengths[THUMB_TWIN_LENGTH] > 50


@use_recording(
    Job(
        "overwritten",
        f"record {AT_1_KHZ} bash -c "
        "'for name in thumb arm; do cat ${name}_twin >/tmp/same_twin; chmod +x /tmp/same_twin\n"
        "/tmp/same_twin; sleep 0.2; done'",
        TWINS,
    ),
    setups=[LIVE],
)
def test_file_that_is_overwritten_in_place_is_read_again(recording):
    lengths = count_chain_lengths(recording)
    assert set(lengths) == {THUMB_TWIN_LENGTH, ARM_TWIN_LENGTH}
    assert min(lengths.values()) > 50


# While perf is stopped, the first program fills the ring, and the exec of the second is lost.
STOP_PERF = """
kill -STOP $PPID
./thumb_twin
for i in {1..40}; do /bin/true; done
(sleep 0.05; kill -CONT $PPID) &
exec ./arm_twin"""


def assert_last_process_is_arm_twin(recording):
    """The file may lack its mmap records too, so only the addresses identify the program."""
    last_pid = recording.samples[-1].pid
    lengths = [len(sample.frames) for sample in recording.samples if sample.pid == last_pid]
    assert lengths[-100:].count(ARM_TWIN_LENGTH) >= 95, lengths


@use_recording(
    Job("lost_records", f"record {AT_1_KHZ} -m 16 bash -c '{STOP_PERF}'", TWINS), setups=[LIVE]
)
def test_mappings_are_recovered_after_lost_records(recording):
    assert count_records(recording, "LOST") > 0
    assert_last_process_is_arm_twin(recording)


# The exec of the second program takes place while the events are disabled.
TOGGLE_EVENTS = f"""mkfifo /tmp/control /tmp/ack; exec 8<>/tmp/control 9<>/tmp/ack
record {AT_1_KHZ} --delay=-1 --control fd:8,9 bash -c '
send_command() {{ echo $1 >&8; read -u 9; }}
send_command enable; ./thumb_twin; send_command disable
(sleep 0.05; send_command enable) &
exec ./arm_twin'"""


@use_recording(Job("control", TOGGLE_EVENTS, TWINS), setups=[LIVE])
def test_mappings_are_current_after_events_are_enabled_again(recording):
    assert count_chain_lengths(recording)[THUMB_TWIN_LENGTH] > 50
    assert_last_process_is_arm_twin(recording)


def create_reload_job(name, command):
    """Another thread maps two libraries with different frames at one address, in turn."""
    compiler = f"{GCC_THUMB} -DLOAD_IN_THREAD -DNR_ROUNDS=100"
    program = Program("thread_reload", compiler, ["reload_library.c", "spin.c"])
    return Job(name, command, [program, *CALLER_LIBRARIES])


RELOAD_OPTIONS = "-e cycles/period=200003/u"
ATTACH_TO_THREAD = f"""bash -c 'until [[ -s $0.data ]]; do sleep 0.05; done; sleep 0.2
exec ./thread_reload' $job &
record {RELOAD_OPTIONS} -t $!"""


@use_recording(
    create_reload_job("reload_per_thread", f"record {RELOAD_OPTIONS} --per-thread ./thread_reload"),
    create_reload_job("reload_no_inherit", f"record {RELOAD_OPTIONS} --no-inherit ./thread_reload"),
    create_reload_job("reload_attached", ATTACH_TO_THREAD),
    setups=[LIVE],
)
def test_mappings_of_an_unsampled_thread_are_followed(recording):
    # The file has no mmap records of that thread, so the libraries have no symbols.
    chain_counts = count_chains(run_script(recording).stdout, "spin")
    assert set(chain_counts) == {"spin [unknown] run_library main libc _start"}
    assert chain_counts.total() > 100


TRACE_SECOND_CPU = """perf trace --no-syscalls -C 1 -e cpu-clock/period=500009/u \\
    --call-graph ehabi taskset 2 ./thread_reload 2>&1"""


@pytest.mark.extended
@use_recording(create_reload_job("reload_other_cpu", TRACE_SECOND_CPU), setups=[TWO_CPUS])
def test_mappings_of_an_unsampled_cpu_are_followed(recording):
    samples = recording.output.split("cpu-clock")[1:]
    chains = [re.findall(r"(\w+) \(/work/thread_reload\)", sample) for sample in samples]
    chain_counts = Counter(" ".join(chain) for chain in chains if chain[:1] == ["spin"])
    assert set(chain_counts) == {"spin run_library main _start"}
    assert chain_counts.total() > 20
