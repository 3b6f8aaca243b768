# SPDX-License-Identifier: GPL-2.0
"""A stack dump that ends at the top of the address space leaves its record aligned."""

import re

import pytest

from project import SCRIPTS, build_target, run

# perf refuses a file with a misaligned record, unless it has this project's patches.
JOB = """
echo 0 >/proc/sys/kernel/randomize_va_space
perf record -e cycles:u -c 10007 --call-graph dwarf env true
perf report --dump-raw-trace | grep ustack
"""


@pytest.mark.extended
def test_stock_perf_reads_clipped_dumps(tmp_path):
    options = ["--kernel", build_target("kernel"), "--perf", build_target("perf-stock")]
    output = run(SCRIPTS / "boot", *options, tmp_path, "bash", "-ec", JOB)
    sizes = {int(size) for size in re.findall(r"ustack: size (\d+)", output)}
    assert len(sizes) > 3, "the dumps were not clipped"
    assert {size % 8 for size in sizes} == {0}
