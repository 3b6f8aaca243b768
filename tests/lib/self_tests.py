# SPDX-License-Identifier: GPL-2.0
"""The `perf test` suites that the series adds: their names, and the job that runs them."""

import re
import shlex

from host_perf import PerfSourceFile
from recorder import Job

SUITE_PATTERNS = ("ARM EHABI", "32-bit ARM callgraphs", "Off-CPU time")
UNIT_TESTS = dict.fromkeys(
    [
        "Entries in every model",
        "Invalid index sizes",
        "Valid opcodes",
        "Spare and reserved opcodes",
        "Rules from opcodes",
        "Opcodes that give no rule",
        "ARM EHABI unwinding",
        "ARM EHABI file truncated while open",
        "ARM EHABI functions without symbols",
        "Off-CPU time from context switches",
    ],
    "Ok",
)
EHABI = "Check 32-bit ARM callgraphs are complete with the ehabi unwinder"
KERNEL = "Check 32-bit ARM callgraphs are complete with the kernel's unwinder"

SHELL_FILES = (
    "test_arm32_callgraph_ehabi.sh",
    "test_arm32_callgraph_kernel.sh",
    "lib/arm32_callgraph.sh",
    "lib/perf_has_symbol.sh",
)
IN_GUEST = Job(
    "perf_test",
    f"""mkdir -p tests/shell/lib
mv test_arm32_callgraph_*.sh tests/shell
mv arm32_callgraph.sh perf_has_symbol.sh tests/shell/lib
perf test --sequential {shlex.join(SUITE_PATTERNS)} 2>&1""",
    files=[PerfSourceFile(f"tools/perf/tests/shell/{name}") for name in SHELL_FILES],
)


def parse_test_results(text):
    return dict(re.findall(r"^ *[\d.]+: (.*?) *: (Ok|Skip|FAILED)", text, re.MULTILINE))
