# SPDX-License-Identifier: GPL-2.0
"""Call chains are complete and correct in the std::map program and in Debian's programs."""

from checks import (
    assert_accurate,
    assert_few_incorrect_frames,
    format_top_chains,
    select_incomplete_samples,
)
from debian_workloads import SHORT_WORKLOADS, WORKLOADS
from fixtures import use_recording
from jobs import MAP_ARM, MAP_CLANG, MAP_STRIPPED, MAP_THUMB
from recorder import BACKEND, WALKER

LONG_RUN_SIZES = {"sqlite3": 9, "python3": 16, "xz": 10}
LONG_RUNS = [WORKLOADS[name].create_job(size) for name, size in LONG_RUN_SIZES.items()]
# kernel.perf_event_max_stack, which counts kernel frames too
MAX_STACK = 127
MAX_KERNEL_FRAMES = 20

LAME = SHORT_WORKLOADS["lame"]
# Each bound is at least 4.5 binomial standard deviations, at the short run's sample count, above
# the fraction that `tests/guest/run` measures in runs of 4 seconds.
MAX_TRUNCATED_FRACTIONS = {
    # 9%, with 1,000 samples. A sample in execve() has no user stack, or cannot stay pending.
    # Without pending samples, over 70% are truncated.
    (SHORT_WORKLOADS["script"], WALKER): 0.15,
    # 10% to 14%, with 110 samples. Besides execve(), a stack dump ends at the first page that a
    # forked child has not touched.
    (SHORT_WORKLOADS["script"], BACKEND): 0.30,
    # 28% to 32%, with 170 samples. A stack dump ends at a page of a frame that is never touched.
    (SHORT_WORKLOADS["memcached"], BACKEND): 0.50,
}


@use_recording(MAP_THUMB, MAP_ARM, MAP_CLANG, MAP_STRIPPED, *LONG_RUNS)
def test_long_runs_meet_the_accuracy_targets(recording):
    assert_accurate(recording.oracle, recording.samples)


def select_truncated_samples(recording, samples):
    """Return the incomplete `samples`, except those that the walker may have ended at MAX_STACK."""
    return [
        sample
        for sample in select_incomplete_samples(recording.oracle, samples)
        if recording.setup == BACKEND or len(sample.frames) < MAX_STACK - MAX_KERNEL_FRAMES
    ]


def get_outermost_label(oracle, sample):
    return oracle.get_label(sample.frames[-1]) if sample.frames else None


@use_recording(*SHORT_WORKLOADS.values())
def test_short_runs_have_few_truncated_chains(recording):
    """The walker's rule cache is cold. On both paths, most truncated samples are in execve()."""
    oracle, samples = recording.oracle, recording.samples
    assert len(samples) > 50
    assert_few_incorrect_frames(oracle, samples)

    truncated = select_truncated_samples(recording, samples)
    if (recording.job, recording.setup) == (LAME, BACKEND):
        # Frames that exceed the stack dump end these chains. The next test bounds them.
        truncated = [
            sample
            for sample in truncated
            if get_outermost_label(oracle, sample) not in ("lame", "libmp3lame")
        ]
    if max_fraction := MAX_TRUNCATED_FRACTIONS.get((recording.job, recording.setup)):
        max_count = max_fraction * len(samples)
    else:
        # The walker has four times the samples, and a server has two execs.
        max_count = 5 if recording.setup == BACKEND else 10
    assert len(truncated) <= max_count, format_top_chains(oracle, truncated)


@use_recording(LAME, setups=[BACKEND])
def test_backend_unwinds_lame_up_to_its_oversized_frame(recording):
    """The executable calls libmp3lame from a 304 KB frame, which exceeds any stack dump.

    Under qemu-arm, 55% of the encoder's basic blocks run within the dump's 32 KiB of that frame.
    For the rest, the dump ends in a frame of libmp3lame.
    """
    oracle, samples = recording.oracle, recording.samples
    reached_count = sum(
        get_outermost_label(oracle, sample) == "lame" and len(sample.frames) > 1
        for sample in samples
    )
    assert reached_count >= 0.25 * len(samples), format_top_chains(oracle, samples)


@use_recording(SHORT_WORKLOADS["nginx"], SHORT_WORKLOADS["script"], setups=[WALKER])
def test_child_processes_have_complete_chains_from_the_first_sample(recording):
    """A kernel sample may be in execve(), or time out while pending during the host's file I/O."""
    children = [sample for sample in recording.samples if sample.pid != recording.samples[0].pid]
    assert len({sample.pid for sample in children}) >= 2
    truncated = select_truncated_samples(recording, children)
    top_chains = format_top_chains(recording.oracle, truncated)
    assert len(truncated) <= 0.15 * len(children), top_chains
    assert all(sample.in_kernel for sample in truncated), top_chains
