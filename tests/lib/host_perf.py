# SPDX-License-Identifier: GPL-2.0
"""Runs the host's perf on the guest's recordings, and parses its output."""

import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from project import build_target, get_perf_environment, run_unchecked

SCRIPT_FIELDS = ("--fields=ip,sym,dso", "--no-inline")
LIBC = "lib/arm-linux-gnueabihf/libc.so.6"
HOST_TARGETS = ("perf-host", pytest.param("perf-host-nolibdw", marks=pytest.mark.extended))


@dataclass(frozen=True)
class PerfSourceFile(os.PathLike):
    """A file in the patched tree. The tree is built lazily, when the path is first used."""

    path: str

    def __fspath__(self):
        return str(build_target("perf-source") / self.path)


def run_perf(*arguments, target="perf-host", config=os.devnull, **options):
    environment = get_perf_environment(config)
    result = run_unchecked(
        build_target(target), *arguments, stderr=subprocess.PIPE, env=environment, **options
    )
    assert result.returncode == 0, result.stderr
    return result


def get_input_options(recording, symfs=None, data=None):
    """Return the options that make perf read `recording`. Raise if its job failed."""
    _ = recording.output
    data = data or recording.get_path("data")
    return ["--force", "--input", data, "--symfs", symfs or recording.symfs]


def run_script(recording, *arguments, symfs=None, data=None, **options):
    inputs = get_input_options(recording, symfs, data)
    return run_perf("script", *inputs, *(arguments or SCRIPT_FIELDS), **options)


def convert_call_chains(recording, output, symfs=None, **options):
    inputs = get_input_options(recording, symfs)
    return run_perf("inject", "--convert-callchain", *inputs, "--output", output, **options)


def parse_stacks(text):
    """Return each sample's frames as (address, symbol, file)."""
    frame = re.compile(r"^\t *([0-9a-f]+) (.*) \((.*)\)$", re.MULTILINE)
    return [frame.findall(sample) for sample in text.split("\n\n")[:-1]]


def format_chain(stack):
    """Join the user frames' symbols. Consecutive libc or vDSO frames become one label."""
    labels = []
    for _, symbol, file in stack:
        library = {"libc.so.6": "libc", "[vdso]": "vdso"}.get(Path(file).name)
        if not file.startswith("[kernel") and (not library or labels[-1:] != [library]):
            labels.append(library or symbol)
    return " ".join(labels)


def count_chains(text, leaf=""):
    chains = map(format_chain, parse_stacks(text))
    return Counter(chain for chain in chains if chain.startswith(leaf))


def parse_addresses(text):
    return [[address for address, _, _ in stack] for stack in parse_stacks(text)]


def copy_mapped_files(recording, directory):
    """Make `directory` a symfs with only the executable mappings' files, and no build-id cache."""
    mapped_paths = re.findall(r" r-xp (/.*)", run_script(recording, "--show-mmap-events").stdout)
    for name in {name.lstrip("/") for name in mapped_paths}:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(recording.symfs / name, directory / name)
    return directory


def parse_causes(stderr):
    """Map each cause in the truncation warning to its percentage."""
    assert stderr.count("call chains are truncated") <= 1
    lines = re.findall(r"^ *([\d.]+)%  (.*)", stderr, re.MULTILINE)
    assert len(lines) == len({text for _, text in lines})
    return {text: float(percentage) for percentage, text in lines}
