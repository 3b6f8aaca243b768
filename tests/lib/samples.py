# SPDX-License-Identifier: GPL-2.0
"""Parses the samples that `perf script` prints."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from perf_data import RawSample

SCRIPT_OPTIONS = ("--fields=pid,tid,ip,dso,dsoff", "--no-inline", "--max-stack=1024")

_HEADER = re.compile(r" *(-?\d+)/(-?\d+) *")
_FRAME = re.compile(r"\t *([0-9a-f]+) \((.*?)(?:\+0x([0-9a-f]+))?\)")


@dataclass(frozen=True)
class Frame:
    address: int
    file: str
    offset: int

    def add_offset(self, distance: int) -> "Frame":
        return replace(self, address=self.address + distance, offset=self.offset + distance)


@dataclass(frozen=True)
class Sample:
    """`frames` is the user call chain, innermost first. It may be empty."""

    pid: int
    tid: int
    in_kernel: bool
    frames: tuple[Frame, ...]


@cache
def _parse_frame(line: str) -> Frame:
    fields = _FRAME.fullmatch(line)
    if not fields:
        raise ValueError(f"expected a frame line, got {line!r}")
    return Frame(int(fields[1], 16), fields[2], int(fields[3] or "0", 16))


def parse_samples(text: str) -> list[Sample]:
    samples = []
    for paragraph in filter(None, text.split("\n\n")):
        header, *lines = paragraph.strip("\n").split("\n")
        task = _HEADER.fullmatch(header)
        if not task:
            raise ValueError(f"expected a sample header PID/TID, got {header!r}")
        samples.append(Sample(int(task[1]), int(task[2]), False, tuple(map(_parse_frame, lines))))
    return samples


def extract_user_chains(
    samples: Iterable[Sample], raw_samples: Iterable[RawSample]
) -> list[Sample]:
    """Drop kernel frames. Raise ValueError if a sample is missing or does not start at its pc."""
    user_samples = []
    for sample, raw in zip(samples, raw_samples, strict=True):
        if not raw.in_kernel and sample.frames and sample.frames[0].address != raw.ip:
            raise ValueError(f"the chain of a sample at {raw.ip:#x} starts at {sample.frames[0]}")
        frames = sample.frames[raw.kernel_frame_count :]
        # perf omits a data word with which a stock kernel has ended its frames.
        last = sample.frames[: raw.kernel_frame_count][-1:]
        if last and not last[0].file.startswith(("[kernel", "[unknown")):
            frames = sample.frames[raw.kernel_frame_count - 1 :]
        user_samples.append(replace(sample, in_kernel=raw.in_kernel, frames=frames))
    return user_samples


def convert_return_addresses(sample: Sample) -> Sample:
    """Convert a stock kernel's return addresses to the addresses of their calls' last bytes."""
    callers = (frame.add_offset(-(frame.address & 1) - 1) for frame in sample.frames[1:])
    return replace(sample, frames=(*sample.frames[:1], *callers))
