# SPDX-License-Identifier: GPL-2.0
"""make demo shows complete call trees beside the flat one. test_release.py runs its own example."""

import re
import sys

import pytest

from project import CROSS, PROJECT, SCRIPTS, run, run_unchecked
from project_copy import run_demo

USER_PROGRAM = """
#include <string.h>

__attribute__((noinline)) void own_function(void) { for (int i = 0; i < 20000000; i++) asm(""); }
int main(int argc, char **argv) { if (argc == 2 && !strcmp(argv[1], "a b")) own_function(); }
"""


@pytest.mark.extended
@pytest.mark.xdist_group("demo")
def test_user_program_is_profiled(tmp_path):
    source, program = tmp_path / "own.c", tmp_path / "it's $(my) program"
    source.write_text(USER_PROGRAM)
    run(f"{CROSS}gcc", "-O1", "-o", program, source)
    output = run_demo(PROJECT, f"PROGRAM={program}", "ARGS='a b'")
    assert len(re.findall(r"%  +own_function$", output, re.MULTILINE)) == 2, output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "no such program: missing"),
        ([__file__], "not a little-endian 32-bit ARM program"),
        (["--files", "missing"], "no such directory: missing"),
        (["--seconds", "1.5"], "must be a positive integer"),
        (["--linux"], "--linux requires a value"),
        (["--linux", "missing"], "no such Linux tree or tarball: missing"),
    ],
)
def test_invalid_argument_is_reported(arguments, cause, tmp_path):
    result = run_unchecked(SCRIPTS / "demo", *arguments, cwd=tmp_path)
    assert result.returncode and cause in result.stdout, result.stdout


def test_call_tree_counts_every_sample(tmp_path):
    samples, empty = tmp_path / "samples", tmp_path / "empty"
    complete_sample = (
        "app 1000 cycles:P: \n"
        "\t  120 [unknown] (/lib/libc.so.6)\n"
        "\t  4f0 std::map<int, less<int> >::operator< (/work/app (1))\n"
        "\t  5a2 main (/work/app (1))\n\n"
    )
    samples.write_text(complete_sample * 3 + "app 1000 cycles:P: \n\n")
    empty.write_text("")
    script = SCRIPTS / "lib/call_trees.py"
    output = run(sys.executable, "-B", script, "A", empty, "B", samples, env={})
    assert [re.sub(r" +\|", "|", line) for line in output.strip().splitlines()] == [
        "A| B",
        "0 samples| 4 samples, 75.0% under main",
        "|",
        "|  75.0% main",
        "|  75.0%  std::map::operator<",
        "|  75.0%   [libc.so.6]",
        "|  25.0% [no frames]",
    ]
