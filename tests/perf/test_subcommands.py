# SPDX-License-Identifier: GPL-2.0
"""Every perf subcommand that unwinds gets its call chains from the backend."""

import re
import struct

import pytest

from host_perf import (
    HOST_TARGETS,
    SCRIPT_FIELDS,
    convert_call_chains,
    count_chains,
    get_input_options,
    parse_addresses,
    parse_stacks,
    run_perf,
    run_script,
)
from perf_jobs import (
    MIXED_WORKLOAD,
    PIPE_JOB,
    PROFILE_JOB,
    SORT_CHAIN,
    TEST_DIRECTORY,
    format_attached_record,
    format_top_command,
    use_backend_recording,
)
from programs import GCC, Program
from recorder import Job, format_dense_record

TOP_JOB = Job(
    "top", format_top_command("--no-children --call-graph dwarf,folded,0,caller"), [MIXED_WORKLOAD]
)
TRACE_JOB = Job(
    "trace", "perf trace --call-graph dwarf -e getppid ./mixed_workload 3 2>&1", [MIXED_WORKLOAD]
)
SYSCALL_JOB = Job(
    "getppid",
    format_dense_record("./mixed_workload 3", 1, "syscalls:sys_enter_getppid"),
    [MIXED_WORKLOAD],
)
SWITCH_JOB = Job(
    "switch", format_attached_record(period=1, event="sched:sched_switch"), [MIXED_WORKLOAD]
)
KERNEL_SAMPLES_JOB = Job("with_kernel", format_attached_record(event="cycles"), [MIXED_WORKLOAD])
DEEP_STACK_JOB = Job(
    "recursion",
    format_dense_record("./recursion", 10007),
    [Program("recursion", f"{GCC} -O2", ["deep_stack.c", "spin.c"])],
)

# The start of a PERF_RECORD_HEADER_FEATURE of 24 bytes, for HEADER_E_MACHINE
E_MACHINE_RECORD = struct.pack("<IHHQ", 80, 0, 24, 33)


def find_folded_chains(text, leaf):
    return {chain for chain in re.findall(r"\S+;\S+", text) if chain.endswith(";" + leaf)}


def run_script_on_stdin(recording, path):
    with path.open("rb") as data:
        return run_perf("script", "-i", "-", "--symfs", recording.symfs, *SCRIPT_FIELDS, stdin=data)


def assert_only_sort_chain(chains):
    [chain] = chains
    assert re.fullmatch(r"_start;.*;main;sort;.*;compare;(inlined_step[^;]*;)?spin", chain)


@use_backend_recording(PROFILE_JOB)
@pytest.mark.parametrize("target", HOST_TARGETS)
def test_report_shows_complete_chains(recording, target):
    options = ["--stdio", "--no-children", "--no-inline", "--call-graph=folded,0,caller"]
    result = run_perf("report", *get_input_options(recording), *options, target=target)
    assert_only_sort_chain(find_folded_chains(result.stdout, "spin"))
    assert result.stderr == ""


@use_backend_recording(TOP_JOB)
def test_top_shows_complete_chains(recording):
    assert_only_sort_chain(find_folded_chains(recording.output.replace(" (inlined)", ""), "spin"))
    assert recording.get_path("err").read_text() == ""


@use_backend_recording(TRACE_JOB)
def test_trace_shows_complete_chains(recording):
    calls = recording.output.split(" getppid(")[1:]
    assert len(calls) == 3
    for call in calls:
        assert re.findall(r"(\w+) \(/work/mixed_workload\)", call) == [
            "call_getppid",
            "main",
            "_start",
        ]


@use_backend_recording(PIPE_JOB)
def test_pipe_mode_gives_the_same_chains_on_guest_and_host(recording):
    assert set(count_chains(recording.output, "spin")) == {SORT_CHAIN}
    result = run_script_on_stdin(recording, recording.get_path("data"))
    assert count_chains(result.stdout, "spin") == count_chains(recording.output, "spin")


@use_backend_recording(PIPE_JOB)
def test_pipe_without_header_e_machine_is_unwound(recording, tmp_path):
    """perf 6.x sends only the architecture's name."""
    expected = count_chains(recording.output, "spin")
    stream = recording.get_path("data").read_bytes()
    start = stream.index(E_MACHINE_RECORD)
    (tmp_path / "old_stream").write_bytes(stream[:start] + stream[start + 24 :])
    result = run_script_on_stdin(recording, tmp_path / "old_stream")
    assert count_chains(result.stdout, "spin") == expected


@use_backend_recording(SYSCALL_JOB)
def test_system_call_tracepoint_has_complete_chains(recording):
    assert count_chains(run_script(recording).stdout) == {"libc call_getppid main libc _start": 3}


@use_backend_recording(SWITCH_JOB)
def test_context_switch_tracepoint_has_complete_chains(recording):
    text = run_script(recording, "--fields=trace,ip,sym,dso", "--no-inline").stdout
    sleeping_samples = [sample for sample in text.split("\n\n") if re.search(r"\bS ==> ", sample)]
    assert len(sleeping_samples) >= 5
    assert set(count_chains("\n\n".join([*sleeping_samples, ""]))) == {
        "libc sleep_20ms main libc _start"
    }


@use_backend_recording(PROFILE_JOB, KERNEL_SAMPLES_JOB, DEEP_STACK_JOB)
@pytest.mark.parametrize("target", HOST_TARGETS)
def test_inject_preserves_every_frame(recording, tmp_path, target):
    # PERF_CONTEXT_USER occupies one of a chain's 127 entries.
    expected = [stack[:126] for stack in parse_addresses(run_script(recording).stdout)]
    converted = tmp_path / "converted"
    convert_call_chains(recording, converted, target=target)
    assert parse_addresses(run_script(recording, data=converted).stdout) == expected
    assert converted.stat().st_size < recording.get_path("data").stat().st_size / 10


@use_backend_recording(PROFILE_JOB)
def test_script_resolves_inline_frames_and_source_lines(recording):
    source = (TEST_DIRECTORY / "mixed_workload.c").read_text().splitlines()

    def get_line_pattern(text):
        [number] = [number for number, source_line in enumerate(source, 1) if text in source_line]
        return rf"\s+mixed_workload\.c:{number}\b"

    samples = run_script(recording, "--fields=ip,sym,srcline", "--inline").stdout.split("\n\n")
    in_spin = [sample for sample in samples if " spin\n" in sample]
    assert len(in_spin) == count_chains(recording.output)[SORT_CHAIN] > 0
    expected = rf"inlined_step{get_line_pattern('call of spin')}.*\(inlined\)"
    expected += rf".* compare{get_line_pattern('	inlined_step')}"
    expected += rf".* sort{get_line_pattern('call of qsort')}"
    assert all(re.search(expected, sample, re.DOTALL) for sample in in_spin), in_spin[0]


@use_backend_recording(PROFILE_JOB)
def test_unwind_style_selects_the_unwinder(recording, tmp_path):
    def unwind(*options, style=""):
        config = tmp_path / "config"
        config.write_text(f"[unwind]\nstyle = {style}\n" if style else "")
        return parse_stacks(run_script(recording, *SCRIPT_FIELDS, *options, config=config).stdout)

    complete_stacks = parse_stacks(recording.output)
    by_libdw = unwind("--unwind-style=libdw")
    assert by_libdw != complete_stacks
    assert unwind(style="libdw") == by_libdw
    assert unwind(style="ehabi") == complete_stacks
    assert unwind("--unwind-style=ehabi", style="libdw") == complete_stacks
    assert unwind("--unwind-style=ehabi,libdw") == complete_stacks
