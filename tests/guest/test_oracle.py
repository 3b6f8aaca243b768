# SPDX-License-Identifier: GPL-2.0
"""The oracle and the assertions accept correct call chains and reject incorrect ones."""

from pathlib import Path

import pytest

from binary import Binary
from checks import assert_accurate, assert_chains, assert_no_incorrect_frame
from oracle import AccuracyMetrics, Oracle
from perf_data import RawSample
from programs import GCC, Program
from project import CROSS, run
from samples import Frame, Sample, convert_return_addresses, extract_user_chains, parse_samples

PROGRAM = Program("call_sites", GCC, ["call_sites.S"], callbacks="callback")


def read_symbols(path, *options):
    """Return addresses by name. In these position-independent files they equal the file offsets."""
    listing = run(CROSS + "nm", "--defined-only", *options, path)
    return {
        name.split("@")[0]: int(address, 16)
        for address, _, name in map(str.split, listing.splitlines())
    }


class SampleFactory:
    """Creates chains from symbols of PROGRAM and libc, each with an optional +offset."""

    def __init__(self, directory):
        PROGRAM.build(directory)
        libc = Path(run(GCC, "-print-file-name=libc.so.6").strip())
        self.oracle = Oracle({"program": PROGRAM.load_binary(directory), "libc": Binary(libc)})
        self.frames = {"unmapped": Frame(0x1001, "[unknown]", 0)}
        for file, table in (
            ("libc", read_symbols(libc, "-D")),
            ("program", read_symbols(directory / PROGRAM.name)),
        ):
            self.frames |= {name: Frame(address, file, address) for name, address in table.items()}

    def create_chain(self, text):
        words = (word.partition("+") for word in text.split())
        return tuple(self.frames[name].add_offset(int(offset or 0)) for name, _, offset in words)

    def create_samples(self, *counted_chains):
        return [
            Sample(1, 1, False, self.create_chain(text))
            for count, text in counted_chains
            for _ in range(count)
        ]


@pytest.fixture(scope="module")
def factory(tmp_path_factory):
    return SampleFactory(tmp_path_factory.mktemp("oracle"))


@pytest.mark.parametrize(
    "chain",
    [
        "",
        "leaf",
        "leaf arm_calls_leaf main_calls_arm",
        "tail main_calls_tail",
        "leaf main_calls_tail",
        "callback main_calls_pointer",
        "callback arm_calls_pointer",
        "getppid main_calls_pointer",
        "getpid main_calls_getpid",
        "leaf noreturn_calls_leaf after_noreturn_calls_noreturn",
        "callback restorer leaf arm_calls_leaf",
        "restorer+4 leaf arm_calls_leaf",
    ],
)
def test_correct_chain_is_accepted(factory, chain):
    assert factory.oracle.find_error(factory.create_chain(chain)) is None


@pytest.mark.parametrize(
    ("chain", "error"),
    [
        ("leaf main_calls_nothing", "frame 1: not in a call instruction"),
        ("callback arm_jumps", "frame 1: not in a call instruction"),
        ("leaf arm_calls_leaf+-2", "frame 1: not in a call instruction"),
        ("leaf arm_calls_leaf+2", "frame 1: not in a call instruction"),
        ("leaf arm_calls_leaf+1", "frame 1: not the last byte of a call"),
        ("leaf+1 arm_calls_leaf", "frame 0: odd instruction address"),
        ("leaf unmapped", "frame 1: not in code"),
        ("callback data_like_a_call", "frame 1: not in code"),
        ("leaf main_calls_arm", "frame 1: call cannot reach the callee"),
        ("leaf arm_calls_leaf arm_calls_leaf", "frame 2: call cannot reach the callee"),
        ("leaf arm_calls_leaf main_calls_tail", "frame 2: call cannot reach the callee"),
        ("callback main_calls_tail", "frame 1: call cannot reach the callee"),
        ("leaf main_calls_pointer", "frame 1: call cannot reach the callee"),
        ("getppid main_calls_getpid", "frame 1: call cannot reach the callee"),
        ("getpid arm_calls_leaf", "frame 1: call cannot reach the callee"),
        ("after_noreturn after_noreturn_calls_noreturn", "frame 1: call cannot reach the callee"),
        ("leaf restorer arm", "frame 1: callee is not a signal handler"),
        ("callback restorer arm_calls_leaf", "frame 2: odd instruction address"),
        ("callback restorer leaf main_calls_arm", "frame 3: call cannot reach the callee"),
        ("callback leaf arm_calls_leaf", "frame 1: not the last byte of a call"),
    ],
)
def test_incorrect_chain_is_rejected(factory, chain, error):
    assert factory.oracle.find_error(factory.create_chain(chain)) == error


