# SPDX-License-Identifier: GPL-2.0
"""Assertions on the call chains of a recording, and selection of its samples."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from oracle import Oracle
from recorder import Recording
from samples import Sample


def format_top_chains(oracle: Oracle, samples: Iterable[Sample]) -> str:
    """Return the most frequent chains of `samples`, for an assertion message."""
    counts = Counter(oracle.format_chain(sample.frames) for sample in samples)
    return "".join(f"\n{count:6} {chain[:600]}" for chain, count in counts.most_common(12))


def _assert_no_samples(oracle: Oracle, samples: Sequence[Sample], description: str) -> None:
    count = len(samples)
    assert count == 0, f"{count} samples with {description}" + format_top_chains(oracle, samples)


def select_incomplete_samples(oracle: Oracle, samples: Iterable[Sample]) -> list[Sample]:
    return [sample for sample in samples if not oracle.is_complete(sample.frames)]


def _select_incorrect_samples(oracle: Oracle, samples: Iterable[Sample]) -> list[Sample]:
    return [sample for sample in samples if oracle.find_error(sample.frames)]


def assert_accurate(oracle: Oracle, samples: Sequence[Sample]) -> None:
    """At least 99.9% of `samples` are complete, and under 0.02% have an incorrect frame."""
    count = len(samples)
    assert count >= 2000, f"too few samples: {count}"
    incomplete = select_incomplete_samples(oracle, samples)
    complete_count = count - len(incomplete)
    assert complete_count >= 0.999 * count, (
        f"too few complete call chains: {complete_count} of {count}"
        + format_top_chains(oracle, incomplete)
    )
    assert_few_incorrect_frames(oracle, samples)


def assert_all_complete(oracle: Oracle, samples: Sequence[Sample]) -> None:
    _assert_no_samples(oracle, select_incomplete_samples(oracle, samples), "incomplete chains")


def assert_few_incorrect_frames(oracle: Oracle, samples: Sequence[Sample]) -> None:
    """Under 0.02% of `samples` have an incorrect frame."""
    incorrect = _select_incorrect_samples(oracle, samples)
    assert len(incorrect) < 0.0002 * len(samples), (
        f"too many samples with incorrect frames: {len(incorrect)} of {len(samples)}"
        + format_top_chains(oracle, incorrect)
    )


def assert_no_incorrect_frame(oracle: Oracle, samples: Sequence[Sample]) -> None:
    _assert_no_samples(oracle, _select_incorrect_samples(oracle, samples), "incorrect frames")


def _compile_chain_pattern(chain: str) -> re.Pattern[str]:
    """Return a regular expression for the labels of `chain`, each followed by a space."""
    words = (re.fullmatch(r"(.*?)([?+*]|\{.*\})?", word) for word in chain.split())
    return re.compile(
        "".join(
            f"(?:(?:{'|'.join(map(re.escape, word[1].split('|')))}) ){word[2] or ''}"
            for word in words
            if word
        )
    )


def assert_chains(
    oracle: Oracle, samples: Sequence[Sample], chains: Sequence[str], cold_cache: bool = False
) -> None:
    """Each of `chains` occurs, and each sample in one of their leaf functions matches one.

    A chain lists its frames' labels, innermost first. A word may give
    alternatives, as in "a|b", and may end in ?, *, + or {count}. With
    `cold_cache`, each distinct truncated chain may occur once.
    """
    patterns = {chain: _compile_chain_pattern(chain) for chain in chains}
    leaves = {leaf for chain in chains for leaf in chain.split()[0].rstrip("+").split("|")}
    labeled_samples = [
        (sample, "".join(label + " " for label in oracle.get_labels(sample.frames)))
        for sample in samples
        if sample.frames and oracle.get_label(sample.frames[0]) in leaves
    ]
    matches = {
        (chain, text)
        for text in {text for _, text in labeled_samples}
        for chain in chains
        if patterns[chain].fullmatch(text)
    }
    matching_texts = {text for _, text in matches}

    unexpected = []
    seen_truncated = set()
    previous_frames = None
    for sample, text in labeled_samples:
        # More samples can arrive before the faultable unwind for the first one has finished.
        is_first = sample.frames not in seen_truncated or (
            sample.in_kernel and sample.frames == previous_frames
        )
        previous_frames = sample.frames
        if text in matching_texts:
            continue
        if cold_cache and is_first and any(match.startswith(text) for match in matching_texts):
            seen_truncated.add(sample.frames)
        else:
            unexpected.append(sample)
    _assert_no_samples(oracle, unexpected, "unexpected chains")
    missing = set(chains) - {chain for chain, _ in matches}
    assert not missing, f"no sample has the chains {sorted(missing)}"


def assert_recording_chains(
    recording: Recording,
    chains: Sequence[str],
    samples: Sequence[Sample] | None = None,
    cold_cache: bool = False,
) -> None:
    """`samples`, by default all, match `chains`, and `recording` has no incorrect frame.

    A "/" in a chain marks where the backend has to stop, because the rest is in
    neither the stack dump nor a file. `cold_cache` is for samples that may be
    written before the faultable unwind, and applies only to the walker.
    """
    if recording.setup.uses_stack_dumps:
        chains = [chain.partition("/")[0] for chain in chains]
    assert_chains(
        recording.oracle,
        recording.samples if samples is None else samples,
        [chain.replace("/", "") for chain in chains],
        cold_cache=cold_cache and not recording.setup.uses_stack_dumps,
    )
    assert_no_incorrect_frame(recording.oracle, recording.samples)


def select_sample_range(
    oracle: Oracle, samples: Sequence[Sample], functions: Iterable[str]
) -> Sequence[Sample]:
    """Return `samples` from the first to the last whose chain contains one of `functions`."""
    names = set(functions)
    chains = (oracle.get_labels(sample.frames) for sample in samples)
    indexes = [index for index, chain in enumerate(chains) if names & set(chain)]
    assert indexes, f"no sample's chain contains any of {sorted(names)}"
    return samples[indexes[0] : indexes[-1] + 1]


def select_samples_within(recording: Recording, *functions: str) -> Sequence[Sample]:
    """Apply select_sample_range() to all samples of `recording`."""
    return select_sample_range(recording.oracle, recording.samples, functions)


def select_samples_by_leaf(recording: Recording, label: str) -> list[Sample]:
    get_labels = recording.oracle.get_labels
    return [sample for sample in recording.samples if get_labels(sample.frames[:1]) == [label]]


def find_unsampled_instructions(recording: Recording, functions: Iterable[str]) -> list[str]:
    """Return the instructions of `functions` at which no sample has a caller.

    `functions` belong to the job's first program.
    """
    oracle = recording.oracle
    leaves = (sample.frames[0] for sample in recording.samples if sample.frames[1:])
    sampled = set(map(oracle.resolve_address, leaves))
    binary = oracle.get_program(recording.job.programs[0].name)
    return [
        f"{name}: {instruction.address:x} {instruction.text}"
        for name in functions
        for instruction in binary.find_reachable_instructions(name)
        if (binary, instruction.address) not in sampled
    ]
