# SPDX-License-Identifier: GPL-2.0
"""Measures the cost of perf's tools on a recording of stack dumps, with each unwinder."""

import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from counting import print_table, read_instruction_counts
from project import SCRIPTS, build_target, get_perf_environment, run
from reading_jobs import (
    CASES,
    GROWTH_JOB,
    INJECT,
    READER,
    RECORDER,
    SCRIPT,
    STARTUP_JOB,
    TOOLS,
    TOP_JOBS,
    UNWIND_STYLES,
)
from recorder import Job, Recording, record_jobs

HOST_RUNS = 3
COMPARISON_COLUMNS = [*UNWIND_STYLES, "ratio"]


@cache
def build_timer(perf: str) -> Path:
    """Build time_unwinding.c with the libraries of `perf`, a target of scripts/build."""
    path = build_target(perf).with_name("time_unwinding")
    makefile = Path(__file__).resolve().with_name("time_unwinding.mk")
    run(SCRIPTS / "build", perf, "FIXDEP_BUILT=1", "--file", makefile, path)
    return path


@dataclass
class Totals:
    """A line of the output of time_unwinding.c."""

    samples: int
    frames: int
    nanoseconds: int
    heap: int


def parse_totals(text: str) -> list[Totals]:
    return [Totals(*map(int, line.split())) for line in text.splitlines()]


def run_on_host(*command) -> str:
    return run(*command, env=get_perf_environment(), stderr=subprocess.DEVNULL)


def time_host_unwinding(recording: Recording, style: str) -> list[Totals]:
    _ = recording.output
    command = [build_timer("perf-host"), recording.get_path("data"), style, recording.symfs]
    runs = (parse_totals(run_on_host(*command)) for _ in range(HOST_RUNS))
    return min(runs, key=lambda lines: lines[-1].nanoseconds)


def time_host_tool(recording: Recording, tool: str, style: str, data: str = "data") -> float:
    """Return the minimum CPU time in ns. `perf inject` writes to the job's "out.data"."""
    output = recording.get_path("out.data")
    command = [build_target("perf-host"), *(word.format(output=output) for word in tool.split())]
    command += ["-f", "-i", recording.get_path(data), "--symfs", recording.symfs]

    def time_one_run() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run_on_host(*command, "--unwind-style", style)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(time_one_run() for _ in range(HOST_RUNS)) * 1e9


def format_number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f}"


def format_comparison(ehabi: float, libdw: float, samples: int = 1) -> list[str]:
    """Format both costs in thousands per sample, and their ratio."""
    return [
        format_number(ehabi / samples / 1000),
        format_number(libdw / samples / 1000),
        f"{libdw / ehabi:.1f}",
    ]


def format_row(
    name: str, unwind_totals: list[Totals], script_baseline: float, script_costs: list[float]
) -> list[str]:
    """`script_baseline` is the cost of `perf script` on a recording that is already unwound."""
    samples = unwind_totals[0].samples
    return [
        name,
        f"{samples:,}",
        " / ".join(f"{each.frames / samples:.1f}" for each in unwind_totals),
        *format_comparison(*(each.nanoseconds for each in unwind_totals), samples),
        *format_comparison(*script_costs, samples),
        format_number(script_baseline / samples / 1000),
    ]


def read_guest_totals(recording: Recording) -> list[Totals]:
    _ = recording.output
    return [parse_totals(recording.get_path(style).read_text())[-1] for style in UNWIND_STYLES]


def format_guest_row(name: str, recording: Recording) -> list[str]:
    script_baseline, *counts = read_instruction_counts(recording)
    return format_row(
        name, read_guest_totals(recording), script_baseline, counts[: len(UNWIND_STYLES)]
    )


def measure_host_row(name: str, recording: Recording) -> list[str]:
    unwind_totals = [time_host_unwinding(recording, style)[-1] for style in UNWIND_STYLES]
    time_host_tool(recording, INJECT, UNWIND_STYLES[0])
    script_baseline = time_host_tool(recording, SCRIPT, UNWIND_STYLES[0], data="out.data")
    script_costs = [time_host_tool(recording, SCRIPT, style) for style in UNWIND_STYLES]
    return format_row(name, unwind_totals, script_baseline, script_costs)


