# SPDX-License-Identifier: GPL-2.0
"""Usage: call_trees.py TITLE FILE [TITLE FILE]...

Prints each FILE of perf script output (see stacks.py) as a call tree: the first two side by side,
the others below them. For a C++ program, the output of perf report is too wide for that. A FILE
with off-CPU samples gives a second tree.
"""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from stacks import Sample, read_samples, split_off_cpu

# Nodes with a smaller fraction of the total period are omitted. The second limit applies from
# SHALLOW_DEPTH on.
MIN_FRACTION = 0.005
MIN_DEEP_FRACTION = 0.10
SHALLOW_DEPTH = 6
MAX_DEPTH = 20


def sum_periods(samples: list[Sample]) -> int:
    return sum(sample.period for sample in samples)


def format_subtree(samples: list[Sample], depth: int, total_period: int) -> Iterator[str]:
    samples_by_function = defaultdict(list)
    for sample in samples:
        if depth < min(len(sample.stack), MAX_DEPTH):
            samples_by_function[sample.stack[depth]].append(sample)

    min_fraction = MIN_FRACTION if depth < SHALLOW_DEPTH else MIN_DEEP_FRACTION
    for name, subtree in sorted(samples_by_function.items(), key=lambda i: -sum_periods(i[1])):
        fraction = sum_periods(subtree) / total_period
        if fraction >= min_fraction:
            yield f"{fraction:6.1%} {' ' * depth}{name}"
            yield from format_subtree(subtree, depth + 1, total_period)


def format_tree(title: str, samples: list[Sample]) -> list[str]:
    total_period = sum_periods(samples) or 1
    main_period = sum_periods([sample for sample in samples if "main" in sample.stack])
    summary = f"{len(samples)} samples"
    if samples:
        summary += f", {main_period / total_period:.1%} under main"
    return [title, summary, "", *format_subtree(samples, 0, total_period)]


def format_trees(arguments: list[str]) -> Iterator[list[str]]:
    for title, file in zip(arguments[::2], arguments[1::2], strict=True):
        lines = Path(file).read_text(errors="replace").splitlines()
        on_cpu, off_cpu = split_off_cpu(read_samples(lines))
        yield format_tree(title, on_cpu)
        if off_cpu:
            yield format_tree(f"{title}, off-CPU", off_cpu)


def main(arguments: list[str]) -> None:
    left, right, *other_trees = format_trees(arguments)
    width = max(shutil.get_terminal_size((100, 0)).columns, 80)
    left_width = width * 2 // 5

    print()
    for left_line, right_line in zip_longest(left, right, fillvalue=""):
        print(f"{left_line:{left_width}.{left_width}} | {right_line}"[:width].rstrip())
    for tree in other_trees:
        print("", *(line[:width] for line in tree), sep="\n")
    print()


if __name__ == "__main__":
    main(sys.argv[1:])
