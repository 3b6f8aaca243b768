# SPDX-License-Identifier: GPL-2.0
"""perf reports the percentage, the causes and the remedies of truncated call chains."""

import re

import pytest

from host_perf import (
    format_chain,
    get_input_options,
    parse_causes,
    parse_stacks,
    run_perf,
    run_script,
)
from perf_jobs import (
    MIXED_WORKLOAD,
    TEST_DIRECTORY,
    format_attached_record,
    format_top_command,
    use_backend_recording,
)
from project import HOST_STANDARD, build_target, get_perf_environment, run
from recorder import Job


def make_dump_size_job(size):
    return Job(
        f"dump_{size}", format_attached_record(f"--call-graph dwarf,{size}"), [MIXED_WORKLOAD]
    )


SMALL_DUMP_JOB = make_dump_size_job(1024)
SUGGESTED_DUMP_JOB = make_dump_size_job(4096)
LIVE_COMMANDS = {
    "trace": "perf trace --call-graph dwarf,8 -e getppid ./mixed_workload 3",
    "top": format_top_command("--call-graph dwarf,8"),
}


@use_backend_recording(SMALL_DUMP_JOB)
def test_warning_has_percentage_cause_and_remedy(recording):
    result = run_script(recording)
    stacks = parse_stacks(result.stdout)
    percentage = (
        100 * sum(not format_chain(stack).endswith("_start") for stack in stacks) / len(stacks)
    )
    assert 0 < percentage < 100
    assert f"{percentage:.1f}% of {len(stacks)} call chains are truncated" in result.stderr
    remedy = "The stack exceeds the dump size of 1024 bytes. Record with --call-graph dwarf,4096."
    assert parse_causes(result.stderr) == {remedy: pytest.approx(percentage, abs=0.06)}


@use_backend_recording(SUGGESTED_DUMP_JOB)
def test_suggested_dump_size_gives_complete_chains(recording):
    result = run_script(recording)
    assert {format_chain(stack).split()[-1] for stack in parse_stacks(result.stdout)} == {"_start"}
    assert result.stderr == ""


@use_backend_recording(SMALL_DUMP_JOB)
def test_record_and_report_warn_unless_quiet(recording):
    expected = parse_causes(run_script(recording).stderr)
    report = ["report", "--stdio", *get_input_options(recording)]
    assert parse_causes(recording.get_path("err").read_text()) == expected
    assert parse_causes(run_perf(*report).stderr) == expected
    assert run_perf(*report, "--quiet").stderr == ""


@use_backend_recording(
    *(Job(f"{tool}_warning", command, [MIXED_WORKLOAD]) for tool, command in LIVE_COMMANDS.items())
)
def test_top_and_trace_warn_on_exit(recording):
    _ = recording.output
    assert any(
        "dwarf,32." in cause for cause in parse_causes(recording.get_path("err").read_text())
    )


@use_backend_recording(SMALL_DUMP_JOB)
def test_verbose_prints_every_frame_and_stop_reason(recording):
    stacks = parse_stacks(run_script(recording).stdout)
    lines = re.findall(
        r"^ehabi: 0x(\w+) .*?: (.*)", run_script(recording, "-v").stderr, re.MULTILINE
    )
    assert [address for address, _ in lines] == [frame[0] for stack in stacks for frame in stack]
    stops = [text for _, text in lines if not text.startswith("caller from ")]
    assert stops == [
        "stop: outermost frame" if stack[-1][1] == "_start" else "stop: stack dump exhausted"
        for stack in stacks
    ]


@use_backend_recording(SUGGESTED_DUMP_JOB)
def test_warning_is_printed_without_memory(recording, tmp_path):
    """The size is that of a cached block of code."""
    library = tmp_path / "fail_allocation.so"
    source = TEST_DIRECTORY / "fail_allocation.c"
    run("gcc", HOST_STANDARD, "-shared", "-fPIC", "-DSIZE=4100", source, "-o", library)
    command = [build_target("perf-host"), "script", *get_input_options(recording)]
    output = run(*command, env=get_perf_environment() | {"LD_PRELOAD": str(library)})
    assert "Call chains are truncated because perf ran out of memory." in output
