# SPDX-License-Identifier: GPL-2.0
"""QEMU's model of the Raspberry Pi 2, with a distribution's kernel."""

import pytest

from board_report import parse_chain_results, parse_fields
from project import SCRIPTS, build_target, run, run_unchecked

BOOT_BOARD = SCRIPTS / "boot-board"


@pytest.mark.extended
def test_static_perf_unwinds_with_plain_g_on_a_stock_5_10():
    report = run(BOOT_BOARD, build_target("kernel-bullseye"), "board-check", "--duration", "1")
    fields = parse_fields(report)
    assert fields["board"] == "Raspberry Pi 2 Model B"
    assert fields["kernel"].startswith("5.10.") and fields["walker"] == "absent"
    assert parse_chain_results(report) == dict.fromkeys(["-g", "ehabi", "dwarf"], "ok")


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        ([], "expected a ZIMAGE argument"),
        (["missing"], "no such kernel: missing"),
        ([__file__], "there is no bcm2836-rpi-2-b.dtb below"),
        (["--timeout", "x", "zImage"], "--timeout must be a non-negative integer, got 'x'"),
    ],
)
def test_bad_arguments_are_rejected(arguments, expected_error):
    result = run_unchecked(BOOT_BOARD, *arguments)
    assert result.returncode != 0 and expected_error in result.stdout
