# SPDX-License-Identifier: GPL-2.0
"""board-check runs with BusyBox alone, and fails if the call chains are truncated or incorrect."""

import shutil

import pytest

from board_report import parse_chain_results, parse_fields, parse_overheads
from project import SCRIPTS, build_target, run_unchecked


def run_in_guest(directory, kernel, preparation=""):
    shutil.copy(SCRIPTS / "board-check", directory)
    script = f"{preparation}\nPATH=/run/busybox; exec sh board-check --duration 1 /job/bin/perf"
    boot = [SCRIPTS / "boot", "--kernel", build_target(kernel), "--shift", "4"]
    boot += ["--perf", build_target("perf-static"), "--timeout", "1800"]
    return run_unchecked(*boot, directory, "sh", "-c", script)


@pytest.mark.extended
def test_every_path_passes_on_a_patched_kernel(tmp_path):
    result = run_in_guest(tmp_path, "kernel")
    assert result.returncode == 0, result.stdout
    fields = parse_fields(result.stdout)
    assert (fields["walker"], fields["event"], fields["result"]) == ("present", "cycles", "ok")
    assert parse_chain_results(result.stdout) == dict.fromkeys(
        ["-g", "walker", "ehabi", "dwarf"], "ok"
    )

    overheads = parse_overheads(result.stdout)
    assert 0 < overheads["flat"].cost_us < overheads["walker"].cost_us < overheads["ehabi"].cost_us
    assert int(overheads["walker"].rate_limit) < int(overheads["flat"].rate_limit) < 100000


# The first makes board-check test a stock kernel's frame-pointer walk as if it were the walker.
INJECT_FAULTS = """
echo 'c0000000 T arm_user_unwind' >/tmp/kallsyms && mount --bind /tmp/kallsyms /proc/kallsyms
echo 1 >/proc/sys/kernel/panic_on_warn
"""


@pytest.mark.extended
def test_incomplete_chains_fail(tmp_path):
    result = run_in_guest(tmp_path, "kernel-stock", INJECT_FAULTS)
    assert result.returncode == 1, result.stdout
    assert parse_fields(result.stdout)["result"] == "FAILED"
    assert parse_chain_results(result.stdout) == dict.fromkeys(
        ["-g", "walker", "ehabi", "dwarf"], "FAILED"
    )
    assert "panic_on_warn is set" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["missing"], "no such file: ./missing"),
        (["/etc/passwd"], "/etc/passwd is not executable"),
        (["/bin/true"], "/bin/true is not a 32-bit program"),
        (["--duration", "0"], "--duration must be a positive integer, got '0'"),
        (["--duration"], "--duration must be a positive integer, got ''"),
        (["--fast"], "expected at most one argument, PERF, got '--fast'"),
    ],
)
def test_bad_arguments_are_rejected(arguments, expected_error, tmp_path):
    result = run_unchecked("sh", SCRIPTS / "board-check", *arguments, cwd=tmp_path)
    assert result.returncode == 2 and expected_error in result.stdout
