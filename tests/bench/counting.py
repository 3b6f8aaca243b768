# SPDX-License-Identifier: GPL-2.0
"""Counts the guest's instructions, and prints tables."""

from collections.abc import Iterable, Sequence

from project import format_markdown_table
from recorder import Recording

# Under -icount, a nanosecond on the CPU is an instruction. task-clock uses no PMU counter.
PERF_STAT = 'perf stat --event task-clock --field-separator , --append --output "$job.counts" --'


def read_instruction_counts(recording: Recording) -> list[float]:
    """Return one count for each command of the job that was prefixed with PERF_STAT."""
    _ = recording.output
    rows = [line.split(",") for line in recording.get_path("counts").read_text().splitlines()]
    return [float(row[3]) for row in rows if "task-clock" in row]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(format_markdown_table(header, rows), end="")
