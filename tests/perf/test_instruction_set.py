# SPDX-License-Identifier: GPL-2.0
"""Compares the detected instruction set with objdump, in a libc with both ARM and Thumb code."""

import re
from collections import Counter, namedtuple

import pytest

from programs import GCC, WORKLOADS
from project import CROSS, run
from sanitized_build import build_with_backend

Detection = namedtuple("Detection", "function mnemonic expected_isa from_symbols from_code")

# objdump prints an ARM instruction as a word, and a Thumb one as halfwords.
OBJDUMP_LINE = re.compile(r"^\w+ <(.*)>:|^ *(\w*[048c]):\t(\w+)[ \w]*\t([a-z]\S*)", re.MULTILINE)


@pytest.fixture(scope="module")
def detections(tmp_path_factory):
    """One Detection for each 4-byte aligned instruction. All others can only be Thumb."""
    directory = tmp_path_factory.mktemp("isa")
    binary = directory / "static"
    run(GCC, "-static", "-DDEPTH=1", WORKLOADS / "recursion.c", "-o", binary)
    instructions, function = {}, ""
    disassembly = run(CROSS + "objdump", "-dj.text", binary)
    for label, address, code, mnemonic in OBJDUMP_LINE.findall(disassembly):
        function = label or function
        if address:
            instructions[address] = (function, mnemonic, "a" if len(code) == 8 else "t")

    program = build_with_backend("print_isa.c", ["isa-code.c", "isa-symbols.c"], directory)
    lines = run(program, binary, input="\n".join(instructions), stdin=None).splitlines()
    pairs = zip(instructions.values(), lines, strict=True)
    return [Detection(*instruction, *line.split()) for instruction, line in pairs]


# Without symbols, a few ARM instructions between two Thumb functions are detected as Thumb.
@pytest.mark.parametrize(
    ("source", "expected_isa", "max_error_rate"),
    [
        ("from_symbols", "a", 0),
        ("from_symbols", "t", 0),
        ("from_code", "a", 0.01),
        ("from_code", "t", 0),
    ],
)
def test_detection_rate_and_error_rate(detections, expected_isa, source, max_error_rate):
    detected = Counter(
        getattr(detection, source)
        for detection in detections
        if detection.expected_isa == expected_isa
    )
    assert detected[expected_isa] > 0.95 * detected.total() > 500
    error_count = detected.total() - detected[expected_isa] - detected["either"]
    assert error_count <= max_error_rate * detected.total()


@pytest.mark.parametrize(("function", "mnemonic"), [("memcpy", "vldr"), ("memset", "stmiacs")])
def test_unrolled_arm_loops_that_decode_as_thumb_are_detected_as_arm(
    detections, function, mnemonic
):
    detected = {
        detection.from_code
        for detection in detections
        if function in detection.function and detection.mnemonic == mnemonic
    }
    assert detected == {"a"}
