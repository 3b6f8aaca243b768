# SPDX-License-Identifier: GPL-2.0
"""Runs a seeded subset of each oracle, and checks that each detects an incorrect rule."""

import pytest

from beyond_c import GO, OCAML, X264
from binaries import HERE, LIBC_PACKAGE, LUA_BUILDS, LUA_PACKAGE, fetch_binaries
from dynamic import (
    BASH,
    FRAMES,
    LUA,
    NONLOCAL_JUMPS,
    SQLITE,
    build_tracer,
    classify_chain,
    trace_backend,
    trace_walker,
)
from static import LIVE_REGISTER, OTHER_BASE, build_rule_printer, classify_rule, compare_rules
from tiers import mark_extended

FAULT_INJECTION = (HERE / "fault_injection.c", "-Wl,--wrap=arm32_analyse")


@pytest.fixture(scope="module")
def tracer(tmp_path_factory):
    return build_tracer(tmp_path_factory.mktemp("dynamic"))


@pytest.fixture(scope="module")
def rule_printer(tmp_path_factory):
    return build_rule_printer(tmp_path_factory.mktemp("static"))


@pytest.fixture(scope="module")
def faulty_tracer(tmp_path_factory):
    return build_tracer(tmp_path_factory.mktemp("dynamic"), *FAULT_INJECTION)


@pytest.fixture(scope="module")
def faulty_rule_printer(tmp_path_factory):
    return build_rule_printer(tmp_path_factory.mktemp("static"), *FAULT_INJECTION)


def get_test_id(traced):
    return getattr(traced, "name", None)


@pytest.mark.parametrize("traced", [SQLITE, *FRAMES], ids=get_test_id)
def test_walker_chains_match_the_shadow_stack(tracer, traced):
    results = trace_walker(tracer, traced)
    for sample_kind, min_count in (("step", 50_000), ("address", 5_000)):
        assert results.count_classified(sample_kind) > min_count
        assert results.get_percentage(sample_kind, "correct") >= 99.9, results.format_top_failures()
        assert not results.counts[sample_kind, "incorrect"], results.format_top_failures()


@pytest.mark.parametrize("traced", [*mark_extended(SQLITE), FRAMES[2], FRAMES[-1]], ids=get_test_id)
def test_backend_chains_match_the_shadow_stack(tracer, traced):
    results = trace_backend(tracer, traced)
    assert results.count_classified("step") > 2_500
    assert results.get_percentage("step", "correct") >= 99.9, results.format_top_failures()
    for sample_kind in ("step", "address"):
        assert results.get_percentage(sample_kind, "incorrect") < 0.02, (
            results.format_top_failures()
        )


@pytest.mark.parametrize(
    ("actual", "result"),
    [("a b c", "correct"), ("a b", "truncated"), ("a c", "incorrect"), ("a b c d", "incorrect")],
)
def test_classify_chain_compares_every_frame(actual, result):
    assert classify_chain(["a", "b", "c"], actual.split()) == result


@pytest.mark.parametrize(
    ("traced", "min_correct"),
    [
        (BASH, 99.9),
        *mark_extended(
            (LUA["GCC -O0 Thumb"], 99.9),
            # clang does not save lr in the functions that raise Lua's errors.
            (LUA["new clang -O0 Thumb"], 99),
            (LUA["new clang -O2 ARM, no PIE"], 99),
        ),
        *((traced, 97.5) for traced in NONLOCAL_JUMPS),
    ],
    ids=get_test_id,
)
def test_hard_cases_are_truncated_rather_than_incorrect(tracer, traced, min_correct):
    results = trace_walker(tracer, traced)
    assert results.get_percentage("address", "correct") >= min_correct, (
        results.format_top_failures()
    )
    for sample_kind in ("step", "address"):
        assert not results.counts[sample_kind, "incorrect"], results.format_top_failures(None)


@pytest.mark.parametrize(
    ("traced", "min_correct"), [(GO, 99.9), *mark_extended((OCAML, 99), (X264, 99.9))],
    ids=get_test_id,
)
def test_other_languages_match_the_shadow_stack(tracer, traced, min_correct):
    results = trace_walker(tracer, traced)
    assert results.count_classified("step") > 50_000
    assert results.get_percentage("step", "correct") >= min_correct, results.format_top_failures()
    assert results.get_percentage("step", "incorrect") < 0.02, results.format_top_failures()


@pytest.mark.parametrize(
    ("entry", "min_correct", "max_incorrect"),
    [
        (LIBC_PACKAGE, 99.9, 0.02),
        (LUA_PACKAGE, 99.95, 0),
        *mark_extended(
            (LUA_BUILDS["GCC -O0 Thumb"], 99.95, 0),
            # clang does not save lr in functions that never return.
            (LUA_BUILDS["clang -O2 ARM"], 98.5, 0),
        ),
    ],
)
def test_rules_match_debug_frame(rule_printer, entry, min_correct, max_incorrect):
    first, *others = (
        compare_rules(rule_printer, binary, fraction=0.5) for binary in fetch_binaries(entry)
    )
    results = sum(others, first)
    for sample_kind in ("address", "return"):
        total_count = sum(n for (kind, _), n in results.counts.items() if kind == sample_kind)
        assert results.count_classified(sample_kind) > max(1_500, 0.9 * total_count)
        assert results.get_percentage(sample_kind, "incorrect") <= max_incorrect, (
            results.format_top_failures()
        )
    assert results.get_percentage("address", "correct") >= min_correct, (
        results.format_top_failures()
    )


@pytest.mark.extended
@pytest.mark.parametrize(
    ("fault", "result"),
    [("stale lr", "incorrect"), ("frame size", "incorrect"), ("false outermost", "truncated")],
)
def test_dynamic_oracle_detects_injected_fault(faulty_tracer, monkeypatch, fault, result):
    monkeypatch.setenv("FAULT", fault)
    assert trace_walker(faulty_tracer, FRAMES[-1]).get_percentage("address", result) > 1


@pytest.mark.extended
@pytest.mark.parametrize(
    ("fault", "result"),
    [("frame size", "incorrect"), ("r7 slot", "incorrect"), ("false outermost", "no rule")],
)
def test_static_oracle_detects_injected_fault(faulty_rule_printer, monkeypatch, fault, result):
    monkeypatch.setenv("FAULT", fault)
    results = compare_rules(faulty_rule_printer, fetch_binaries(LUA_PACKAGE)[0], fraction=0.1)
    assert results.get_percentage("return", result) > 30


@pytest.mark.parametrize(
    ("rule", "is_return_address", "result"),
    [
        ("1 13 8 0 -4 -8 45 0", False, "correct"),
        ("1 13 8 0 -8 -8 45 0", False, "incorrect"),
        ("1 13 8 0 57 -8 45 0", False, LIVE_REGISTER),
        ("1 13 8 0 57 -8 45 0", True, "incorrect"),
        ("1 13 16 0 57 -8 45 0", False, "incorrect"),
        ("1 7 8 0 -4 -8 45 0", False, OTHER_BASE),
        ("1 7 8 0 -8 -8 45 0", False, "incorrect"),
    ],
)
def test_classify_rule_excludes_only_possibly_correct_rules(rule, is_return_address, result):
    after_push_of_r7_and_lr = ("r13+8", "c-4", "c-8", "u")
    assert classify_rule(after_push_of_r7_and_lr, rule, is_return_address) == result
