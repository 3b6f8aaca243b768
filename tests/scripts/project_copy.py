# SPDX-License-Identifier: GPL-2.0
"""Runs make in the project or in a copy that shares its cache, and parses the flame graphs."""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from fake_project import commit_all
from project import PROJECT, run


def copy_project(directory: Path) -> Path:
    """Create a repository in `directory` whose only commit is the project's working tree."""
    ignore = shutil.ignore_patterns(".git", "dist")
    shutil.copytree(PROJECT, directory, symlinks=True, ignore=ignore)
    commit_all(directory)
    return directory


def run_make(directory: Path, *arguments: str, **options) -> str:
    return run("make", "--no-print-directory", "-C", directory, *arguments, **options)


def run_demo(directory: Path, *variables: str) -> str:
    return run_make(directory, "demo", *variables, env={**os.environ, "COLUMNS": "200"})


def list_frames(graph: Path) -> list[tuple[str, int]]:
    """Return each frame's name and weight, row by row from the bottom left of `graph`."""
    frames = []
    for group in ElementTree.parse(graph).iterfind("{*}g"):
        name, _, counts = group.find("{*}title").text.rpartition(" (")
        rectangle = group.find("{*}rect")
        position = -float(rectangle.get("y")), float(rectangle.get("x"))
        frames.append((position, name, int(counts.split()[0].replace(",", ""))))
    return [(name, weight) for _, name, weight in sorted(frames)]


def get_sample_fraction(graph: Path, function: str) -> float:
    (_, total_count), *frames = list_frames(graph)
    return sum(count for name, count in frames if name.split("(")[0] == function) / total_count
