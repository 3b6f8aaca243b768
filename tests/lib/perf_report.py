# SPDX-License-Identifier: GPL-2.0
"""Parses the call trees that `perf report --stdio` prints."""

import re
from collections import Counter
from dataclasses import dataclass, field

from recorder import Recording

_ENTRY = re.compile(r" +(?P<percent>[\d.]+)%( +[\d.]+%)? +(?P<columns>.*?) *")
_NODE = re.compile(r"(?P<margin>[ |]*?)(?:[ |]--(?P<percent>[\d.]+)%--|---)?(?P<name>[^ |].*)")

CallPath = tuple[str, ...]


@dataclass
class Entry:
    """A report entry. `paths` maps each tree node to the percentage of all samples ending there."""

    columns: str
    percent: float
    paths: Counter[CallPath] = field(default_factory=Counter)


def parse_report(text: str, fractal: bool = False) -> list[Entry]:
    """If `fractal`, the percentages in `text` are relative to the parent node, not all samples."""
    entries: list[Entry] = []
    ancestors: list[tuple[int, CallPath, float]] = []
    for line in text.splitlines():
        if line.startswith("#"):
            continue
        if heading := _ENTRY.fullmatch(line):
            entries.append(Entry(heading["columns"], float(heading["percent"])))
            ancestors = [(0, (), entries[-1].percent)]
        elif node := _NODE.fullmatch(line):
            # A node without siblings is printed in its parent's column, with no percentage.
            column = len(node["margin"]) + 1 if node["percent"] else node.start("name")
            while ancestors[-1][0] > column or (node["percent"] and ancestors[-1][0] > column - 1):
                ancestors.pop()
            _, parent, percent = ancestors[-1]
            if node["percent"]:
                percent = float(node["percent"]) * (percent / 100 if fractal else 1)
            path = (*parent, node["name"])
            ancestors.append((column + 1 if node["percent"] else ancestors[-1][0], path, percent))
            entries[-1].paths[path] += percent
            if parent:
                entries[-1].paths[parent] -= percent
    return entries


def read_thread_entries(recording: Recording) -> dict[str, Entry]:
    """Return each thread's entry by thread name, with its call tree in caller order."""
    options = ("--stdio", "-s", "pid", "--no-children", "-g", "graph,0,caller")
    entries = parse_report(recording.run_perf("report", *options))
    return {entry.columns.partition(":")[2]: entry for entry in entries}
