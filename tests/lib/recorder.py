# SPDX-License-Identifier: GPL-2.0
"""Runs many `perf record` jobs in one boot of the guest, and reads the results on the host."""

import shutil
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from binary import Binary
from oracle import AccuracyMetrics, Oracle
from perf_data import read_raw_samples
from programs import WORKLOADS, Program
from project import (
    AVOID_STOCK_BUILDS,
    JOBS,
    SCRIPTS,
    build_target,
    get_perf_environment,
    run_unchecked,
)
from samples import (
    SCRIPT_OPTIONS,
    Sample,
    convert_return_addresses,
    extract_user_chains,
    parse_samples,
)

BOOT_TIMEOUT = 3600

# With another unwinder, perf shows frame-pointer chains as the kernel recorded them.
KEEP_INCORRECT_FRAMES = "--unwind-style=libdw"

# The guest's clock runs fast while it waits for file I/O on the host, so perf needs a long timeout.
_PERF_RECORD = "perf --buildid-dir /work/build-ids record --proc-map-timeout 100000"

# The vDSO has no file, so the guest copies it from the shell's memory.
_SAVE_VDSO = r"""
IFS=' -' read -r start end _ < <(grep -F '[vdso]' /proc/$$/maps)
dd if=/proc/$$/mem of=vdso.so bs=4096 skip=$((0x$start / 4096)) \
    count=$(((0x$end - 0x$start) / 4096)) 2>/dev/null
"""

# Slow samples permanently lower perf_event_max_sample_rate, which must not affect later jobs.
RESET_LIMITS = """
echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate
"""


@dataclass(frozen=True)
class Setup:
    """A guest configuration. `kernel`, `perf` and `root` are targets of scripts/build.

    `call_graph` and `long_run_options` are options of `perf record`. `kernel_cmdline` is appended
    to the kernel command line. An instruction takes 2 ** `icount_shift` nanoseconds, unless
    `cpu_count` is above 1.
    """

    name: str
    kernel: str
    perf: str
    call_graph: str
    long_run_options: str = ""
    root: str = "root"
    kernel_cmdline: str = ""
    icount_shift: int = 0
    cpu_count: int = 1

    @property
    def uses_stack_dumps(self) -> bool:
        is_default_on_stock = self.kernel.startswith("kernel-stock") and self.perf != "perf-stock"
        return "ehabi" in self.call_graph or "dwarf" in self.call_graph or is_default_on_stock


# 4 kHz is perf's default, and stack dumps are sampled at 1 kHz. The periods are fixed because,
# given a frequency, perf starts from a period of 1 and takes its first dozen samples in execve().
_AT_4_KHZ = "-e cycles/period=250007/"
_AT_1_KHZ = "-e cycles/period=1000003/ -r 1 -m 16M"

# Each series must work without the other, so each path is paired with a stock build.
_STOCK_SUFFIX = "" if AVOID_STOCK_BUILDS else "-stock"

WALKER = Setup("walker", "kernel", f"perf{_STOCK_SUFFIX}", "-g", _AT_4_KHZ)
BACKEND = Setup("backend", f"kernel{_STOCK_SUFFIX}", "perf", "--call-graph dwarf,32768", _AT_1_KHZ)
STOCK = Setup("stock", "kernel-stock", "perf-stock", "-g", _AT_4_KHZ)
LIVE = Setup("live", BACKEND.kernel, "perf", "--call-graph ehabi", "-e cycles/period=1000003/")
DEFAULT_SETUPS = (WALKER, BACKEND)
# LIVE shares the backend's unwinder, but follows mappings and reads samples by itself.
ALL_SETUPS = (*DEFAULT_SETUPS, LIVE)
# An estimate for a 528 MHz Cortex-A7
BOARD_WALKER = replace(WALKER, name="board-walker", icount_shift=2)
BOARD_LIVE = Setup("board-live", "kernel-stock", "perf", "-g", icount_shift=2)


@dataclass(frozen=True, eq=False)
class Job:
    """A bash command for the guest, with the programs and the files of tests/workloads it uses.

    In `command`, `record` runs `perf record` with the setup's call graph option and an output file.
    `$long_run_options` selects the setup's event and period for a run of several seconds.
    """

    name: str
    command: str
    programs: Sequence[Program] = ()
    files: Sequence[str] = ()


def format_dense_record(command: str, period: int, event: str = "cycles:u") -> str:
    """Return a job command that samples `command`. A prime `period` avoids aliasing with loops."""
    # At these rates, the kernel must not throttle, and perf needs priority and a large buffer.
    # Unthrottled, an event that counts the cost of its own samples could hang the guest.
    return (
        "echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent\n"
        f"record -r 1 -m 64M -e {event} -c {period} -- {command}"
    )


@cache
def _load_system_binary(path: Path) -> Binary:
    return Binary(path)


