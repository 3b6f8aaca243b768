# SPDX-License-Identifier: GPL-2.0
"""Negative controls: without the walker, the assertions fail because callers are missing."""

import pytest

from checks import assert_accurate, assert_chains
from debian_workloads import SHORT_WORKLOADS
from fixtures import use_recording
from jobs import APCS_JOB, MAP_STRIPPED, MIXED_CHAIN, MIXED_JOB
from recorder import STOCK

pytestmark = pytest.mark.extended


@use_recording(MAP_STRIPPED, SHORT_WORKLOADS["python3"], setups=[STOCK])
def test_accuracy_check_fails_on_missing_callers(recording):
    with pytest.raises(AssertionError, match="too few complete call chains"):
        assert_accurate(recording.oracle, recording.samples)

    user_samples = [sample for sample in recording.samples if not sample.in_kernel]
    assert all(recording.oracle.resolve_address(sample.frames[0]) for sample in user_samples)
    assert recording.metrics.complete_count < 0.01 * recording.metrics.sample_count


@use_recording(MIXED_JOB, setups=[STOCK])
def test_exact_chain_check_fails(recording):
    with pytest.raises(AssertionError, match="unexpected chains"):
        assert_chains(recording.oracle, recording.samples, [MIXED_CHAIN])


@use_recording(APCS_JOB, setups=[STOCK])
def test_oracle_accepts_apcs_chains(recording):
    """Positive control: the stock kernel unwinds APCS frames."""
    oracle = recording.oracle
    chains = [
        sample.frames[:4]
        for sample in recording.samples
        if oracle.get_label(sample.frames[0]) == "spin"
    ]
    correct = [
        chain
        for chain in chains
        if oracle.get_labels(chain) == ["spin", "middle", "main", "libc"]
        and not oracle.find_error(chain)
    ]
    # The stock kernel omits a caller until spin() has set up its frame.
    assert len(correct) > 0.98 * len(chains) > 100
