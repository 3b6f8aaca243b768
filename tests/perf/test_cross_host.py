# SPDX-License-Identifier: GPL-2.0
"""The host's perf produces the same call chains as the guest's perf."""

import pytest

from host_perf import (
    HOST_TARGETS,
    SCRIPT_FIELDS,
    copy_mapped_files,
    count_chains,
    parse_addresses,
    parse_causes,
    parse_stacks,
    run_perf,
    run_script,
)
from perf_jobs import (
    CLOCK_CHAIN,
    PER_EVENT_JOB,
    PIPE_JOB,
    PROFILE_JOB,
    SORT_CHAIN,
    use_backend_recording,
)
from project import run


@use_backend_recording(PROFILE_JOB)
def test_guest_perf_gives_complete_chains(recording):
    assert set(count_chains(recording.output, "spin")) == {SORT_CHAIN}
    assert set(count_chains(recording.output, "vdso")) == {CLOCK_CHAIN}
    assert all(
        chain.endswith("main libc _start") for chain in count_chains(recording.output, "libc ")
    )


@use_backend_recording(PROFILE_JOB)
@pytest.mark.parametrize("target", HOST_TARGETS)
def test_symfs_gives_the_same_chains_as_the_guest(recording, target):
    result = run_script(recording, target=target)
    assert parse_stacks(result.stdout) == parse_stacks(recording.output)
    assert result.stderr == ""


@use_backend_recording(PER_EVENT_JOB)
def test_per_event_call_graph_records_the_vdso_build_id(recording):
    assert set(count_chains(run_script(recording).stdout, "vdso")) == {CLOCK_CHAIN}


@use_backend_recording(PROFILE_JOB)
def test_archive_gives_the_same_chains_as_the_guest(recording, tmp_path):
    cache = tmp_path / "build ids"
    cache.mkdir()
    expected = parse_stacks(recording.output)
    run("tar", "-xf", recording.get_path("data.tar.bz2"), "-C", cache)
    result = run_perf(
        "--buildid-dir", cache, "script", "-f", "-i", recording.get_path("data"), *SCRIPT_FIELDS
    )
    assert parse_stacks(result.stdout) == expected
    assert result.stderr == ""


@use_backend_recording(PIPE_JOB)
def test_host_vdso_is_not_used_for_arm_samples(recording):
    """A pipe has no table of build ids, and so none for the vDSO."""
    result = run_script(recording)
    in_vdso = [stack for stack in parse_stacks(result.stdout) if stack[0][2] == "[vdso]"]
    assert {tuple(symbol for _, symbol, _ in stack) for stack in in_vdso} == {("[unknown]",)}
    [cause] = parse_causes(result.stderr)
    assert "[vdso] is missing" in cause


@use_backend_recording(PROFILE_JOB)
def test_section_headers_are_optional(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    before = run_script(recording, "-v", *SCRIPT_FIELDS, symfs=symfs)
    for path in [path for path in symfs.rglob("*") if path.is_file()]:
        run("llvm-objcopy-16", "--strip-sections", path)
    after = run_script(recording, "-v", *SCRIPT_FIELDS, symfs=symfs)
    assert "spin" not in after.stdout
    assert parse_addresses(after.stdout) == parse_addresses(before.stdout)
    assert after.stderr.count("from .ARM.exidx") == before.stderr.count("from .ARM.exidx") > 0
