# SPDX-License-Identifier: GPL-2.0
"""The backend has no memory leaks, uninitialized reads or data races."""

import pytest

from host_perf import SCRIPT_FIELDS, get_input_options, parse_stacks
from perf_jobs import PROFILE_JOB, use_backend_recording
from project import build_target, get_perf_environment, run

pytestmark = pytest.mark.extended

MEMCHECK = ("--leak-check=full", "--errors-for-leak-kinds=definite,indirect")


def run_valgrind(options, *arguments):
    command = ["valgrind", "--quiet", "--error-exitcode=99", *options, build_target("perf-host")]
    return run(*command, *arguments, env=get_perf_environment())


def test_unit_tests_pass_memcheck():
    assert run_valgrind(MEMCHECK, "test", "--dont-fork", "ARM EHABI").count(": Ok") == 8


def test_concurrent_unwinding_passes_helgrind():
    assert ": Ok" in run_valgrind(["--tool=helgrind"], "test", "--dont-fork", "ARM EHABI unwinding")


@use_backend_recording(PROFILE_JOB)
def test_script_passes_memcheck(recording):
    expected = parse_stacks(recording.output)
    inputs = get_input_options(recording)
    assert parse_stacks(run_valgrind(MEMCHECK, "script", *inputs, *SCRIPT_FIELDS)) == expected
