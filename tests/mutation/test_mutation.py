# SPDX-License-Identifier: GPL-2.0
"""Measures the unit tests by their branch coverage, and by the mutants that they kill."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from backend import (
    get_backend_directory,
    get_backend_options,
    get_tools_directory,
    list_backend_sources,
)
from core import CORE, build_with_core, get_compile_command, prepare_suite_sources
from mutation.mutate import MUTATED_HEADERS, MutationTester
from project import run

HERE = Path(__file__).parent
COVERAGE_OPTIONS = ["-O0", "--coverage"]
MIN_BRANCH_COVERAGE = 0.95

# The files that decide whether a caller is reported. The searches are heuristic, and are omitted.
MUTATED_FILES = (
    "analysis/analyse.c",
    "analysis/rule.c",
    "analysis/sigreturn.c",
    "step/frame.c",
    "step/replay.c",
    "step/signal.c",
    "step/step.c",
    "window.c",
    *MUTATED_HEADERS,
)
# These remove a fast path. The statement that follows gives the same result.
EQUIVALENT_MUTANTS = (
    "check removed: if (location == ARM32_LOC_REG(reg))",
    "check removed: if (!read_halfword(code, pc - distance, &halfword) ||",
)


def assert_branch_coverage(program: Path, root: Path, file_pattern: str):
    """Run `program`. Count the files whose path relative to `root` matches `file_pattern`."""
    run(program)
    counts = Counter()
    reports = run("gcov", "--branch-probabilities", "--json-format", "--stdout",
                  *program.parent.glob("*.gcda"), stderr=None)
    # The branches of an inline function are in the report of every file that uses it.
    for file in (each for report in reports.splitlines() for each in json.loads(report)["files"]):
        path = Path(file["file"]).resolve()
        if path.is_relative_to(root) and re.fullmatch(file_pattern, str(path.relative_to(root))):
            for line in file["lines"]:
                for index, branch in enumerate(line["branches"]):
                    counts[f"{path.name}:{line['line_number']}", index] += branch["count"]
    missed = [location for (location, _), count in counts.items() if not count]
    print(f"{len(counts) - len(missed)} of {len(counts)} branches; missed:", *missed)
    assert 1 - len(missed) / len(counts) >= MIN_BRANCH_COVERAGE


def test_unit_tests_cover_the_branches_of_the_core(tmp_path):
    sources = prepare_suite_sources(tmp_path)
    program = build_with_core(tmp_path / "core", *COVERAGE_OPTIONS, *sources)
    assert_branch_coverage(program, CORE, r"(?!tests/).*")


def test_unit_tests_cover_the_branches_of_the_ehabi_decoder(tmp_path):
    perf_tests = get_tools_directory() / "perf/tests"
    options = get_backend_options("perf", "perf/tests", "perf/util", "perf/util/include")
    options += ["-w", *COVERAGE_OPTIONS]
    sources = list_backend_sources("exidx.c", "opcodes.c", "opcodes-rule.c")
    sources += [perf_tests / f"ehabi-{name}.c" for name in ("index", "opcodes", "program")]
    program = tmp_path / "decoder"
    run(*get_compile_command(), *options, *sources, HERE / "table_tests.c", "-lelf", "-o", program)
    assert_branch_coverage(program, get_backend_directory(), r"(exidx|opcodes.*)\.c")


@pytest.fixture(scope="module")
def mutation_tester(tmp_path_factory):
    return MutationTester(tmp_path_factory.mktemp("mutants"))


@pytest.mark.extended
@pytest.mark.parametrize("file", MUTATED_FILES)
def test_unit_tests_kill_every_mutant(mutation_tester, file):
    results = list(mutation_tester.run_mutants(file))
    print(f"{len(results)} mutants")
    assert results
    survivors = [description for description, is_killed in results if not is_killed]
    assert [each for each in survivors if each.split(": ", 1)[1] not in EQUIVALENT_MUTANTS] == []
