# SPDX-License-Identifier: GPL-2.0
"""Measures what the detection of functions adds to `perf report` on the host."""

import resource
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from counting import print_table
from host_perf import get_input_options, run_perf
from recorder import WALKER, Job, Recording, record_jobs

SETUP = replace(WALKER, perf="perf", root="bench-root")
HOST_RUNS = 3

# Debian strips both programs. Ten seconds at 4 kHz are 40,000 samples.
WORKLOADS = {
    "clang": ("clang-14 -O2 -S map_insert.cpp -o /dev/null", "map_insert.cpp", 18749),
    "sqlite3": ("sqlite3 :memory: </tmp/database.sql", "database.sql", 12007),
}

# One run gives both recordings.
SCRIPT = """echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
sed -E 's/n < [0-9]+/n < 12000/' database.sql >/tmp/database.sql
record="perf record -q -N -r 1 -m 32M -e cycles:u -c {period}"
$record -o /tmp/flat -- $record -g -o /tmp/chains -- {command} >/dev/null
mv /tmp/flat "$job.flat"; mv /tmp/chains "$job.chains"
"""


def create_job(name: str) -> Job:
    command, file, period = WORKLOADS[name]
    return Job(name, SCRIPT.format(command=command, period=period), files=[file])


def time_report(inputs: list, config: Path) -> float:
    """Return the CPU time in milliseconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_perf("report", "--stdio", *inputs, config=config)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def measure_row(recording: Recording, kind: str, configs: list[Path]) -> list[str]:
    inputs = get_input_options(recording, data=recording.get_path(kind))
    runs = [[time_report(inputs, config) for config in configs] for _ in range(HOST_RUNS)]
    disabled, enabled = map(min, zip(*runs, strict=True))
    samples = run_perf("script", *inputs, "--fields=tid", "--hide-call-graph").stdout.count("\n")
    cells = (f"{value:,.0f}" for value in (samples, disabled, enabled))
    return [f"{recording.job.name}, {kind}", *cells, f"{enabled / disabled - 1:+.0%}"]


def print_costs(recordings: Iterable[Recording], directory: Path) -> None:
    configs = [directory / "disabled", Path("/dev/null")]
    configs[0].write_text("[ehabi]\nfunctions = false\n")
    rows = [measure_row(each, kind, configs) for each in recordings for kind in ("flat", "chains")]
    print_table(["recording", "samples", "ms without", "ms with", "change"], rows)


def main() -> None:
    requests = [(create_job(name), SETUP) for name in WORKLOADS]
    with tempfile.TemporaryDirectory() as directory:
        print_costs(record_jobs(requests, Path(directory)).values(), Path(directory))


if __name__ == "__main__":
    main()
