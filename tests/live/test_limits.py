# SPDX-License-Identifier: GPL-2.0
"""Recording without privileges, disk space or CPU time, until Ctrl-C, and with sparse stacks."""

import pytest

from checks import assert_recording_chains
from fixtures import use_recording
from host_perf import count_chains, run_script
from jobs import KERNEL_ENTRY_PROGRAM, MIXED_CHAIN, MIXED_PROGRAM
from live_jobs import AT_1_KHZ, LOOP, LOOP_CHAIN, assert_loop_chains, count_records, read_messages
from programs import Program
from recorder import LIVE, Job
from scenarios import GCC_THUMB

UNPRIVILEGED = """
cp loop /job/bin/perf /tmp
[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]]
ulimit -l {lock_limit}
chroot --userspec=1:1 / /tmp/perf record -N {options} -o /tmp/$job.data /tmp/loop
perf script -f -i /tmp/$job.data -F ip,sym,dso --no-inline"""


def create_unprivileged_job(name, options, lock_limit=8192):
    return Job(name, UNPRIVILEGED.format(options=options, lock_limit=lock_limit), [LOOP])


@use_recording(
    create_unprivileged_job("user_default", "-g"),
    create_unprivileged_job("user_dwarf", "--call-graph dwarf -F 500"),
    create_unprivileged_job("user_event", "--call-graph ehabi -e cycles:u"),
    create_unprivileged_job("user_old_limit", "--call-graph ehabi", lock_limit=64),
    create_unprivileged_job("user_thread", "--call-graph ehabi --per-thread", lock_limit=64),
    setups=[LIVE],
)
def test_user_without_privileges_can_record(recording):
    assert_loop_chains(recording.output, min_count=25)
    assert "lost" not in read_messages(recording)


FULL_DISK = """
mkdir /tmp/$job; mount -t tmpfs -o size=256k tmpfs /tmp/$job
! perf record -N {options} -e cycles/period=20011/u -e syscalls:sys_enter_brk \\
    -o /tmp/$job/data ./loop || exit 1
cp /tmp/$job/data $job.data; umount /tmp/$job"""


@use_recording(
    Job("full_disk", FULL_DISK.format(options="--call-graph ehabi"), [LOOP]),
    Job("full_disk_dwarf", FULL_DISK.format(options="--call-graph dwarf,1024"), [LOOP]),
    setups=[LIVE],
)
def test_full_disk_leaves_a_readable_file(recording):
    assert "omits the end of the recording" in read_messages(recording)
    assert_loop_chains(run_script(recording).stdout)
    assert "brk: 0x" in run_script(recording, "--fields=trace:event,trace").stdout


INTERRUPT = f"record {AT_1_KHZ} bash -c './loop; kill -INT $PPID; sleep 9' || (($? > 128))"


@use_recording(Job("interrupted", INTERRUPT, [LOOP]), setups=[LIVE])
def test_interrupt_leaves_a_readable_file(recording):
    assert count_chains(run_script(recording).stdout)[LOOP_CHAIN] > 50


# Each sample takes 64 KB of the ring, so these make a 32-bit kernel's head wrap around.
WRAPPING_SAMPLE_COUNT = 70_000


@pytest.mark.extended
@use_recording(
    Job(
        "over_4_gib",
        f"record -r 1 -e syscalls:sys_enter_getppid ./kernel_entry {WRAPPING_SAMPLE_COUNT}",
        [KERNEL_ENTRY_PROGRAM],
    ),
    setups=[LIVE],
)
def test_recording_continues_after_4_gib_of_dumps(recording):
    text = run_script(recording, "--fields=trace,ip,sym,dso", "--no-inline").stdout
    assert count_chains(text) == {"libc make_system_calls main libc _start": WRAPPING_SAMPLE_COUNT}


SPARSE_FRAME = Program("sparse_frame", GCC_THUMB, ["sparse_frame.c", "spin.c"])


@use_recording(Job("sparse", f"record {AT_1_KHZ} ./sparse_frame", [SPARSE_FRAME]), setups=[LIVE])
def test_untouched_stack_pages_get_mapped(recording):
    chain_counts = count_chains(run_script(recording).stdout, "spin")
    assert set(chain_counts) == {"spin use_sparse_frame", "spin use_sparse_frame main libc _start"}
    assert chain_counts["spin use_sparse_frame"] < 0.25 * chain_counts.total()


@use_recording(
    Job("sparse_later", f"record {AT_1_KHZ} ./sparse_frame later", [SPARSE_FRAME]), setups=[LIVE]
)
def test_stack_pages_of_a_running_program_are_mapped_in_advance(recording):
    chain_counts = count_chains(run_script(recording).stdout, "spin use_sparse_frame")
    assert set(chain_counts) == {"spin use_sparse_frame main libc _start"}


# perf's main thread hardly runs, so the reader copies the dumps, even one that is being unwound.
STARVE_PERF = """renice -n 19 -p $BASHPID
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
record -e cycles/period=30011/u nice -n -39 bash -c 'for i in {1..30}; do ./mixed; done'"""


@use_recording(Job("starved", STARVE_PERF, [MIXED_PROGRAM]), setups=[LIVE])
def test_dumps_survive_a_backlog_of_several_rings(recording):
    assert count_records(recording, "SAMPLE") > 1000
    assert count_records(recording, "LOST") == 0
    assert_recording_chains(recording, [MIXED_CHAIN])
