# SPDX-License-Identifier: GPL-2.0
"""A uprobe replaces a function's push instruction, and a uretprobe its return address."""

from checks import assert_recording_chains, select_samples_by_leaf
from fixtures import use_recording
from jobs import ADD_UPROBES, UPROBE_PROGRAM
from programs import Program, Unit
from recorder import WALKER, format_dense_record
from scenarios import GCC_ARM, MAIN_CHAIN, Scenario


def create_uprobe_scenario(name, command, chain):
    return Scenario(name, ADD_UPROBES + command, [UPROBE_PROGRAM], chains=[f"{chain} {MAIN_CHAIN}"])


@use_recording(
    create_uprobe_scenario("at_uprobe", "record -e 'probe_probed:*' ./probed", "inner outer"),
    create_uprobe_scenario(
        "under_uretprobes",
        format_dense_record("./probed", 10007, "cycles:u -e 'probe_probed:*'"),
        "spin inner outer",
    ),
    setups=[WALKER],
)
def test_chains_are_complete_with_uprobes(recording):
    chains = recording.job.chains
    samples = select_samples_by_leaf(recording, chains[0].split()[0])
    assert len(samples) >= 5
    assert_recording_chains(recording, chains, samples)


# The analysis of this function exceeds the budget of a sample.
LONG_FUNCTION = Program(
    "probed_long", f"{GCC_ARM} -DCALLEE=long_function", ["chain_main.c", Unit("long.S", GCC_ARM)]
)
PROBE_LONG_FUNCTION = """
trap "perf probe -q --del '*'" EXIT
perf probe -x ./probed_long --add long_function
record -e 'probe_probed_long:*' ./probed_long
"""


@use_recording(
    Scenario(
        "long_uprobe", PROBE_LONG_FUNCTION, [LONG_FUNCTION], chains=[f"long_function {MAIN_CHAIN}"]
    ),
    setups=[WALKER],
)
def test_faultable_unwind_precedes_the_probed_instruction(recording):
    assert len(recording.samples) >= 5
    assert_recording_chains(recording, recording.job.chains)
