# SPDX-License-Identifier: GPL-2.0
"""Call chains through signal frames, and the addresses that they report."""

from checks import assert_recording_chains
from fixtures import use_recording
from jobs import SIGNALS_THUMB, create_signal_scenario
from recorder import ALL_SETUPS
from scenarios import GCC_ARM

pytestmark = use_recording(
    SIGNALS_THUMB, create_signal_scenario("signals_arm", GCC_ARM), setups=ALL_SETUPS
)


def test_unwinds_every_kind_of_signal_frame(recording):
    assert_recording_chains(recording, recording.job.chains)


def test_interrupted_frame_is_the_exact_pc(recording):
    oracle = recording.oracle
    faults = [
        sample
        for sample in recording.samples
        if oracle.get_labels(sample.frames[:2]) == ["spin", "on_fault"]
    ]
    [(binary, address)] = {oracle.resolve_address(sample.frames[3]) for sample in faults}
    function = binary.find_function(address)
    assert (function.name, function.start) == ("load_word", address)
