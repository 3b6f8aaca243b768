# SPDX-License-Identifier: GPL-2.0
"""perf top and perf trace show complete chains with -g, whichever unwinder that selects."""

import re

import pytest

from fixtures import use_recording
from live_jobs import START_LONG_LOOP, create_loop_job
from programs import GCC, Program
from recorder import LIVE, Job

CALLER = Program("getppid_caller", f"{GCC} -O2", ["../perf/mixed_workload.c", "spin.c"])


def create_top_job(name, call_graph):
    return create_loop_job(
        name,
        f"""{START_LONG_LOOP}pid=$!
{{ for i in {{1..16}}; do grep -q ' long_loop ' $job.out || sleep 0.5; done; echo q; }} |
timeout 9 stdbuf -oL perf top --stdio -e cycles:u -p $pid --proc-map-timeout 100000 -d 1 \\
    --no-children {call_graph}""",
    )


@pytest.mark.extended
@use_recording(
    create_top_job("top_default", "-g --call-graph folded,0,caller"),
    create_top_job("top_ehabi", "--call-graph ehabi,8192,folded,0,caller"),
    setups=[LIVE],
)
def test_top_shows_complete_chains(recording):
    [chain] = set(re.findall(r"\S+;recurse\b(?!;)", recording.output))
    assert re.fullmatch(r"_start;.*;main;recurse;recurse;recurse", chain)


def create_trace_job(name, call_graph):
    return Job(name, f"perf trace {call_graph} -e getppid ./getppid_caller 3 2>&1", [CALLER])


@use_recording(
    create_trace_job("trace_default", "-g"),
    create_trace_job("trace_ehabi", "--call-graph ehabi"),
    setups=[LIVE],
)
def test_trace_shows_complete_chains(recording):
    calls = recording.output.split(" getppid(")[1:]
    functions = [re.findall(r"(\w+) \(/work/getppid_caller\)", call) for call in calls]
    assert functions == [["call_getppid", "main", "_start"]] * 3
