# SPDX-License-Identifier: GPL-2.0
"""Usage: flame_graph.py TITLE NAME.svg <SAMPLES

Converts perf script output (see stacks.py) to folded stacks, and renders them with flamegraph.pl.
Writes on-CPU samples to NAME.svg and off-CPU ones to NAME.off-cpu.svg, and prints those paths.
"""

import html
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from stacks import OFF_CPU_EVENT, Sample, read_samples, split_off_cpu

FLAMEGRAPH_SCRIPT = Path("/usr/share/perl5/Devel/NYTProf/flamegraph.pl")

# flamegraph.pl splits at ";", turns "<" into "(", and leaves "\" unescaped in its JavaScript.
SUBSTITUTIONS = str.maketrans(";<>\\", ":\u2039\u203a\u2216")


def replace_unprintable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def weigh_stacks(samples: Sequence[Sample]) -> tuple[dict[tuple[str, ...], float], str]:
    """Return the weight of each stack, and the unit of the weights."""
    periods: Counter[tuple[str, ...]] = Counter()
    event_periods: Counter[str] = Counter()
    for sample in samples:
        periods[sample.event, sample.command, *sample.stack] += sample.period
        event_periods[sample.event] += sample.period
    if len(event_periods) == 1:
        (event,) = event_periods
        unit = "ns" if event == OFF_CPU_EVENT else event
        return {names[1:]: period for names, period in periods.items()}, unit

    # The periods of different events are not comparable. So each event gets its own root frame,
    # which is as wide as its sample count.
    sample_counts = Counter(sample.event for sample in samples)
    scales = {event: sample_counts[event] / (total or 1) for event, total in event_periods.items()}
    return {names: period * scales[names[0]] for names, period in periods.items()}, "samples"


def fold_stacks(weights: dict[tuple[str, ...], float]) -> str:
    lines = []
    for names, weight in weights.items():
        stack = replace_unprintable(";".join(name.translate(SUBSTITUTIONS) for name in names))
        # flamegraph.pl would parse a number at the end of a name as a second count.
        lines.append(re.sub(r" (?=[\d.]+$)", "_", stack) + f" {weight:f}\n")
    return "".join(lines)


def write_graph(samples: Sequence[Sample], title: str, colors: str, output: Path) -> None:
    weights, unit = weigh_stacks(samples)
    command = ["perl", "-CSA", str(FLAMEGRAPH_SCRIPT), "--hash", "--colors", colors]
    for option, text in ("--title", title), ("--countname", unit):
        command += [option, html.escape(replace_unprintable(text))]
    folded = fold_stacks(weights).encode()
    result = subprocess.run(command, input=folded, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        sys.exit(result.returncode)
    try:
        output.write_bytes(result.stdout)
    except OSError as error:
        sys.exit(f"cannot write {output}: {error.strerror}")
    print(output)


def main(title: str, output: str) -> None:
    if not FLAMEGRAPH_SCRIPT.exists():
        sys.exit(f"{FLAMEGRAPH_SCRIPT} is missing. Install libdevel-nytprof-perl.")
    with open(0, encoding="utf-8", errors="replace", newline="\n") as lines:
        on_cpu, off_cpu = split_off_cpu(read_samples(lines))
    if not on_cpu and not off_cpu:
        sys.exit("There are no samples with call chains. Record with -g or --call-graph dwarf.")
    for samples, graph_title, colors, path in (
        (on_cpu, title, "hot", Path(output)),
        (off_cpu, f"{title}, off-CPU", "io", Path(output).with_suffix(".off-cpu.svg")),
    ):
        if samples:
            write_graph(samples, graph_title, colors, path)
        elif path.is_file():
            print(f"{path} is from an earlier recording: this one has no samples for it.",
                  file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
