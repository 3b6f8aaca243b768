# SPDX-License-Identifier: GPL-2.0
"""The programs and assertions that the tests of unwinding while recording share."""

import re
from dataclasses import replace

from host_perf import count_chains, parse_causes, run_script
from programs import Program
from recorder import LIVE, Job
from scenarios import GCC_THUMB


def _create_loop(name, iteration_count, depth=3, options=""):
    compiler = f"{GCC_THUMB} -DDEPTH={depth} -DNR_ITERATIONS={iteration_count} {options}"
    # GCC gives the recursive function a local alias, whose name perf would prefer.
    return Program(name, compiler, ["recursion.c"], link="-Wl,--discard-all")


# About 0.1 and 5 seconds at one instruction per nanosecond
LOOP = _create_loop("loop", 40_000_000)
LONG_LOOP = _create_loop("long_loop", 2_000_000_000)
LOOP_CHAIN = "recurse recurse recurse main libc _start"

# Without PIE or build ids, only their inodes tell these two programs apart.
TWINS = [
    _create_loop(name, 60_000_000, depth, f"-fno-pie -no-pie -Wl,--build-id=none {options}")
    for name, depth, options in (("thumb_twin", 3, ""), ("arm_twin", 2, "-marm -O0"))
]

TWO_CPUS = replace(LIVE, name="live-smp", cpu_count=2)
AT_1_KHZ = "-e cycles/period=1000003/u"
START_LONG_LOOP = "./long_loop & trap 'kill $!' EXIT; sleep 0.1\n"


def create_loop_job(name, command):
    return Job(name, command, [LOOP, LONG_LOOP])


def read_messages(recording):
    """Return the job's stderr. Raise if the job failed."""
    _ = recording.output
    return recording.get_path("err").read_text()


def assert_loop_chains(text, min_count=50):
    """Every sample of the loop in `text`, the output of perf script, has the complete chain."""
    chain_counts = count_chains(text, "recurse")
    assert set(chain_counts) == {LOOP_CHAIN}, chain_counts
    assert chain_counts[LOOP_CHAIN] >= min_count


def assert_loop_recording(recording):
    assert_loop_chains(run_script(recording).stdout)
    assert parse_causes(read_messages(recording)) == {}


def count_records(recording, record_type):
    text = recording.run_perf("report", "--stats")
    match = re.search(rf"^ *{record_type} events: +(\d+)", text, re.MULTILINE)
    return int(match[1]) if match else 0
