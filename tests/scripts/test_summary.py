# SPDX-License-Identifier: GPL-2.0
"""`make test` counts as passed only what ran and passed, and builds only the quick targets."""

import os
import shutil
import sys

import pytest

from project import PROJECT, run_unchecked


def run_suite(directory, **modules):
    tests = directory / "tests"
    tests.mkdir()
    shutil.copy(PROJECT / "pytest.ini", directory)
    shutil.copy(PROJECT / "tests/conftest.py", tests)
    (tests / "lib").symlink_to(PROJECT / "tests/lib")
    for name, source in modules.items():
        (tests / f"test_{name}.py").write_text(source)
    pytest_command = (sys.executable, "-m", "pytest", "--numprocesses=1", "--dist=loadgroup")
    # Without its own --basetemp, this pytest would delete the directories of earlier runs.
    pytest_command += ("--basetemp", directory / "temp")
    environment = os.environ | {"PERF_THUMB_AVOID_STOCK_BUILDS": "1"}
    return run_unchecked(*pytest_command, cwd=directory, env=environment, timeout=300)


@pytest.mark.parametrize(
    ("source", "failed"),
    [
        ("", 0),
        ("def test(): assert False", 1),
        ("def test(): pytest.skip()", 1),
        ("@pytest.mark.skip\ndef test(): pass", 1),
        ("@pytest.mark.xfail\ndef test(): assert False", 1),
        ("@pytest.mark.parametrize('a', [])\ndef test(a): pass", 1),
        ("@pytest.fixture\ndef a():\n yield\n raise OSError\ndef test(a): pass", 1),
        ("pytest.importorskip('missing')", 1),
        ("import missing", 1),
    ],
)
def test_last_line_and_status(tmp_path, source, failed):
    result = run_suite(tmp_path, good="def test(): pass\n", other=f"import pytest\n{source}\n")
    assert result.stdout.splitlines()[-1] == f"1 passed, {failed} failed"
    assert result.returncode == failed


def test_quick_test_cannot_build_extended_target(tmp_path):
    source = "from project import build_target\ndef test(): build_target('kernel-stock')\n"
    output = run_suite(tmp_path, slow=source).stdout
    assert "target kernel-stock is too slow for make test" in output
    assert output.splitlines()[-1] == "0 passed, 1 failed"
