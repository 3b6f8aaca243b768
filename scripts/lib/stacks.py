# SPDX-License-Identifier: GPL-2.0
"""Parses the output of `perf script -F comm,period,event,ip,sym,dso`."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

Stack = list[str]

HEADER = re.compile(r" *(?P<command>.*?) +(?P<period>\d+) +(?P<event>\S+): *")
FRAME = re.compile(r"\t *\w+ (?P<symbol>.*?) \((?P<file>[/\[].*|inlined)\)")
DETECTED_FUNCTION = re.compile(r"fun_[0-9a-f]+")
NO_FRAMES = "[no frames]"
OFF_CPU_EVENT = "offcpu-time"


class Sample(NamedTuple):
    command: str
    event: str
    period: int
    stack: Stack  # Outermost frame first


def strip_template_arguments(name: str) -> str:
    while (stripped := re.sub(r"(?<=\w)(?<!operator)<[^<>]*>", "", name)) != name:
        name = stripped
    return name


@cache
def get_frame_name(symbol: str, file: str) -> str:
    if symbol == "[unknown]" and file != "inlined":
        return f"[{Path(file).name}]" if file.startswith("/") else file
    # The same address can start a function in several files.
    if DETECTED_FUNCTION.fullmatch(symbol):
        return f"{symbol} [{Path(file).name.strip('[]')}]"
    return strip_template_arguments(symbol)


def read_samples(lines: Iterable[str]) -> Iterator[Sample]:
    """Skip the samples of events that were recorded without call chains."""
    header = None
    frames: Stack = []
    for line in (raw_line.rstrip("\n") for raw_line in lines):
        if frame := FRAME.fullmatch(line):
            frames.append(get_frame_name(frame["symbol"], frame["file"]))
        elif header and not line:
            stack = frames[::-1] or [NO_FRAMES]
            yield Sample(header["command"], header["event"], int(header["period"]), stack)
            header = None
        elif not line.startswith("\t"):
            header, frames = HEADER.fullmatch(line), []


def split_off_cpu(samples: Iterable[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Return the on-CPU samples and the off-CPU ones, whose periods are nanoseconds."""
    on_cpu: list[Sample] = []
    off_cpu: list[Sample] = []
    for sample in samples:
        (off_cpu if sample.event == OFF_CPU_EVENT else on_cpu).append(sample)
    return on_cpu, off_cpu