@dataclass
class Recording:
    """The results of a job. `symfs` mirrors the guest's file system; the job ran in its /work."""

    job: Job
    setup: Setup
    symfs: Path
    program_directory: Path

    def get_path(self, suffix: str) -> Path:
        """Return the host path of the file that the job's command calls "$job.`suffix`"."""
        return self.symfs / "work" / f"{self.job.name}.{suffix}"

    @cached_property
    def output(self) -> str:
        """The command's stdout. Raises RuntimeError if the command failed."""
        if not self.get_path("ok").exists():
            logs = [self.get_path("err"), self.symfs / "boot.log"]
            text = "".join(log.read_text(errors="replace") for log in logs if log.exists())
            raise RuntimeError(f"job {self.job.name} failed on setup {self.setup.name}:\n{text}")
        return self.get_path("out").read_text(errors="replace")

    def run_perf(self, tool: str, *options: str, perf: Sequence[str | Path] = ()) -> str:
        """Run `tool` of `perf`, by default perf-host, on the recording and return its stdout."""
        _ = self.output
        command = [*(perf or [build_target("perf-host")]), tool]
        command += ["--force", "--input", self.get_path("data"), "--symfs", self.symfs, *options]
        return subprocess.check_output(command, env=get_perf_environment(), text=True)

    def read_samples(self, *options: str, perf: Sequence[str | Path] = ()) -> list[Sample]:
        chains = parse_samples(self.run_perf("script", *SCRIPT_OPTIONS, *options, perf=perf))
        return extract_user_chains(chains, read_raw_samples(self.get_path("data")))

    @cached_property
    def samples(self) -> list[Sample]:
        if self.setup.name != STOCK.name:
            return self.read_samples()
        return list(map(convert_return_addresses, self.read_samples(KEEP_INCORRECT_FRAMES)))

    def load_binaries(self, samples: Iterable[Sample]) -> dict[str, Binary]:
        """Return the job's programs, and every other file in `samples`, by their guest paths."""
        files = {frame.file for sample in samples for frame in sample.frames}
        binaries = {
            f"/work/{program.name}": program.load_binary(self.program_directory)
            for program in self.job.programs
            if not program.name.endswith(".class")
        }
        binaries["[vdso]"] = _load_system_binary(self.symfs / "work/vdso.so")
        for name in files:
            path = self.symfs / name.lstrip("/")
            if name not in binaries and path.is_file():
                binaries[name] = _load_system_binary(path.resolve())
        return binaries

    def create_oracle(self, samples: Iterable[Sample]) -> Oracle:
        return Oracle(self.load_binaries(samples))

    @cached_property
    def oracle(self) -> Oracle:
        return self.create_oracle(self.samples)

    @cached_property
    def metrics(self) -> AccuracyMetrics:
        return self.oracle.compute_metrics(self.samples)


def _format_guest_script(setup: Setup, jobs: Iterable[Job]) -> str:
    lines = [
        _SAVE_VDSO,
        f"long_run_options='{setup.long_run_options}'",
        f'record() {{ {_PERF_RECORD} {setup.call_graph} -o "$job.data" "$@"; }}',
    ]
    for job in jobs:
        lines += [
            RESET_LIMITS,
            f"job={job.name}",
            f'(set -e\n{job.command}\ntouch "$job.ok") >"$job.out" 2>"$job.err"',
        ]
    return "\n".join(lines) + "\n"


def _run_guest(setup: Setup, jobs: Sequence[Job], symfs: Path, program_directory: Path) -> None:
    work = symfs / "work"
    work.mkdir(parents=True)
    for entry in build_target(setup.root).iterdir():
        if entry.name != work.name:
            (symfs / entry.name).symlink_to(entry)
    # Under --symfs, this is perf's build-id cache.
    (symfs / ".debug").symlink_to("work/build-ids")
    for job in jobs:
        executables = [program_directory / program.name for program in job.programs]
        for path in executables + [WORKLOADS / name for name in job.files]:
            shutil.copy(path, work)
    (work / "jobs").write_text(_format_guest_script(setup, jobs))

    # If the guest crashes, Recording.output reports boot.log for each unfinished job.
    command = [SCRIPTS / "boot", "--kernel", build_target(setup.kernel)]
    command += ["--perf", build_target(setup.perf), "--root", build_target(setup.root)]
    command += ["--append", setup.kernel_cmdline, "--shift", str(setup.icount_shift)]
    command += ["--smp", str(setup.cpu_count)]
    command += ["--timeout", str(BOOT_TIMEOUT), work, "bash", "jobs"]
    (symfs / "boot.log").write_text(run_unchecked(*command).stdout)


def record_jobs(
    requests: Iterable[tuple[Job, Setup]], directory: Path, program_directory: Path | None = None
) -> dict[tuple[Job, Setup], Recording]:
    """Run each job on its setup in the empty `directory`. The setups boot once, in parallel.

    Calls that have the same `program_directory` build each program only once.
    """
    pairs = list(dict.fromkeys(requests))
    setups = list(dict.fromkeys(setup for _, setup in pairs))
    program_directory = program_directory or directory / "programs"
    program_directory.mkdir(exist_ok=True)
    for setup in setups:
        for target in setup.root, setup.kernel, setup.perf:
            build_target(target)

    def run_setup(setup: Setup) -> None:
        jobs = [job for job, job_setup in pairs if job_setup == setup]
        _run_guest(setup, jobs, directory / setup.name, program_directory)

    programs = [program for job, _ in pairs for program in job.programs]
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(lambda program: program.build_once(program_directory), programs))
        list(pool.map(run_setup, setups))
    return {
        (job, setup): Recording(job, setup, directory / setup.name, program_directory)
        for job, setup in pairs
    }
