# SPDX-License-Identifier: GPL-2.0
"""The call graph attributes a C++ program's time in std::map to the methods that call it."""

from collections import Counter

import pytest

from fixtures import use_recording
from jobs import MAP_ARM, MAP_THUMB
from perf_report import parse_report

pytestmark = use_recording(MAP_THUMB, MAP_ARM)

LONG_METHOD = "Worker::long_method"
SHORT_METHOD = "Worker::short_method"


@pytest.fixture
def chains(recording):
    """The labels of each user sample, outermost first."""
    user_samples = [sample for sample in recording.samples if not sample.in_kernel]
    assert len(user_samples) > 3000
    return [recording.oracle.get_labels(reversed(sample.frames)) for sample in user_samples]


def test_nearly_every_chain_contains_main(chains):
    chains_through_main = [
        chain for chain in chains if chain[:4] == ["_start", "libc", "libc", "main"]
    ]
    assert len(chains_through_main) >= 0.999 * len(chains)


def test_report_attributes_the_time_to_the_long_method(recording):
    text = recording.run_perf("report", "--stdio", "--children", "--sort=symbol", "-g", "none")
    percentages = {
        entry.columns.split()[1].removesuffix("()"): entry.percent for entry in parse_report(text)
    }
    assert 98 <= percentages[LONG_METHOD] <= 99.9
    assert 0.1 <= percentages[SHORT_METHOD] <= 2


def test_library_samples_have_the_correct_callers(chains):
    """Only the allocator calls libc, and only it and the tree's methods call libstdc++."""
    callers = {"libc": Counter(), "libstdc++": Counter()}
    for chain in chains:
        # test_nearly_every_chain_contains_main() bounds the number of truncated chains.
        if chain[-1] in callers and chain[0] == "_start":
            assert chain[3:5] in (["main", LONG_METHOD], ["main", SHORT_METHOD])
            caller = next(name for name in reversed(chain) if "::" in name)
            callers[chain[-1]][caller.rpartition("::")[2]] += 1
    assert set(callers["libc"]) == {"allocate", "deallocate"}
    rebalancing = {"_M_insert_node"}
    assert rebalancing <= set(callers["libstdc++"])
    assert set(callers["libstdc++"]) <= rebalancing | {"allocate", "deallocate", "operator--"}
