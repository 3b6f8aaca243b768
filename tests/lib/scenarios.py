# SPDX-License-Identifier: GPL-2.0
"""Jobs that sample a small program whose call chains are known exactly."""

from collections.abc import Sequence
from dataclasses import dataclass

from programs import GCC, Program, Unit
from recorder import Job, format_dense_record

# Without tail calls, every function of the source has a frame in the chain.
NO_TAIL_CALLS = "-O2 -fno-optimize-sibling-calls"
GCC_THUMB = f"{GCC} -mthumb {NO_TAIL_CALLS}"
GCC_ARM = f"{GCC} -marm {NO_TAIL_CALLS}"

THUMB1_OPTIONS = "-mthumb -march=armv6 -mfloat-abi=soft"
# Thumb-1 has no hard-float ABI, and no test program passes a float to Thumb-1 code.
IGNORE_FLOAT_ABI = "-Wl,--no-warn-mismatch"

# main() and its callers, in the notation of checks.assert_chains()
MAIN_CHAIN = "main libc libc _start"
MUSL_MAIN_CHAIN = "main libc _start_c _start"


@dataclass(frozen=True, eq=False)
class Scenario(Job):
    """A job and its expected `chains`, in the notation of checks.assert_recording_chains()."""

    chains: Sequence[str] = ()


def create_scenario(
    name: str,
    compiler: str,
    sources: Sequence[str | Unit],
    chains: Sequence[str],
    *,
    link: str = "",
    callbacks: str = "",
    period: int = 10007,
) -> Scenario:
    """Return a scenario that samples the user time of one program, which may call spin()."""
    program = Program(name, compiler, [*sources, Unit("spin.c", f"{GCC} -O2")], link, callbacks)
    return Scenario(name, format_dense_record(f"./{name}", period), [program], chains=chains)
