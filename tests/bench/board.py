# SPDX-License-Identifier: GPL-2.0
"""Measures how `perf record` disturbs a program at board speed, with every default."""

import shlex
import tempfile
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from counting import PERF_STAT, print_table, read_instruction_counts
from jobs import CALLER_LIBRARIES, CALLER_UNITS
from programs import GCC, Program
from recorder import BOARD_WALKER, RESET_LIMITS, Job, Recording, record_jobs
from scenarios import GCC_THUMB

# The larger root has php and GStreamer.
WALKER = replace(BOARD_WALKER, root="bench-root")
STOCK = replace(WALKER, name="board-stock", kernel="kernel-stock")

# The walker's kernel omits the last.
CALL_GRAPH_OPTIONS = ("", "-g", "--call-graph dwarf")
LATENCY = Program("wakeup_latency", f"{GCC} -O2", ["wakeup_latency.c"])

# The first run fills the page cache. Each recording starts with no cached rules. The guest's clock
# runs fast while it waits for the host, so CPU time stands for run time. Recording an empty
# command gives perf's fixed cost, and a flat recording lowers the kernel's average sample cost.
SCRIPT = """
echo {command} >/tmp/command
echo './wakeup_latency & bash /tmp/command; kill $!; wait' >/tmp/with_latency
bash /tmp/with_latency >/dev/null
has_walker=$(grep -m1 arm_user_unwind /proc/kallsyms || true)
record="perf record -q --no-buildid -o /tmp/data"
for option in {options}; do
    [[ ! $has_walker || $option != *dwarf ]] || continue
    rm -f /tmp/data; {perf_stat} $record $option bash /dev/null
    rm /tmp/data; $record bash -c 'for i in {{1..2000}}; do :; done'
    {reset_limits}
    rm /tmp/data; {perf_stat} $record $option bash /tmp/command
    limit=$(</proc/sys/kernel/perf_event_max_sample_rate)
    throttles=$(perf report --stats -i /tmp/data | awk '$1 == "THROTTLE" {{ print $3; exit }}')
    latency=0
    if [[ $has_walker ]]; then
        rm /tmp/data; latency=$($record $option bash /tmp/with_latency)
    fi
    echo "${{throttles:-0}} $limit $latency"
done
"""


@dataclass(frozen=True)
class Run:
    cpu_time: float
    throttle_count: int
    rate_limit: int
    max_latency_ns: int


def make_job(name: str, command: str, programs=()) -> Job:
    script = SCRIPT.format(
        command=shlex.quote(f"{{ {command}; }} >/dev/null 2>&1"),
        options=" ".join(map(shlex.quote, CALL_GRAPH_OPTIONS)),
        perf_stat=PERF_STAT,
        reset_limits=RESET_LIMITS,
    )
    return Job(name, script, [*programs, LATENCY])


def make_program_job(name: str, flags: str, sources, libraries=()) -> Job:
    program = Program(name, f"{GCC_THUMB} {flags}", sources)
    return make_job(name, f"./{name}", [program, *libraries])


JOBS = {
    "python3, starting": make_job("python3", "python3 -c 'import argparse, json, logging, re'"),
    "php, starting": make_job("php", "php8.2 -n -r 'echo json_encode(range(1, 1000));'"),
    "GStreamer, starting": make_job(
        "gstreamer", "gst-launch-1.0 fakesrc num-buffers=100 ! queue ! fakesink"
    ),
    "a shell loop": make_job("shell", "for i in {1..50}; do /bin/ls /; done"),
    "100-deep stacks": make_program_job(
        "deep", "-DDEPTH=100 -DNR_ITERATIONS=100000000", ["recursion.c"]
    ),
    "a dlopen loop": make_program_job(
        "dlopen", "-DNR_ROUNDS=100", ["reload_library.c", "spin.c"], CALLER_LIBRARIES
    ),
    "a JIT": make_program_job(
        "jit", "-DNR_ROUNDS=300", ["jit.c", "spin.c", *CALLER_UNITS.values()]
    ),
    "500 processes": make_job(
        "processes", "for i in {1..500}; do /bin/sleep 99 & done; kill $(jobs -p); wait"
    ),
}


def read_runs(recording: Recording) -> dict[str, Run]:
    times = read_instruction_counts(recording)
    rows = zip(times[::2], times[1::2], recording.output.splitlines(), strict=True)
    runs = (Run(total - fixed, *map(int, line.split())) for fixed, total, line in rows)
    return dict(zip(CALL_GRAPH_OPTIONS, runs, strict=False))


def format_slowdown(runs: dict[str, Run], option: str) -> str:
    return f"{runs[option].cpu_time / runs[''].cpu_time - 1:+.1%}"


def format_row(walker: dict[str, Run], stock: dict[str, Run]) -> list[str]:
    return [
        format_slowdown(walker, "-g"),
        format_slowdown(stock, "-g"),
        format_slowdown(stock, "--call-graph dwarf"),
        f"{walker['-g'].throttle_count:,}",
        f"{walker['-g'].rate_limit:,} ({stock['-g'].rate_limit:,})",
        f"{walker['-g'].max_latency_ns // 1000:,} ({walker[''].max_latency_ns // 1000:,})",
    ]


def main() -> None:
    setups = (WALKER, STOCK)
    with tempfile.TemporaryDirectory() as directory:
        recordings = record_jobs(product(JOBS.values(), setups), Path(directory))
        rows = [
            [name, *format_row(*(read_runs(recordings[job, setup]) for setup in setups))]
            for name, job in JOBS.items()
        ]
    heading = ["program", "walker", "stock `-g`", "stack dump", "throttle records"]
    print_table([*heading, "rate limit (stock `-g`)", "latency in µs (flat)"], rows)


if __name__ == "__main__":
    main()
