# SPDX-License-Identifier: GPL-2.0
"""The series' `perf test` suites pass where they can run, and skip where they cannot."""

from dataclasses import replace

import pytest

from fixtures import use_recording
from host_perf import HOST_TARGETS, run_perf
from project import build_target
from recorder import BACKEND, Setup
from self_tests import EHABI, IN_GUEST, KERNEL, SUITE_PATTERNS, UNIT_TESTS, parse_test_results


@pytest.mark.parametrize("target", HOST_TARGETS)
def test_host_passes_unit_tests_and_skips_shell_tests(target):
    result = run_perf("test", *SUITE_PATTERNS, target=target, cwd=build_target("perf-source"))
    results = parse_test_results(result.stderr + result.stdout)
    assert results == {**UNIT_TESTS, EHABI: "Skip", KERNEL: "Skip"}


@pytest.mark.extended
@use_recording(IN_GUEST, setups=[Setup("both", "kernel", "perf", "-g")])
def test_patched_kernel_passes_every_test(recording):
    assert parse_test_results(recording.output) == {**UNIT_TESTS, EHABI: "Ok", KERNEL: "Ok"}


@pytest.mark.extended
@use_recording(IN_GUEST, setups=[replace(BACKEND, kernel="kernel-stock")])
def test_stock_kernel_skips_the_walker_test(recording):
    assert parse_test_results(recording.output) == {**UNIT_TESTS, EHABI: "Ok", KERNEL: "Skip"}
