# SPDX-License-Identifier: GPL-2.0
"""Builds the debug kernels and the programs in guest/, and runs those programs in QEMU."""

import re
import subprocess
from pathlib import Path

from kbuild import create_guest_build
from project import CROSS, SCRIPTS, run, run_unchecked

HERE = Path(__file__).parent

VARIANTS = {"pan": "CONFIG_CPU_SW_DOMAIN_PAN=y\n", "lpae": "CONFIG_ARM_LPAE=y\n"}

COMMON_SOURCES = ("code.S", "events.c", "random_code.c", "register_injection.c", "system.c")
PROGRAM_SOURCES = {
    "cache_invalidation_loop": ("cache_invalidation_loop.c",),
    "checks": (
        "checks.c",
        "cache_probe.c",
        "check_cache.c",
        "check_sharing.c",
        "check_capacity.c",
        "check_pending_samples.c",
        "check_pending_records.c",
        "check_memory.c",
        "check_allocation.c",
    ),
    "stress": (
        "stress_main.c",
        "pending_samples.c",
        "event_sources.c",
        "file_churn.c",
        "memory_layout.c",
        "workloads.c",
    ),
    "worst_case_cost": ("worst_case_cost.c",),
}

KERNEL_ERROR = re.compile(r"WARNING:|BUG:|UBSAN:|INFO: |Internal error|Kernel panic")


def build_debug_kernel(variant: str) -> Path:
    config = (HERE / "debug.config").read_text() + VARIANTS[variant]
    build = create_guest_build(f"stress-{variant}", config=config)
    build.make("zImage")
    return build.output / "arch/arm/boot/zImage"


def list_sources(program: str) -> list[Path]:
    return [HERE / "guest" / source for source in PROGRAM_SOURCES[program] + COMMON_SOURCES]


def build_program(name: str, output_directory: Path, *options: str) -> None:
    # Debian's cross compiler knows C23 only by this name.
    flags = ["-std=gnu2x", "-O2", "-Wall", "-Werror", "-D_GNU_SOURCE", *options]
    run(f"{CROSS}gcc", *flags, *list_sources(name), "-o", output_directory / name)


def run_in_guest(kernel: Path, shared_directory: Path, script: str, *options: str) -> str:
    """Return the output of the bash `script`. Fail if it fails or the kernel logs an error."""
    console = shared_directory / "console"
    command = [SCRIPTS / "boot", "--kernel", kernel, "--console", console, *options]
    command += [shared_directory, "bash", "-c", script]
    result = run_unchecked(*command, stderr=subprocess.PIPE)
    log = console.read_text(errors="replace")
    kernel_error = KERNEL_ERROR.search(log)
    assert not kernel_error, f"{result.stdout}\n{log[kernel_error.start() :][:8000]}"
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
