# SPDX-License-Identifier: GPL-2.0
"""The static oracle: compares the core's rule for each address with .debug_frame."""

import random
import re
from functools import cache
from pathlib import Path

from binaries import HERE
from core import build_with_core
from debug_frame import CALL, annotate_instructions
from project import run
from results import SEED, Results

# From arm32_unwind.h
RULE_NONE, RULE_CALL, RULE_SIGNAL, RULE_OUTERMOST = range(4)
LOC_UNDEFINED = 3

NOT_COMPARABLE = "the rule is indirect, conditional or for a signal frame"
OTHER_BASE = "the rule has another base register, and the same slots"
LIVE_REGISTER = "the rule reads a live register that the FDE marks as saved"


def encode_location(register_rule: str, register: int) -> int | None:
    """Convert readelf's `register_rule` to a location as in struct arm32_rule."""
    if register_rule in ("u", "s"):
        return register * 4 + 1
    if register_rule[0] == "r":
        return int(register_rule[1:]) * 4 + 1
    return int(register_rule[1:]) if register_rule[0] == "c" else None


@cache
def classify_rule(row_fields: tuple[str, ...], rule: str, is_return_address: bool) -> str:
    """Return "correct", "no rule", "incorrect", or the reason for excluding the address.

    `row_fields` are the rules for the CFA and the return address, and optionally for r7 and r11.
    """
    kind, base, offset, indirect, pc, r7, r11, conditional = map(int, rule.split())
    cfa, *register_rules = row_fields
    if kind in (RULE_NONE, RULE_OUTERMOST):
        return "no rule"
    if kind == RULE_SIGNAL or indirect or conditional:
        return NOT_COMPARABLE

    result = "correct"
    locations = {14: pc, 7: r7, 11: r11}
    for (register, actual), register_rule in zip(locations.items(), register_rules, strict=False):
        expected = encode_location(register_rule, register)
        if actual == expected or (actual == LOC_UNDEFINED and register != 14):
            continue
        clobbered_by_call = is_return_address and register == 14
        if actual % 4 != 1 or register_rule[0] != "c" or clobbered_by_call:
            return "incorrect"
        result = LIVE_REGISTER
    if not cfa.startswith((f"r{base}+", f"r{base}-")):
        return OTHER_BASE
    return result if cfa == f"r{base}{offset:+}" else "incorrect"


def build_rule_printer(output_directory: Path, *extra_arguments: str | Path) -> Path:
    return build_with_core(
        output_directory / "print_rules", HERE / "print_rules.c", "-lelf", *extra_arguments
    )


def compare_rules(rule_printer: Path, binary: Path, fraction: float = 1) -> Results:
    """Check a random `fraction` of the instructions ("address") and of the calls ("return")."""
    generator = random.Random(SEED)
    # Go and OCaml preserve no register, so their tables say nothing about r7 and r11.
    fields = slice(3, 5 if re.search(rb"\.gopclntab|caml_program", binary.read_bytes()) else None)
    results = Results()
    queries = []
    for instruction, row, exclusion in annotate_instructions(binary):
        if generator.random() >= fraction:
            continue
        pc = instruction.address | instruction.thumb
        samples = [("address", pc)]
        if CALL.match(instruction.mnemonic):
            samples.append(("return", pc + instruction.size))
        for sample_kind, address in samples:
            if exclusion:
                results.add(sample_kind, exclusion)
            else:
                queries.append((sample_kind, address, row))

    text = "".join(f"{pc} {sample_kind == 'return':d}\n" for sample_kind, pc, _ in queries)
    output_lines = run(rule_printer, binary, stdin=None, input=text).splitlines()
    for (sample_kind, pc, row), line in zip(queries, output_lines, strict=True):
        rule, _, cost = line.rpartition(" ")
        result = classify_rule(row[fields], rule, sample_kind == "return")
        if result in ("no rule", "incorrect"):
            failure = f"{binary.name}+{pc & ~1:x}: FDE {' '.join(row[3:])}, rule {rule}"
            results.add(sample_kind, result, 1, f"{failure}, cost {cost}")
        else:
            results.add(sample_kind, result)
    return results
