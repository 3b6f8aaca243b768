# SPDX-License-Identifier: GPL-2.0
"""Call chains during C++ exception propagation and in landing pads."""

from collections import Counter

from checks import assert_recording_chains, select_samples_by_leaf
from fixtures import use_recording
from programs import CLANGXX, GXX
from recorder import WALKER
from scenarios import MAIN_CHAIN, NO_TAIL_CALLS, create_scenario


def create_exception_scenario(name, compiler):
    return create_scenario(name, f"{compiler} -mthumb {NO_TAIL_CALLS}", ["exceptions.cpp"], [])


@use_recording(
    create_exception_scenario("exceptions_gcc", GXX),
    create_exception_scenario("exceptions_clang", CLANGXX),
)
def test_unwinds_landing_pads_and_exception_propagation(recording):
    # Without tables, a landing pad that contains only calls is analysed as not saving lr.
    callers = "" if recording.setup == WALKER else f"catch_exception {MAIN_CHAIN}"
    assert_recording_chains(
        recording,
        [
            f"spin run_cleanup throw_with_guard {callers}",
            f"spin handle_exception catch_exception {MAIN_CHAIN}",
        ],
    )
    oracle = recording.oracle
    # Once it has found the handler, libgcc overwrites its own saved registers, frame by frame.
    propagating = select_samples_by_leaf(recording, "libgcc_s")
    outermost_counts = Counter(oracle.get_label(sample.frames[-1]) for sample in propagating)
    assert outermost_counts["_start"] > len(propagating) / 2 > 100
    assert set(outermost_counts) <= {"_start", "libgcc_s", "libstdc++"}
