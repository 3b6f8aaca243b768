# SPDX-License-Identifier: GPL-2.0
"""Call chains are complete for events other than perf's default, in new processes too."""

import pytest

from checks import assert_no_incorrect_frame, format_top_chains, select_incomplete_samples
from fixtures import use_recording
from jobs import NR_EXIT_GROUP
from programs import Program
from recorder import BOARD_WALKER, Job
from samples import SCRIPT_OPTIONS, parse_samples
from scenarios import GCC_THUMB

pytestmark = pytest.mark.extended

WORKERS = Program("workers", f"{GCC_THUMB} -DNR_WORKERS=1000 -DWORK=getppid", ["fork.c"])
# Each of these takes about ten seconds of CPU time.
PIPELINE = "for i in $(seq 240); do ls /usr/bin | sort -r | wc -l; done"
PYTHON = "python3 text_processing.py 12"


def assert_99_percent_complete(oracle, samples):
    # Late in exit() and in execve(), a task has no user stack.
    samples = [sample for sample in samples if sample.frames]
    incomplete = select_incomplete_samples(oracle, samples)
    print(f"{len(incomplete)} of {len(samples)} are incomplete")
    assert len(samples) > 500
    assert len(incomplete) <= 0.01 * len(samples), format_top_chains(oracle, incomplete)
    assert_no_incorrect_frame(oracle, samples)


@use_recording(
    Job("pipeline_switches", f"record -e sched:sched_switch sh -c '{PIPELINE}'"),
    Job(
        "worker_syscalls",
        f"record -e raw_syscalls:sys_enter --filter 'id != {NR_EXIT_GROUP}' ./workers",
        [WORKERS],
    ),
    Job("per_thread", f"record --per-thread {PYTHON}", files=["text_processing.py"]),
    setups=[BOARD_WALKER],
)
def test_chains_are_complete(recording):
    assert_99_percent_complete(recording.oracle, recording.samples)


@use_recording(
    Job("group", f"record -e '{{cycles,instructions}}:Su' {PYTHON}", files=["text_processing.py"]),
    setups=[BOARD_WALKER],
)
def test_chains_with_counter_values_are_complete(recording):
    samples = parse_samples(recording.run_perf("script", *SCRIPT_OPTIONS))
    assert_99_percent_complete(recording.create_oracle(samples), samples)


@use_recording(
    Job(
        "unbuffered",
        "record -a --no-buffering python3 -c pass\n"
        'perf script -i "$job.data" -F time 2>&1 >/dev/null',
    ),
    setups=[BOARD_WALKER],
)
def test_pending_samples_reach_an_unbuffered_reader_in_order(recording):
    assert len(recording.samples) > 200
    assert "out of order" not in recording.output
