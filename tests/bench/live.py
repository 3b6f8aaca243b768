# SPDX-License-Identifier: GPL-2.0
"""Measures unwinding while recording on a stock kernel, at board speed and with every default."""

import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from commands import PERL, PYTHON, SHELL_LOOP, SQLITE, Command, format_shell_loop
from counting import PERF_STAT, print_table, read_instruction_counts
from recorder import BOARD_LIVE, BOARD_WALKER, Job, Recording, record_jobs

SETUP = replace(BOARD_LIVE, root="bench-root")
FLAT, DWARF, LIVE = "-F 1000", "-F 1000 --call-graph dwarf", "-g"
OPTIONS = (FLAT, DWARF, LIVE)

# The first run fills the page cache. /tmp is in memory, so the guest never waits for the host.
COST_SCRIPT = """
echo {command} >/tmp/command
perf record -q -g -o /tmp/data bash /tmp/command
for option in {options}; do
    rm /tmp/data; {perf_stat} perf record -q --no-buildid -o /tmp/data $option bash /tmp/command
    stat -c %s /tmp/data
done
mv /tmp/data "$job.data"
"""

# The command is a child of perf, and reports perf's peak resident set after each round.
MEMORY_SCRIPT = """
for i in {{1..200}}; do /bin/sleep 9999 & done
trap 'kill $(jobs -p)' EXIT
perf record -q -g -a --no-buildid -o /dev/null bash -c 'for round in {{1..10}}; do
    {{ {command}; }} >/dev/null; grep VmHWM /proc/$PPID/status; done'
"""


def make_cost_job(name: str, command: Command) -> Job:
    script = COST_SCRIPT.format(
        command=shlex.quote(f"{{ {command.text}; }} >/dev/null"),
        options=" ".join(map(shlex.quote, OPTIONS)),
        perf_stat=PERF_STAT,
    )
    return Job(name, script, files=command.files)


COST_JOBS = {
    "sqlite3": make_cost_job("sqlite3", SQLITE),
    "a shell loop": make_cost_job("shell", SHELL_LOOP),
    "python3": make_cost_job("python3", PYTHON),
    "perl, holdout": make_cost_job("perl", PERL),
}
WALKER_SIZE_JOB = Job(
    "size",
    "python3 text_processing.py 1\n"
    f"record -F 1000 --no-buildid -o /tmp/data {PYTHON.text}\nmv /tmp/data $job.data",
    files=PYTHON.files,
)
# Programs with deep stacks and many libraries, each from its start
COMPLETENESS_COMMANDS = {
    "php": "php8.2 -n -r 'for ($i = 0; $i < 300; $i++) json_decode(json_encode(range(1, 1000)));'",
    "git": "git -C /usr/include diff --no-index --stat -M linux asm-generic || (($? == 1))",
    "Qt": "timeout 3 /usr/lib/*/qt5/examples/widgets/animation/easing/easing -platform offscreen"
    " || (($? == 124))",
    "GStreamer": "gst-launch-1.0 fakesrc num-buffers=3000 ! queue ! fakesink",
}
COMPLETENESS_JOBS = {
    name: Job(name, f"{command}\nrecord -o /tmp/$job -- {command}\ncp /tmp/$job $job.data")
    for name, command in COMPLETENESS_COMMANDS.items()
}
MEMORY_COMMAND = f"python3 text_processing.py 1; {format_shell_loop(20)}"
MEMORY_JOB = Job("memory", MEMORY_SCRIPT.format(command=MEMORY_COMMAND), files=PYTHON.files)


def format_cost_row(recording: Recording) -> list[str]:
    nanoseconds = dict(zip(OPTIONS, read_instruction_counts(recording), strict=True))
    sizes = dict(zip(OPTIONS, map(int, recording.output.split()), strict=True))
    sample_count = len(recording.samples)

    def format_cost(option: str) -> str:
        instructions = (nanoseconds[option] - nanoseconds[FLAT]) / 2**SETUP.icount_shift
        return f"{round(instructions / sample_count, -1):,.0f}"

    return [
        f"{sample_count:,}",
        *map(format_cost, (LIVE, DWARF)),
        *(f"{sizes[option] // sample_count:,}" for option in (LIVE, DWARF)),
    ]


def format_completeness_row(recording: Recording) -> list[str]:
    """A sample late in execve() has no user stack, and frequency mode starts with many of those."""
    samples = [sample for sample in recording.samples if sample.frames or not sample.in_kernel]
    metrics = recording.oracle.compute_metrics(samples)
    return [
        f"{metrics.sample_count:,}",
        str(len(recording.samples) - len(samples)),
        f"{metrics.complete_count / metrics.sample_count:.1%}",
        str(metrics.incorrect_count),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        jobs = [*COST_JOBS.values(), MEMORY_JOB, *COMPLETENESS_JOBS.values()]
        requests = [*((job, SETUP) for job in jobs), (WALKER_SIZE_JOB, BOARD_WALKER)]
        recordings = record_jobs(requests, Path(directory))
        rows = [[name, *format_cost_row(recordings[job, SETUP])] for name, job in COST_JOBS.items()]
        peaks = recordings[MEMORY_JOB, SETUP].output.split()[1::3]
        heading = ["program", "samples", "instructions, `-g`", "`dwarf`", "bytes, `-g`", "`dwarf`"]
        print_table(heading, rows)
        walker = recordings[WALKER_SIZE_JOB, BOARD_WALKER]
        sample_size = walker.get_path("data").stat().st_size // len(walker.samples)
        print(f"\nWith the walker, python3 takes {sample_size} bytes a sample.")
        print(f"\nPeak memory: {peaks[0]} KiB after one round, and {peaks[-1]} KiB after ten.\n")
        print_table(
            ["program", "samples", "without a user stack", "complete", "incorrect"],
            [
                [name, *format_completeness_row(recordings[job, SETUP])]
                for name, job in COMPLETENESS_JOBS.items()
            ],
        )


if __name__ == "__main__":
    main()
