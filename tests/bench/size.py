# SPDX-License-Identifier: GPL-2.0
"""Measures the walker's text size, and the maximum kernel stack usage of an unwind."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from counting import print_table
from kbuild import create_guest_build
from project import CROSS, run

PENDING_SAMPLES_OBJECT = "kernel/events/pending_sample.o"

# For each function pointer, a pattern for the functions that the walker can reach through it
CALLBACK_TARGETS = {
    "decode": r"decode/(?!decode\.c)\w+\.c:",
    "fill": r":fill_(code|stack)$",
    "find_rule": r"^user_unwind_find_rule$",
    "cache_lookup": r":lookup_span$",
    "cache_insert": r":insert_span$",
    "fix_return": r":undo_uretprobe$",
}
CALL_EDGE = re.compile(r'sourcename: "([^"]+)" targetname: "([^"]+)"(?: label: "([^"]+)")?')


def get_target_pattern(call_site: str, build_directory: Path) -> str:
    """Look up the pointer called at `call_site` (file:line:column), wherever it was inlined."""
    file, line_number, _ = call_site.rsplit(":", 2)
    line = (build_directory / file).read_text().splitlines()[int(line_number) - 1]
    for name in re.findall(r"(\w+)\(", line):
        if name in CALLBACK_TARGETS:
            return CALLBACK_TARGETS[name]
    raise KeyError(f"CALLBACK_TARGETS has no entry for the indirect call at {call_site}")


def compute_max_stack_usage(call_graphs: str, entry: str, build_directory: Path) -> int:
    """`call_graphs` is GCC's -fcallgraph-info. Functions outside it, like memcpy(), count as 0."""
    frame_sizes = dict(re.findall(r'title: "([^"]+)" label: "[^"]*?(\d+) bytes', call_graphs))
    calls = defaultdict(set)
    for caller, callee, call_site in CALL_EDGE.findall(call_graphs):
        calls[caller].add((callee, call_site))

    @cache
    def get_stack_usage(function: str) -> int:
        callees = set()
        for callee, call_site in calls[function]:
            if callee == "__indirect_call":
                pattern = get_target_pattern(call_site, build_directory)
                callees |= {each for each in frame_sizes if re.search(pattern, each)}
            else:
                callees.add(callee)
        return int(frame_sizes.get(function, 0)) + max(map(get_stack_usage, callees), default=0)

    return get_stack_usage(entry)


def measure_kernel(name: str, option: str) -> list[str]:
    build = create_guest_build(f"size-{name}", config="# CONFIG_KUNIT is not set\n" + option)
    build.make("KCFLAGS=-fcallgraph-info=su", "lib/arm32_unwind/", PENDING_SAMPLES_OBJECT)
    archive = build.output / "lib/arm32_unwind/built-in.a"
    objects = [Path(line) for line in run(f"{CROSS}ar", "t", archive).splitlines()]
    objects.append(build.output / PENDING_SAMPLES_OBJECT)
    text_size = run(f"{CROSS}size", "--totals", *objects).splitlines()[-1].split()[0]
    call_graphs = "".join(each.with_suffix(".ci").read_text() for each in objects)
    stack_usage = compute_max_stack_usage(call_graphs, "arm_user_unwind", build.output)
    return [name, f"{int(text_size):,}", f"{stack_usage:,}"]


if __name__ == "__main__":
    kernels = {"ARM": "", "Thumb-2": "CONFIG_THUMB2_KERNEL=y\n"}
    print_table(["kernel", "text", "stack"], [measure_kernel(*each) for each in kernels.items()])
