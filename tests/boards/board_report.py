# SPDX-License-Identifier: GPL-2.0
"""Parses the report of scripts/board-check."""

import re
from typing import NamedTuple


class Overhead(NamedTuple):
    cost_us: float
    rate_limit: str


def parse_fields(report: str) -> dict[str, str]:
    return dict(re.findall(r"^([\w ]+): +(.*)", report, re.MULTILINE))


def parse_chain_results(report: str) -> dict[str, str]:
    return dict(re.findall(r"^(\S+)(?: +\d+){4} +(ok|FAILED)$", report, re.MULTILINE))


def parse_overheads(report: str) -> dict[str, Overhead]:
    rows = re.findall(r"^(\w+) +\d+ +\d+ +\S+% +(\S+) .* (\S+)$", report, re.MULTILINE)
    return {path: Overhead(float(cost_us), rate_limit) for path, cost_us, rate_limit in rows}