def test_complete_chain_ends_at_a_thread_entry(factory):
    clone = factory.oracle.resolve_address(factory.frames["__clone"])[0].exports["__clone"][0]
    for chain in "_start", f"__clone+{clone.size}":
        assert factory.oracle.is_complete(factory.create_chain(chain))
    for chain in "", "main", "__clone", "call_weak_fn", "leaf main_calls_tail", "leaf _start+1":
        assert not factory.oracle.is_complete(factory.create_chain(chain))


def test_metrics_count_empty_samples(factory):
    samples = factory.create_samples((4, "_start"), (3, ""), (2, "leaf"), (1, "leaf _start+1"))
    assert factory.oracle.compute_metrics(samples) == AccuracyMetrics(
        sample_count=10, complete_count=4, incorrect_count=1
    )


def test_assert_accurate_enforces_its_bounds(factory):
    def check_samples(complete_count, empty_count, incorrect_count):
        chains = (complete_count, "_start"), (empty_count, ""), (incorrect_count, "leaf unmapped")
        assert_accurate(factory.oracle, factory.create_samples(*chains))

    check_samples(9990, 9, 1)
    with pytest.raises(AssertionError, match="too few complete"):
        check_samples(9989, 11, 0)
    with pytest.raises(AssertionError, match="too many samples with incorrect frames"):
        check_samples(9998, 0, 2)
    with pytest.raises(AssertionError, match="too few samples"):
        check_samples(100, 0, 0)


def test_one_incorrect_frame_fails_the_assertion(factory):
    with pytest.raises(AssertionError, match="incorrect frames"):
        assert_no_incorrect_frame(
            factory.oracle, factory.create_samples((5000, "_start"), (1, "leaf unmapped"))
        )


@pytest.mark.parametrize(
    ("expected", "message"),
    [
        (["leaf arm"], "unexpected chains"),
        (["leaf arm main _start"], "unexpected chains"),
        (["leaf arm{2} main"], "unexpected chains"),
        (["leaf arm main", "leaf main"], "no sample has"),
        (["tail main"], "no sample has"),
    ],
)
def test_assert_chains_rejects_unexpected_and_missing_chains(factory, expected, message):
    samples = factory.create_samples((1, "leaf arm_calls_leaf main_calls_arm"))
    assert_chains(factory.oracle, samples, ["leaf tail|arm+ libc? main"])
    with pytest.raises(AssertionError, match=message):
        assert_chains(factory.oracle, samples, expected)


def test_cold_cache_allows_each_truncated_chain_once(factory):
    def check_samples(*truncated):
        samples = factory.create_samples(*truncated, (1, "leaf arm_calls_leaf main_calls_arm"))
        assert_chains(factory.oracle, samples, ["leaf arm main"], cold_cache=True)

    check_samples((1, "leaf"), (1, "leaf arm_calls_leaf"))
    for truncated in (2, "leaf arm_calls_leaf"), (1, "leaf main_calls_tail"):
        with pytest.raises(AssertionError, match="unexpected chains"):
            check_samples(truncated)


def test_extract_user_chains_drops_kernel_frames_and_keeps_every_sample():
    kernel = "\tc0008000 ([kernel.kallsyms])\n\t20 ([unknown])\n"
    chains = parse_samples(f"7/8 \n\n7/8 \n{kernel}\n7/8 \n{kernel}\t401002 (/a b+0x1002)\n\n")
    raw = [RawSample(0, 0x401002, False, 0), *[RawSample(0, 0xC0008000, True, 2)] * 2]
    assert extract_user_chains(chains, raw) == [
        Sample(7, 8, False, ()),
        Sample(7, 8, True, ()),
        Sample(7, 8, True, (Frame(0x401002, "/a b", 0x1002),)),
    ]
    with pytest.raises(ValueError, match="longer"):
        extract_user_chains(chains[:2], raw)
    with pytest.raises(ValueError, match="starts at"):
        extract_user_chains(chains[1:2], raw[:1])


def test_raw_return_addresses_are_converted(factory):
    [raw] = factory.create_samples((1, "leaf arm_calls_leaf+1 main_calls_arm+2"))
    assert convert_return_addresses(raw).frames == factory.create_chain(
        "leaf arm_calls_leaf main_calls_arm"
    )
