# SPDX-License-Identifier: GPL-2.0
"""Measure the unwinder against the oracles, and print the docs' accuracy tables."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from beyond_c import (
    STATIC_DEVELOPMENT_SET,
    STATIC_HOLDOUT_SET,
    TRACED_DEVELOPMENT_SET,
    TRACED_HOLDOUT_SET,
    prepare_binary,
)
from binaries import DEVELOPMENT_SET, HOLDOUT_SET, fetch_binaries
from dynamic import HARD_CASES, PROGRAMS, TRACE_FUNCTIONS, ZLIB, build_tracer
from function_bounds import FUNCTION_PROGRAMS, classify_all_code, classify_executed_code
from project import JOBS, PROJECT, format_markdown_table, run
from results import CLASSIFICATIONS, Results
from static import build_rule_printer, compare_rules

ACCURACY_PAGE = PROJECT / "docs/accuracy.md"
OTHER_PAGES = {
    "functions": PROJECT / "docs/stripped-programs.md",
    "languages": PROJECT / "docs/runtimes.md",
}


def sum_in_parallel(function, inputs: Iterable) -> Results:
    with ProcessPoolExecutor(JOBS) as pool:
        return sum(pool.map(function, inputs), Results())


def format_metrics(results: Results, sample_kind: str, *failure_kinds: str) -> Iterator[str]:
    yield f"{results.count_classified(sample_kind):,}"
    yield f"{results.get_percentage(sample_kind, 'correct'):.3f}%"
    for failure in failure_kinds:
        percentage = results.get_percentage(sample_kind, failure)
        yield f"{results.counts[sample_kind, failure]:,} ({percentage:.3f}%)"


def trace_groups(tracer: Path, path: str, groups: dict) -> dict[str, Results]:
    trace_program = partial(TRACE_FUNCTIONS[path], tracer)
    return {name: sum_in_parallel(trace_program, group) for name, group in groups.items()}


def format_traces(path: str, results: dict[str, Results]) -> str:
    rows = []
    for name, result in results.items():
        steps = format_metrics(result, "step", "incorrect")
        rows.append([name, *steps, *format_metrics(result, "address", "incorrect")])
    heading = [path, "steps", "correct", "incorrect", "addresses", "correct", "incorrect"]
    return format_markdown_table(heading, rows)


def measure_dynamic(output_directory: Path) -> str:
    tracer = build_tracer(output_directory)
    tables = []
    for path in TRACE_FUNCTIONS:
        programs, cases = (trace_groups(tracer, path, groups) for groups in (PROGRAMS, HARD_CASES))
        total = sum(programs.values(), Results())
        tables.append(format_traces(path, {**programs, "**total**": total, **cases}))
    return "\n".join(tables)


def format_exclusions(holdout: Results, development: Results) -> str:
    reasons = {result for _, result in holdout.counts + development.counts} - set(CLASSIFICATIONS)
    columns = [(each, kind) for each in (holdout, development) for kind in ("address", "return")]
    rows = (
        [reason, *(f"{results.counts[kind, reason]:,}" for results, kind in columns)]
        for reason in sorted(reasons)
    )
    heading = ["excluded", "holdout set", "calls", "development set", "calls"]
    return format_markdown_table(heading, rows)


def measure_static(output_directory: Path) -> str:
    compare_binary = partial(compare_rules, build_rule_printer(output_directory))
    set_results, rows = [], []
    for set_name, entries in (("holdout set", HOLDOUT_SET), ("development set", DEVELOPMENT_SET)):
        files = [file for entry in entries for file in fetch_binaries(entry)]
        results = sum_in_parallel(compare_binary, files)
        set_results.append(results)
        for sample_kind, title in (("address", f"{len(files)} binaries"), ("return", "calls only")):
            metrics = format_metrics(results, sample_kind, "no rule", "incorrect")
            rows.append([f"{set_name}, {title}", *metrics])

    heading = ["part", "addresses", "correct", "no rule", "incorrect"]
    return f"{format_markdown_table(heading, rows)}\n{format_exclusions(*set_results)}"


def merge_sets(development_set: dict, holdout_set: dict) -> dict:
    return development_set | {f"{name}, holdout set": group for name, group in holdout_set.items()}


def measure_languages(output_directory: Path) -> str:
    tracer = build_tracer(output_directory)
    groups = merge_sets(TRACED_DEVELOPMENT_SET, TRACED_HOLDOUT_SET)
    tables = [format_traces(path, trace_groups(tracer, path, groups)) for path in TRACE_FUNCTIONS]

    compare_binary = partial(compare_rules, build_rule_printer(output_directory))
    rows = []
    for name, entries in merge_sets(STATIC_DEVELOPMENT_SET, STATIC_HOLDOUT_SET).items():
        files = [prepare_binary(entry, output_directory) for entry in entries]
        results = sum_in_parallel(compare_binary, files)
        rows.append([name, *format_metrics(results, "address", "no rule", "incorrect")])
    heading = ["`.debug_frame`", "addresses", "correct", "no rule", "differs"]
    return "\n".join([*tables, format_markdown_table(heading, rows)])


def format_function_row(name: str, results: Results) -> list[str]:
    failure_kinds = ("merged", "misplaced")
    return [name, *format_metrics(results, "function", *failure_kinds)]


def measure_functions(output_directory: Path) -> str:
    classify_program = partial(classify_executed_code, build_tracer(output_directory))
    rows = [
        format_function_row(f"samples, {name}", sum_in_parallel(classify_program, programs))
        for name, programs in FUNCTION_PROGRAMS.items()
    ]
    for set_name, entries in (("holdout set", HOLDOUT_SET), ("development set", DEVELOPMENT_SET)):
        files = [file for entry in entries for file in fetch_binaries(entry)]
        results = sum_in_parallel(classify_all_code, files)
        rows.append(format_function_row(f"all code, {set_name}, {len(files)} binaries", results))
    return format_markdown_table(["", "count", "true start", "merged", "other"], rows)


def measure_guest(_: Path) -> str:
    return run(PROJECT / "tests/guest/run", stderr=None)


PARTS = {
    "dynamic": measure_dynamic,
    "static": measure_static,
    "languages": measure_languages,
    "functions": measure_functions,
    "guest": measure_guest,
}


def collect_failures(output_directory: Path, name: str, path: str) -> Results:
    groups = (PROGRAMS | HARD_CASES | TRACED_DEVELOPMENT_SET).values()
    candidates = (program for group in groups for program in group if program not in ZLIB)
    programs = [program for program in candidates if name in program.name]
    if programs:
        tracer = build_tracer(output_directory)
        return sum_in_parallel(partial(TRACE_FUNCTIONS[path], tracer), programs)
    files = [file for entry in DEVELOPMENT_SET if name in entry for file in fetch_binaries(entry)]
    if not files:
        sys.exit(f"--failures {name}: matches no traced program and no entry of DEVELOPMENT_SET")
    return sum_in_parallel(partial(compare_rules, build_rule_printer(output_directory)), files)


def update_page(part: str, tables: str) -> None:
    page = OTHER_PAGES.get(part, ACCURACY_PAGE)
    section_pattern = re.compile(rf"(<!-- {part} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, match_count = section_pattern.subn(
        lambda match: f"{match[1]}\n{tables}\n{match[2]}", page.read_text()
    )
    if not match_count:
        sys.exit(f"{page} has no <!-- {part} --> section")
    page.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/accuracy/run", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--update", action="store_true", help="also write the tables into the docs"
    )
    parser.add_argument(
        "--failures",
        metavar="NAME",
        help="instead, list the failures in the traced programs that match, or else in the "
        "matching packages of the development set",
    )
    parser.add_argument("--path", choices=TRACE_FUNCTIONS, default="walker", help="for --failures")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as output_directory:
        if arguments.failures:
            results = collect_failures(Path(output_directory), arguments.failures, arguments.path)
            print(results.format_top_failures(None))
            return
        for part in arguments.only:
            tables = PARTS[part](Path(output_directory))
            print(f"## {part}\n\n{tables}", flush=True)
            if arguments.update:
                update_page(part, tables)


if __name__ == "__main__":
    main()
