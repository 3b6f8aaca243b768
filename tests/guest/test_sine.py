# SPDX-License-Identifier: GPL-2.0
"""A C program built with no options, whose four call paths divide the time 3:2:1:1."""

from collections import Counter

import pytest

from checks import assert_recording_chains, select_samples_by_leaf
from fixtures import use_recording
from perf_report import parse_report
from programs import GCC, Program
from recorder import Job
from scenarios import MAIN_CHAIN

SINE = Job("sine", "record ./sine", [Program("sine", GCC, ["sine.c"], link="-lm")])
pytestmark = use_recording(SINE)

WEIGHTS = {("foo",): 3, ("foo", "bar"): 2, ("foo", "bar", "baz"): 1, ("foo", "baz"): 1}


def test_sin_and_its_plt_entry_have_the_correct_callers(recording):
    callers = [" ".join([*reversed(path), MAIN_CHAIN]) for path in WEIGHTS]
    chains = [f"{leaf} {caller}" for leaf in ("libm+", "sin@plt") for caller in callers]
    # While ld.so loads libm, it runs some of its code.
    in_loop = [
        sample
        for sample in recording.samples
        if "ld-linux-armhf" not in recording.oracle.get_labels(sample.frames)
    ]
    assert_recording_chains(recording, chains, in_loop)


def sum_percentages_by_path(entries, order):
    percentages = Counter()
    for entry in entries:
        for path, percent in entry.paths.items():
            outermost_first = path if order == "caller" else reversed(path)
            key = tuple(name for name in outermost_first if name in ("foo", "bar", "baz"))
            percentages[key] += percent
    return {path: percent for path, percent in percentages.items() if path and abs(percent) > 0.1}


def compute_fractal_percentages(recording):
    """A fractal tree divides a function's percentage among its callees, excluding self time."""
    self_sample_count = sum(
        len(select_samples_by_leaf(recording, name)) for name in ("foo", "bar", "baz")
    )
    sin_fraction = 1 - self_sample_count / len(recording.samples)
    foo = 100 / (3 * sin_fraction + 3 + 1)
    bar = 3 * foo / (2 * sin_fraction + 1)
    return dict(
        zip(WEIGHTS, (3 * sin_fraction * foo, 2 * sin_fraction * bar, bar, foo), strict=True)
    )


@pytest.mark.parametrize("children", ["children", "no-children"])
@pytest.mark.parametrize("order", ["caller", "callee"])
@pytest.mark.parametrize("tree", ["graph", "fractal"])
def test_report_shows_the_percentage_of_each_call_path(recording, tree, order, children):
    text = recording.run_perf("report", "--stdio", f"--{children}", "-g", f"{tree},0,{order}")
    entries = parse_report(text, fractal=tree == "fractal")
    expected = {path: 100 * weight / 7 for path, weight in WEIGHTS.items()}

    if children == "children":
        # Each function's entry includes its callees. perf prints them in caller order, and in
        # callee order the paths that lead to it.
        roots = ("[.] main",) if order == "caller" else ("[.] foo", "[.] bar", "[.] baz")
        entries = [entry for entry in entries if entry.columns.endswith(roots)]
        if order == "callee":
            expected = {
                path: sum(
                    percent
                    for descendant, percent in expected.items()
                    if descendant[: len(path)] == path
                )
                for path in expected
            }
        elif tree == "fractal":
            expected = compute_fractal_percentages(recording)
            # If the root has a single child, the first branch does show self time, as "[...]".
            [main] = entries
            # perf leaves that symbol uninitialised, so that "(inlined)" may follow.
            self_percent = sum(
                main.paths.pop(path) for path in list(main.paths) if "[...]" in path[-1]
            )
            expected = {
                path: percent * (1 - self_percent / 100) for path, percent in expected.items()
            }
    assert sum_percentages_by_path(entries, order) == pytest.approx(expected, abs=2)
