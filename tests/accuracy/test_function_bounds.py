# SPDX-License-Identifier: GPL-2.0
"""The functions that perf finds in stripped binaries, against the symbols of the originals."""

import pytest

from binaries import LIBC_PACKAGE, LUA_BUILDS, LUA_PACKAGE, fetch_binaries
from function_bounds import SymbolTable, classify_all_code, resolve_addresses
from programs import CLANG, GCC, WORKLOADS
from project import CROSS, run
from results import Results
from tiers import mark_extended


@pytest.mark.parametrize("entry", [LUA_PACKAGE, *mark_extended(LIBC_PACKAGE, *LUA_BUILDS.values())])
def test_addresses_are_in_functions_with_the_true_start(entry):
    results = sum(map(classify_all_code, fetch_binaries(entry)), Results())
    assert results.count_classified("function") > 1000
    assert results.get_percentage("function", "correct") >= 99, results.format_top_failures()


def test_incorrect_starts_are_detected():
    table = SymbolTable(fetch_binaries(LUA_PACKAGE)[0])
    previous, start = table.starts[100:102]
    starts = (start, previous, start + 2, None)
    results = [table.classify(start + 2, each) for each in starts]
    assert results == ["correct", "merged", "misplaced", "misplaced"]


def link_stripped(directory, compiler, *arguments):
    """Return a stripped file, and the address of each symbol of the original."""
    run(*compiler.split(), *arguments, "-o", directory / "original")
    run(f"{CROSS}strip", directory / "original", "-o", directory / "stripped")
    symbols = (line.split() for line in run(f"{CROSS}nm", directory / "original").splitlines())
    addresses = {words[2]: int(words[0], 16) for words in symbols if len(words) == 3}
    return directory / "stripped", addresses


@pytest.mark.parametrize("mode", ["-mthumb", "-marm"])
def test_each_kind_of_function_has_exact_bounds(mode, tmp_path):
    source = WORKLOADS / "adjacent_functions.S"
    stripped, addresses = link_stripped(tmp_path, GCC, mode, "-shared", "-nostdlib", source)
    last_bytes = {name[:-4]: end - 1 for name, end in addresses.items() if name.endswith("_end")}
    assert len(last_bytes) == 12
    for name, last_byte in last_bytes.items():
        start = addresses[name]
        expected = (name if name.startswith("exported") else f"fun_{start:x}", start)
        # Each perf starts without the bounds of the adjacent functions.
        assert resolve_addresses(stripped, [last_byte, start]) == [expected] * 2, name


@pytest.mark.parametrize(
    "compiler", [f"{GCC} -static", f"{GCC} -no-pie", f"{CLANG} -fuse-ld=lld-16"]
)
def test_names_are_link_time_addresses_and_data_has_none(compiler, tmp_path):
    stripped, addresses = link_stripped(tmp_path, compiler, "-O2", WORKLOADS / "blocking.c")
    start = addresses["run_long_body"]
    assert resolve_addresses(stripped, [start + 100, addresses["_IO_stdin_used"]]) == [
        (f"fun_{start:x}", start),
        ("[unknown]", None),
    ]
    assert resolve_addresses(tmp_path / "original", [start + 100]) == [("run_long_body", start)]
