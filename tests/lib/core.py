# SPDX-License-Identifier: GPL-2.0
"""Builds the core into programs for this machine, with the headers that perf uses."""

from collections.abc import Sequence
from pathlib import Path

from project import CROSS, HOST_CLANG, HOST_STANDARD, PROJECT, build_target, run

HOST_TESTS = PROJECT / "tests/host"
CORE = PROJECT / "kernel/lib/arm32_unwind"
SUITES = sorted(CORE.glob("tests/*.c"))
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

EMBED_TEMPLATE = """
    .section .note.GNU-stack, ""
    .section .rodata
    .balign 4
    .globl arm32_examples
arm32_examples:
    .incbin "{}"
"""

# The compilers and options under which the suites run. GCC cannot find uninitialised values.
CHECKERS = {"address": ("gcc", *SANITIZE), "memory": (HOST_CLANG, "-w", "-fsanitize=memory")}


def get_compile_command(command: str = "gcc", *options: str) -> list[str]:
    tools = build_target("source") / "tools"
    paths = [HOST_TESTS, PROJECT / "kernel/include", tools / "include", tools / "include/uapi"]
    warnings = ["-Wall", "-Wextra", "-Werror"]
    includes = [f"-I{path}" for path in paths]
    return [command, HOST_STANDARD, "-g", "-O2", *warnings, *includes, *options]


def list_core_sources() -> list[Path]:
    patterns = ("*.c", "decode/*.c", "analysis/*.c", "step/*.c")
    sources = sorted(path for pattern in patterns for path in CORE.glob(pattern))
    return [*sources, build_target("source") / "tools/lib/hweight.c"]


def build_with_core(program: Path, *arguments: str | Path, compiler: Sequence[str] = ()) -> Path:
    run(*get_compile_command(*compiler), *list_core_sources(), *arguments, "-o", program)
    return program


def assemble_examples(output_directory: Path) -> Path:
    assembled, blob = output_directory / "examples.elf", output_directory / "examples.bin"
    run(f"{CROSS}gcc", "-c", CORE / "tests/examples.S", "-o", assembled)
    run(f"{CROSS}objcopy", "-Obinary", "-j.rodata.arm32_examples", assembled, blob)
    return blob


def prepare_suite_sources(output_directory: Path) -> list[Path]:
    """The sources that, linked with the core, run its KUnit suites."""
    embedded = output_directory / "examples.s"
    embedded.write_text(EMBED_TEMPLATE.format(assemble_examples(output_directory)))
    return [*SUITES, HOST_TESTS / "kunit.c", embedded]
