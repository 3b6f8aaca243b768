# SPDX-License-Identifier: GPL-2.0
"""Record Debian's programs in the guest, and print the tables of docs/accuracy.md."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from checks import select_incomplete_samples
from debian_workloads import SHORT_WORKLOADS, SIZE_PER_SECOND, WORKLOADS
from oracle import AccuracyMetrics, Oracle
from perf_data import read_raw_samples
from project import build_target, format_markdown_table
from recorder import BACKEND, BOARD_LIVE, WALKER, Job, Recording, Setup, record_jobs
from samples import Sample, convert_return_addresses

# A second event records the stock kernel's call chains in the same run as the stack dumps.
# It counts instructions because there is only one cycle counter. The dump is a per-event option
# because a global "--call-graph dwarf" would exclude user frames from both events.
_DUMPS_AND_CHAINS = BACKEND.long_run_options.replace("/", "/call-graph=dwarf,stack-size=32768,", 1)
_DUMPS_AND_CHAINS += " -e instructions/period=999983/"
SETUPS = {
    WALKER.name: WALKER,
    BACKEND.name: replace(
        BACKEND, call_graph="--call-graph fp", long_run_options=_DUMPS_AND_CHAINS
    ),
    "live": replace(BOARD_LIVE, name="live"),
}

FORKING_SERVER = "nginx"

# The metrics by program and unwinder
Rows = dict[str, dict[str, AccuracyMetrics]]


def read_samples_by_unwinder(
    recording: Recording, include_baselines: bool
) -> Iterator[tuple[str, list[Sample]]]:
    """Yield each unwinder's name and samples. The baselines are upstream's unwinders."""
    events = [raw.event for raw in read_raw_samples(recording.get_path("data"))]

    def select_event(index: int, samples: Sequence[Sample]) -> list[Sample]:
        return [sample for sample, event in zip(samples, events, strict=True) if event == index]

    yield recording.setup.name, select_event(0, recording.samples)
    if include_baselines and recording.setup.name == BACKEND.name:
        samples = recording.read_samples("--unwind-style=libdw")
        yield "stock", list(map(convert_return_addresses, select_event(1, samples)))
        yield "libdw", select_event(0, samples)
        emulated_perf = ["qemu-arm", "-L", build_target("root"), build_target("perf-libunwind")]
        samples = recording.read_samples("--unwind-style=libunwind", perf=emulated_perf)
        yield "libunwind", select_event(0, samples)


def format_failures(oracle: Oracle, samples: Sequence[Sample]) -> str:
    """List the incorrect chains, and the last frames of the truncated ones."""
    unwound_frames = {frame for sample in samples for frame in sample.frames[:-1]}

    def format_failure(sample: Sample) -> str:
        if oracle.find_error(sample.frames) or not sample.frames:
            return oracle.format_chain(sample.frames)
        last = sample.frames[-1]
        quantifier = "some" if last in unwound_frames else "no"
        return f"truncated at {oracle.format_frame(last)}, which {quantifier} other sample unwinds"

    counts = Counter(map(format_failure, select_incomplete_samples(oracle, samples)))
    return "".join(f"{count:6} {text}\n" for text, count in counts.most_common())


def format_table(rows: Rows, format_cell: Callable[[AccuracyMetrics], str]) -> str:
    heading = ["program", *next(iter(rows.values()))]
    cells = ([name, *map(format_cell, row.values())] for name, row in rows.items())
    return format_markdown_table(heading, cells)


def format_complete_percent(metrics: AccuracyMetrics) -> str:
    """Round down, so that no result meets a target by rounding."""
    return f"{10000 * metrics.complete_count // metrics.sample_count / 100:.2f}%"


def format_incorrect_count(metrics: AccuracyMetrics) -> str:
    return f"{metrics.incorrect_count:,} of {metrics.sample_count:,}"


def measure_accuracy(
    jobs: dict[str, Job], setups: Sequence[Setup], directory: Path, print_failures: bool
) -> Rows:
    """Record in `directory`, which must not exist. `print_failures` omits the baselines."""
    directory.mkdir()
    recordings = record_jobs([(job, setup) for job in jobs.values() for setup in setups], directory)
    rows: Rows = defaultdict(dict)
    for name, job in jobs.items():
        for setup in setups:
            recording = recordings.pop((job, setup))
            for unwinder, samples in read_samples_by_unwinder(recording, not print_failures):
                oracle = recording.create_oracle(samples)
                rows[name][unwinder] = oracle.compute_metrics(samples)
                if name == FORKING_SERVER:
                    parent_pid = recording.samples[0].pid
                    workers = [sample for sample in samples if sample.pid != parent_pid]
                    rows[f"{name}'s workers"][unwinder] = oracle.compute_metrics(workers)
                if print_failures:
                    print(f"{name}, {unwinder}:\n{format_failures(oracle, samples)}")
    return rows


def print_tables(rows: Rows) -> None:
    print("Complete call chains:\n\n" + format_table(rows, format_complete_percent))
    print("Samples with an incorrect frame:\n")
    print(format_table(rows, format_incorrect_count), end="")


def parse_duration(text: str) -> int:
    """Convert a duration in seconds to a workload size."""
    with suppress(ValueError):
        size = float(text) * SIZE_PER_SECOND
        if size >= 1 and size.is_integer():
            return int(size)
    raise argparse.ArgumentTypeError(
        f"expected a positive multiple of {1 / SIZE_PER_SECOND}, got {text!r}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/guest/run", description=__doc__)
    parser.add_argument("--program", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--path", nargs="+", choices=SETUPS, default=list(SETUPS))
    parser.add_argument(
        "--duration",
        dest="size",
        type=parse_duration,
        default="4",
        metavar="SECONDS",
        help="approximate guest time for each program, a multiple of 0.5 (default: %(default)s)",
    )
    parser.add_argument(
        "--failures", action="store_true", help="list the truncated and incorrect call chains"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIRECTORY", help="keep the recordings in this new directory"
    )
    arguments = parser.parse_args()

    jobs = {name: WORKLOADS[name].create_job(arguments.size) for name in arguments.program}
    if "python3" in jobs and arguments.size > 1:
        jobs["python3, short run"] = SHORT_WORKLOADS["python3"]
    setups = [SETUPS[path] for path in arguments.path]
    with tempfile.TemporaryDirectory() as temp_directory:
        directory = (arguments.keep or Path(temp_directory, "recordings")).resolve()
        print_tables(measure_accuracy(jobs, setups, directory, arguments.failures))


if __name__ == "__main__":
    main()
