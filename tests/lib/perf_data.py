# SPDX-License-Identifier: GPL-2.0
"""Reads the sample fields of perf.data that `perf script` does not print.

The output of `perf script` does not show where a chain's kernel frames end, and
the kernel's unwinder can end the kernel stack with a value that looks like a user address.
"""

import itertools
import mmap
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# include/uapi/linux/perf_event.h
_RECORD_SAMPLE = 9
_CPUMODE_MASK = 7
_CPUMODE_KERNEL = 1
_CONTEXT_KERNEL = 2**64 - 128
_CONTEXT_USER = 2**64 - 512
# The bits of sample_type for the 64-bit fields that can precede the chain, in their order.
_FIELDS = {
    "identifier": 16,
    "ip": 0,
    "tid": 1,
    "time": 2,
    "addr": 3,
    "id": 6,
    "stream_id": 9,
    "cpu": 7,
    "period": 8,
}


@dataclass(frozen=True)
class RawSample:
    time: int
    ip: int
    in_kernel: bool
    kernel_frame_count: int
    event: int = 0


def _read_event_attributes(data: mmap.mmap) -> list[tuple[Sequence[int], list[str]]]:
    """Return each event's ids, and the names of the fields that precede its call chains."""
    entry_size, start, size = struct.unpack_from("<3Q", data, 16)
    events = []
    for entry in range(start, start + size, entry_size):
        (sample_type,) = struct.unpack_from("<Q", data, entry + 24)
        ids, ids_size = struct.unpack_from("<2Q", data, entry + entry_size - 16)
        names = [name for name, bit in _FIELDS.items() if sample_type >> bit & 1]
        events.append((struct.unpack_from(f"<{ids_size // 8}Q", data, ids), names))
    return events


def read_raw_samples(path: Path) -> list[RawSample]:
    """Return the samples sorted by time, if any. `event` is 0 without PERF_SAMPLE_IDENTIFIER."""
    samples = []
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        events = _read_event_attributes(data)
        offset, size = struct.unpack_from("<2Q", data, 40)
        end = offset + size
        while offset < end:
            record_type, misc, length = struct.unpack_from("<IHH", data, offset)
            if record_type == _RECORD_SAMPLE:
                (identifier,) = struct.unpack_from("<Q", data, offset + 8)
                event = next((n for n, (ids, _) in enumerate(events) if identifier in ids), 0)
                names = events[event][1]
                *values, depth = struct.unpack_from(f"<{len(names) + 1}Q", data, offset + 8)
                fields = dict(zip(names, values, strict=True))
                chain = struct.unpack_from(f"<{depth}Q", data, offset + 16 + 8 * len(names))
                kernel = itertools.takewhile(lambda entry: entry != _CONTEXT_USER, chain)
                kernel_frame_count = sum(entry != _CONTEXT_KERNEL for entry in kernel)
                in_kernel = misc & _CPUMODE_MASK == _CPUMODE_KERNEL
                time = fields.get("time", 0)
                samples.append(RawSample(time, fields["ip"], in_kernel, kernel_frame_count, event))
            offset += length
    return sorted(samples, key=lambda sample: sample.time)
