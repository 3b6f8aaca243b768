# SPDX-License-Identifier: GPL-2.0
"""Measures what a call graph adds to each sample of `perf record`, in guest instructions."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

from commands import PERL, PYTHON, SHELL_LOOP, SQLITE
from counting import PERF_STAT, print_table, read_instruction_counts
from programs import GCC, Program
from recorder import STOCK, WALKER, Job, Recording, record_jobs
from samples import Sample

PERIOD = 250007

# The larger root has clang.
BENCH_WALKER = replace(WALKER, root="bench-root")


def make_job(name: str, command: str, programs=(), files=(), options: str = "") -> Job:
    """Record `command` once to fill the page cache, then with each of CALL_GRAPH_OPTIONS."""
    perf = f"{PERF_STAT} perf record -q --no-buildid -m 64M -e cycles -c {PERIOD} -o /tmp/data"
    lines = [
        "echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent",
        f"echo '{command}' >/tmp/command",
        f"{perf.removeprefix(PERF_STAT)} bash /tmp/command",
        *(
            f"rm /tmp/data; {perf} {options} {call_graph} bash /tmp/command"
            for call_graph in CALL_GRAPH_OPTIONS
        ),
        'mv /tmp/data "$job.data"',
    ]
    return Job(name, "\n".join(lines), programs, files)


CALL_GRAPH_OPTIONS = ("", "--call-graph dwarf", "-g")
APCS = "-marm -mapcs-frame -fno-omit-frame-pointer"


def make_recursion_job(name: str, flags: str, depth: int) -> Job:
    program = Program(name, f"{GCC} -O2 {flags} -DDEPTH={depth}", ["recursion.c"])
    return make_job(name, f"./{name}", [program])


_CLANG = "clang-14 -O2 -S map_insert.cpp -o /dev/null"

JOBS = {
    "APCS frames, shallow": make_recursion_job("apcs_shallow", APCS, 5),
    "APCS frames, deep": make_recursion_job("apcs_deep", APCS, 100),
    "Thumb, shallow": make_recursion_job("thumb_shallow", "-mthumb", 5),
    "Thumb, deep": make_recursion_job("thumb_deep", "-mthumb", 100),
    "xz": make_job("xz", "head -c 1200000 /usr/bin/python3 | xz >/dev/null"),
    "sqlite3": make_job("sqlite3", SQLITE.text, files=SQLITE.files),
    "python3": make_job("python3", PYTHON.text, files=PYTHON.files),
    "perl, holdout": make_job("perl", PERL.text, files=PERL.files),
    "zstd, holdout": make_job("zstd", "zstd -15 </usr/bin/python3 >/dev/null"),
    "clang": make_job("clang", _CLANG, files=["map_insert.cpp"]),
    "200 short processes, `-a`": make_job("short", SHELL_LOOP.text, options="-a"),
}
# Only these have stacks that the stock kernel can unwind.
STOCK_JOBS = [job for name, job in JOBS.items() if name.startswith("APCS")]


def get_non_idle_samples(recording: Recording) -> list[Sample]:
    """With -a, the idle task gets samples for as long as the host takes to read a file."""
    return [sample for sample in recording.samples if sample.pid]


def format_overhead(recording: Recording, call_graph: str) -> str:
    counts = dict(zip(CALL_GRAPH_OPTIONS, read_instruction_counts(recording), strict=True))
    overhead = (counts[call_graph] - counts[""]) / len(get_non_idle_samples(recording))
    return f"{round(overhead, -1):,.0f}"


def main() -> None:
    requests = [(job, BENCH_WALKER) for job in JOBS.values()] + [(job, STOCK) for job in STOCK_JOBS]
    with tempfile.TemporaryDirectory() as directory:
        recordings = record_jobs(requests, Path(directory))
        rows = []
        for name, job in JOBS.items():
            walker, stock = recordings[job, BENCH_WALKER], recordings.get((job, STOCK))
            frames = mean(len(sample.frames) for sample in get_non_idle_samples(walker))
            rows.append([
                name,
                f"{len(get_non_idle_samples(walker)):,}",
                f"{frames:.0f}",
                format_overhead(walker, "-g"),
                format_overhead(stock, "-g") if stock else "",
                format_overhead(walker, "--call-graph dwarf"),
            ])
    heading = ["program", "samples", "frames", "walker", "stock `-g`", "stack dump"]
    print_table(heading, rows)


if __name__ == "__main__":
    main()
