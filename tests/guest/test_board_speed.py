# SPDX-License-Identifier: GPL-2.0
"""On a slow board with the default settings, call chains do not change a profile.

The guest's clock counts instructions, so these results do not depend on the host's speed.
"""

import re

import pytest

from fixtures import use_recording
from programs import Program
from recorder import BOARD_WALKER, Job
from scenarios import GCC_THUMB

pytestmark = pytest.mark.extended

STAGES = Program("stages", GCC_THUMB, ["stages.c"])
DEEP_AND_SHALLOW = Program("deep_and_shallow", GCC_THUMB, ["deep_and_shallow.c"])
SHORT_COMMANDS = "for i in 1 2 3 4 5 6 7 8 9 10; do ls / >/dev/null; done"


def create_job(name, command, program):
    """Record `command` without and with call chains, and report each function's samples."""
    report = "perf report --stdio -q --no-children -g none --sort symbol --fields sample,symbol"
    script = f"""
        perf record -o /tmp/flat.data sh -c '{command}'
        record sh -c '{command}'
        {report} -i /tmp/flat.data >"$job.flat"
        {report} -i "$job.data" >"$job.chains"
        cat /proc/sys/kernel/perf_event_max_sample_rate
    """
    return Job(name, script, [program])


def read_percentages(path):
    rows = re.findall(r"^ *(\d+) +\[\.\] (stage\d|\w+_loop)\b", path.read_text(), re.MULTILINE)
    total = sum(int(count) for count, _ in rows)
    assert total > 2000
    return {name: 100 * int(count) / total for count, name in rows}


@use_recording(
    create_job("deep_stages", "./stages 100", STAGES),
    create_job("stages_after_commands", f"{SHORT_COMMANDS}; ./stages 1", STAGES),
    create_job("deep_and_shallow", "./deep_and_shallow", DEEP_AND_SHALLOW),
    setups=[BOARD_WALKER],
)
def test_profile_matches_a_flat_profile(recording):
    assert int(recording.output) >= 8000
    assert "THROTTLE" not in recording.run_perf("report", "--stats")
    flat, chains = (read_percentages(recording.get_path(name)) for name in ("flat", "chains"))
    print(flat, chains, recording.output, sep="\n")
    assert len(flat) > 1
    assert chains == pytest.approx(flat, abs=2)