def get_top_cost_per_sample(recording: Recording) -> float:
    """Each refresh of `perf top` shows the number of samples processed in the last second."""
    assert not re.search(r"(lost|drop): [1-9]", recording.output), (
        "perf top lost or dropped samples"
    )
    samples = sum(map(int, re.findall(r"PerfTop: *(\d+) irqs", recording.output)))
    return read_instruction_counts(recording)[0] / samples


def measure_tool_rows(recordings: dict[Job, Recording]) -> list[list[str]]:
    [case] = [case for case in CASES.values() if case.other_tools]
    guest, host = recordings[case.guest_job], recordings[case.host_job]
    counts = iter(read_instruction_counts(guest)[1 + len(UNWIND_STYLES) :])
    guest_samples = read_guest_totals(guest)[0].samples
    host_samples = time_host_unwinding(host, "none")[-1].samples
    rows = [
        [
            f"`{name}`",
            *format_comparison(next(counts), next(counts), guest_samples),
            *format_comparison(
                *(time_host_tool(host, tool, style) for style in UNWIND_STYLES), host_samples
            ),
        ]
        for name, tool in TOOLS.items()
    ]
    top_costs = [get_top_cost_per_sample(recordings[job]) for job in TOP_JOBS]
    return [*rows, ["`top`", *format_comparison(*top_costs), *[""] * 3]]


def measure_growth_rows(recording: Recording, *sample_counts: int) -> list[list[str]]:
    """The backend's memory use is the heap size minus that of a run without unwinding."""
    ehabi, baseline = (
        time_host_unwinding(recording, style) for style in (UNWIND_STYLES[0], "none")
    )
    totals_by_count = {
        a.samples: (a, a.heap - b.heap) for a, b in zip(ehabi, baseline, strict=True)
    }
    return [
        [
            f"{line.samples:,}",
            f"{line.frames / line.samples:.1f}",
            format_number(line.nanoseconds / 1e6),
            format_number(line.nanoseconds / line.samples / 1000),
            format_number(heap / 1e6),
        ]
        for line, heap in (totals_by_count[samples] for samples in sample_counts)
    ]


def print_tables(recordings: dict[Job, Recording]) -> None:
    header = ["recording", "samples", "frames"]
    header += [
        f"{phase} {each}" for phase in ("unwinding", "script") for each in COMPARISON_COLUMNS
    ] + ["limit"]
    print("In the guest, in thousands of instructions a sample\n")
    print_table(
        header, [format_guest_row(name, recordings[c.guest_job]) for name, c in CASES.items()]
    )
    print("\nOn the host, in microseconds a sample\n")
    print_table(
        header, [measure_host_row(name, recordings[c.host_job]) for name, c in CASES.items()]
    )
    print("\nThe other tools, in the same units\n")
    header = [
        "tool",
        *(f"{machine} {each}" for machine in ("guest", "host") for each in COMPARISON_COLUMNS),
    ]
    print_table(header, measure_tool_rows(recordings))
    print("\nStart-up and growth, on the host\n")
    rows = measure_growth_rows(recordings[STARTUP_JOB], 10)
    rows += measure_growth_rows(recordings[GROWTH_JOB], 10**5, 10**6)
    print_table(["samples", "frames", "ms", "µs a sample", "MB"], rows)


def decompress_debug_files() -> None:
    """Otherwise libdw would be charged for inflating every section, once for each process."""
    files = (build_target(READER.root) / "usr/lib/debug").rglob("*.debug")
    run("eu-elfcompress", "--quiet", "--type=none", *files)


def main() -> None:
    decompress_debug_files()
    copy_timer = Job("copy_timer", "true", files=[str(build_timer(READER.perf))])
    requests = [(job, READER) for job in (copy_timer, *(case.guest_job for case in CASES.values()))]
    requests += [(case.host_job, RECORDER) for case in CASES.values()]
    requests += [(job, RECORDER) for job in (*TOP_JOBS, STARTUP_JOB, GROWTH_JOB)]
    with tempfile.TemporaryDirectory() as directory:
        print_tables(
            {job: each for (job, _), each in record_jobs(requests, Path(directory)).items()}
        )


if __name__ == "__main__":
    main()
