# SPDX-License-Identifier: GPL-2.0
"""The counts of an oracle's results."""

from collections import Counter

SEED = 1

# Any other result is the reason why an address was excluded.
CLASSIFICATIONS = ("correct", "truncated", "no rule", "incorrect", "merged", "misplaced")


class Results:
    """Counts by sample kind (such as "step") and result (such as "correct"), and the failures."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self.failures: Counter[str] = Counter()

    def add(self, sample_kind: str, result: str, count: int = 1, failure: str = "") -> None:
        self.counts[sample_kind, result] += count
        if failure:
            self.failures[f"{sample_kind} {result}: {failure}"] += count

    def __add__(self, other: "Results") -> "Results":
        merged = Results()
        merged.counts = self.counts + other.counts
        merged.failures = self.failures + other.failures
        return merged

    def count_classified(self, sample_kind: str) -> int:
        return sum(self.counts[sample_kind, result] for result in CLASSIFICATIONS)

    def get_percentage(self, sample_kind: str, result: str) -> float:
        return 100 * self.counts[sample_kind, result] / self.count_classified(sample_kind)

    def format_top_failures(self, limit: int | None = 30) -> str:
        return "\n".join(f"{n:7} {failure}" for failure, n in self.failures.most_common(limit))
