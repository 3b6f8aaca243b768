# SPDX-License-Identifier: GPL-2.0
"""The faultable unwind completes a pending sample with its own callers, or leaves it unchanged.

tests/stress/guest/check_pending_samples.c has the cases in which the task or the event waits too.
"""

import re
from collections import defaultdict

from checks import (
    assert_all_complete,
    assert_no_incorrect_frame,
    select_incomplete_samples,
)
from fixtures import use_recording
from programs import Program
from recorder import WALKER, Job
from scenarios import GCC_THUMB

PROGRAM = Program(
    "unmapped",
    f"{GCC_THUMB} -Wl,-z,now",
    ["unmapped.c"],
    callbacks="on_signal unmap_and_raise unmap_and_exit unmap_and_exec",
)
pytestmark = use_recording(
    Job("unmapped", "record -r 1 -m 64M -e cycles -c 200003 ./unmapped", [PROGRAM]), setups=[WALKER]
)


def test_pending_sample_is_not_extended_after_signal(recording):
    oracle = recording.oracle
    assert_no_incorrect_frame(oracle, recording.samples)

    def select_samples_under(function, samples):
        return [sample for sample in samples if function in oracle.get_labels(sample.frames)]

    signaling = select_samples_under("unmap_and_raise", recording.samples)
    truncated_count = len(select_incomplete_samples(oracle, signaling))
    assert truncated_count > 20, f"only {truncated_count} samples were pending at signal delivery"

    # No signal arrives in this system call, and its caller's page is unmapped when it returns.
    unmapping = select_samples_under("unmap_caller", signaling)
    assert len(unmapping) > 100
    assert_all_complete(oracle, unmapping)


def test_pending_sample_is_written_before_its_task_execs_or_exits(recording):
    dump = recording.run_perf("report", "--dump-raw-trace")
    pattern = r"^\d+ (0x\w+)\S* \[\w+\]: PERF_RECORD_(SAMPLE|EXIT|COMM exec)\D*?(?:\(IP.*?\))?"
    records = re.findall(pattern + r"(?:: \w+:|: |\()(\d+)", dump, re.MULTILINE)
    assert sum(record_type == "EXIT" for _, record_type, _ in records) > 200

    # The dump is sorted by time, and gives each record's file offset.
    last_sample_offsets = defaultdict(int)
    for offset, record_type, pid in records:
        if record_type == "SAMPLE":
            last_sample_offsets[pid] = max(last_sample_offsets[pid], int(offset, 16))
        else:
            message = f"a sample of pid {pid} follows its {record_type} record at {offset}"
            assert last_sample_offsets[pid] < int(offset, 16), message
    assert len(last_sample_offsets) > 100
