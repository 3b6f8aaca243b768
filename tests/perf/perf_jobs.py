# SPDX-License-Identifier: GPL-2.0
"""The programs and recordings shared by the tests of perf's subcommands."""

from pathlib import Path

from fixtures import use_recording
from host_perf import SCRIPT_FIELDS, PerfSourceFile
from programs import GCC, Program
from recorder import BACKEND, Job

TEST_DIRECTORY = Path(__file__).parent

# With elfutils 0.188, perf finds no source lines in a small PIE of any architecture.
MIXED_WORKLOAD = Program(
    "mixed_workload", f"{GCC} -O2 -g -no-pie", [str(TEST_DIRECTORY / "mixed_workload.c"), "spin.c"]
)
SORT_CHAIN = "spin compare libc sort main libc _start"
CLOCK_CHAIN = "vdso libc read_clock main libc _start"

# Starts the workload and waits for its startup to finish. $attach has the options to attach to it.
# The guest's clock advances quickly while it waits for file I/O, hence the long timeout.
START_WORKLOAD = """exec 3< <(exec ./mixed_workload 1000)
pid=$!
trap 'kill $pid' EXIT
read -r -u 3
attach="--pid $pid --proc-map-timeout 100000"
"""


def format_attached_record(options="", period=10007, event="cycles:u"):
    return f"{START_WORKLOAD}record -r 1 -m 16M -e {event} -c {period} $attach {options} sleep 0.4"


def format_top_command(options):
    """Return a command that runs `perf top` until it has displayed samples of the workload."""
    command = f"perf top --stdio -e cycles:u -c 20011 $attach -d 1 {options}"
    wait = "until grep -q ' mixed_workload ' $job.out; do sleep 0.5; done"
    return f"{START_WORKLOAD}{{ {wait}; echo q; }} | {command}"


# The guest prints the call chains without the build-id cache, and archives the mapped files.
PROFILE_JOB = Job(
    "mixed_workload",
    format_attached_record()
    + f"""
perf script -i mixed_workload.data {" ".join(SCRIPT_FIELDS)}
PERF_BUILDID_DIR=/work/build-ids bash perf-archive.sh mixed_workload.data >&2""",
    [MIXED_WORKLOAD],
    [PerfSourceFile("tools/perf/perf-archive.sh")],
)
PIPE_JOB = Job(
    "pipe",
    f"{START_WORKLOAD}perf record --call-graph dwarf -e cycles:u -c 10007 -o - $attach "
    f"sleep 0.2 |\ntee pipe.data | perf script -i - {' '.join(SCRIPT_FIELDS)}",
    [MIXED_WORKLOAD],
)
PER_EVENT_JOB = Job(
    "per_event",
    f"{START_WORKLOAD}perf --buildid-dir /work/build-ids record "
    "-e cycles/call-graph=dwarf/u -c 100003 -o per_event.data $attach sleep 0.4",
    [MIXED_WORKLOAD],
)


def use_backend_recording(*jobs):
    return use_recording(*jobs, setups=[BACKEND])
