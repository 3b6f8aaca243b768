# SPDX-License-Identifier: GPL-2.0
"""The cost of a sample in the default guest kernel, whose clock counts instructions."""

import re

import pytest

from project import build_target
from stress.stress_guest import build_program, run_in_guest

pytestmark = pytest.mark.extended

MAX_SAMPLE_COST = 25_000

BOARD_SPEED = ("--shift", "2")
DEFAULT_RATE = 4000
MIN_RATE_LIMIT = 8000
COMMANDS = {
    "interpreter": "python3 -c 'sum(i * i for i in range(100000))'",
    "short-lived": "sh -c 'for i in $(seq 100); do /bin/true; done'",
}


def test_worst_case_sample_cost_is_bounded(tmp_path):
    build_program("worst_case_cost", tmp_path)
    kernel = build_target("kernel")
    output = run_in_guest(kernel, tmp_path, "./worst_case_cost 20", "--timeout", "3600")
    costs = re.findall(r"^(\d+) instructions, (.*)", output, re.MULTILINE)
    costs = sorted(((int(cost), case) for cost, case in costs), reverse=True)
    print(*costs[:20], *re.findall(r"^deep chain.*", output, re.MULTILINE), sep="\n")
    max_cost, case = costs[0]
    # The lower bound shows that the measurement includes the unwind.
    assert MAX_SAMPLE_COST // 4 < max_cost <= MAX_SAMPLE_COST, case


def assert_default_rate_is_sustained(command, shared_directory):
    """The kernel lowers the maximum rate if samples average over 2,500 ns, as with stock -g."""
    script = (
        f"perf record -q -g -F {DEFAULT_RATE} -o /tmp/perf.data {command}"
        " && perf report --stats -i /tmp/perf.data"
        " && cat /proc/sys/kernel/perf_event_max_sample_rate"
    )
    output = run_in_guest(build_target("kernel"), shared_directory, script, *BOARD_SPEED)
    statistics = re.findall(r"(\w+) events: +(\d+)", output)
    record_counts = {record_type: int(count) for record_type, count in statistics}
    max_rate = int(output.split()[-1])
    print(f"perf_event_max_sample_rate is {max_rate} after {record_counts['SAMPLE']} samples")
    # The kernel averages over 128 samples.
    assert record_counts["SAMPLE"] > 256
    assert "THROTTLE" not in record_counts
    assert max_rate >= MIN_RATE_LIMIT


@pytest.mark.parametrize("workload", COMMANDS)
def test_uncached_code_sustains_the_default_sample_rate(workload, tmp_path):
    assert_default_rate_is_sustained(COMMANDS[workload], tmp_path)


def test_repeated_invalidation_sustains_the_default_sample_rate(tmp_path):
    build_program("cache_invalidation_loop", tmp_path)
    assert_default_rate_is_sustained("./cache_invalidation_loop", tmp_path)
