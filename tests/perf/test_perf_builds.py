# SPDX-License-Identifier: GPL-2.0
"""perf with libdw, with libunwind and with neither. It is built with -Werror."""

import re

import pytest

from fixtures import use_recording
from host_perf import SCRIPT_FIELDS, count_chains, run_perf
from perf_jobs import CLOCK_CHAIN, MIXED_WORKLOAD, SORT_CHAIN, format_attached_record
from recorder import BACKEND, Job, Setup

LIBUNWIND = Setup("libunwind", BACKEND.kernel, "perf-libunwind", BACKEND.call_graph)
BOTH_UNWINDERS_JOB = Job(
    "both_unwinders",
    format_attached_record()
    + f"""
perf script -i "$job.data" {" ".join(SCRIPT_FIELDS)} >"$job.ehabi"
perf script -i "$job.data" {" ".join(SCRIPT_FIELDS)} --unwind-style libunwind >"$job.libunwind"
perf version --build-options""",
    [MIXED_WORKLOAD],
)


def parse_enabled_features(text):
    states = dict(re.findall(r"^ *(\S+): \[ (on|OFF)", text, re.MULTILINE))
    return {name for name in ("ehabi-unwind", "dwarf", "libunwind") if states[name] == "on"}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("perf-host", {"ehabi-unwind", "dwarf"}),
        pytest.param("perf-host-nolibdw", {"ehabi-unwind"}, marks=pytest.mark.extended),
    ],
)
def test_build_options_list_the_unwinders(target, expected):
    assert (
        parse_enabled_features(run_perf("version", "--build-options", target=target).stdout)
        == expected
    )


@pytest.mark.extended
@use_recording(BOTH_UNWINDERS_JOB, setups=[LIBUNWIND])
def test_ehabi_takes_precedence_over_libunwind(recording):
    assert parse_enabled_features(recording.output) == {"ehabi-unwind", "libunwind"}
    assert set(count_chains(recording.get_path("ehabi").read_text())) >= {SORT_CHAIN, CLOCK_CHAIN}


@pytest.mark.extended
@use_recording(BOTH_UNWINDERS_JOB, setups=[LIBUNWIND])
def test_libunwind_stops_at_the_first_function_without_debug_frame(recording):
    _ = recording.output
    text = recording.get_path("libunwind").read_text()
    assert set(count_chains(text, "spin")) == {"spin compare libc"}
    call_pattern = re.compile(r"(\w+) compare ")
    assert set(call_pattern.findall(text)) >= set(
        call_pattern.findall(recording.get_path("ehabi").read_text())
    )
