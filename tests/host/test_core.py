# SPDX-License-Identifier: GPL-2.0
"""The core's KUnit suites, on this machine under ASan and UBSan, and under MSan."""

import re

import pytest

from core import CHECKERS, SUITES, build_with_core, prepare_suite_sources
from project import run_unchecked

CASES = [case for path in SUITES for case in re.findall(r"KUNIT_CASE\((\w+)", path.read_text())]


@pytest.fixture(scope="module", params=CHECKERS)
def suite_result(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("core")
    checker = CHECKERS[request.param]
    sources = prepare_suite_sources(directory)
    return run_unchecked(build_with_core(directory / "suites", *sources, compiler=checker))


@pytest.mark.parametrize("case", CASES)
def test_case_passes(suite_result, case):
    assert f"ok {case}" in suite_result.stdout.splitlines(), suite_result.stdout


def test_sanitizers_report_nothing(suite_result):
    assert suite_result.returncode == 0, suite_result.stdout
