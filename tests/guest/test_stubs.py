# SPDX-License-Identifier: GPL-2.0
"""Samples in code that the kernel, the loader and the linker supply."""

from checks import assert_recording_chains, select_samples_by_leaf, select_samples_within
from fixtures import use_recording
from jobs import VDSO, create_stub_scenario
from recorder import ALL_SETUPS


@use_recording(
    VDSO,
    create_stub_scenario(
        "lazy_binding", ["ld-linux-armhf+", "getpid@plt", "@plt"], "LD_BIND_NOT=1"
    ),
    create_stub_scenario("veneer", ["__far_callee_veneer", "far_callee"]),
    setups=ALL_SETUPS,
)
def test_sample_in_a_stub_has_the_correct_callers(recording):
    assert_recording_chains(
        recording,
        recording.job.chains,
        select_samples_within(recording, f"use_{recording.job.name}"),
    )


@use_recording(create_stub_scenario("kuser", ["[unknown]"]), setups=ALL_SETUPS)
def test_unwinds_kuser_helpers_except_cmpxchg64(recording):
    """The registers that cmpxchg64 pushes depend on the kernel, so its chains have one frame."""
    samples = select_samples_by_leaf(recording, "[unknown]")
    in_cmpxchg64 = [
        sample for sample in samples if 0xFFFF0F60 < sample.frames[0].address < 0xFFFF0FA0
    ]
    assert {len(sample.frames) for sample in in_cmpxchg64} == {1}
    leaves = [sample for sample in samples if sample not in in_cmpxchg64]
    assert_recording_chains(recording, recording.job.chains, leaves)
