# SPDX-License-Identifier: GPL-2.0
"""Missing, rebuilt and corrupt binaries give one message each, and no incorrect frame."""

import os
import random
import resource
import shutil
import struct

import pytest
from elftools.elf.elffile import ELFFile

from host_perf import (
    LIBC,
    convert_call_chains,
    copy_mapped_files,
    parse_addresses,
    parse_causes,
    parse_stacks,
    run_script,
)
from perf_jobs import MIXED_WORKLOAD, PROFILE_JOB, use_backend_recording
from project import CROSS, build_target, run

pytestmark = use_backend_recording(PROFILE_JOB)

PROGRAM = "work/mixed_workload"
MEMORY_LIMIT = 256 << 20
CPU_SECONDS_LIMIT = 60

# From <elf.h>: a segment type, and offsets in Elf32_Ehdr
PT_NOTE = 4
E_PHOFF = 28
E_PHNUM = 44


def rebuild_program(path):
    compiler = MIXED_WORKLOAD.compiler.split()
    run(*compiler, "-O0", MIXED_WORKLOAD.sources[0], "-Dspin=abort", "-o", path)


def replace_by_fifo(path):
    path.unlink()
    os.mkfifo(path)


CORRUPTIONS = {
    "missing": (os.unlink, "is missing"),
    "rebuilt": (rebuild_program, "does not match the recorded build id"),
    "truncated": (lambda path: os.truncate(path, 1000), "is truncated"),
    "text": (lambda path: path.write_text("#!/bin/sh\n"), "is not an ELF file"),
    "x86": (lambda path: shutil.copy("/bin/true", path), "is not for 32-bit ARM"),
    "debug_only": (lambda path: run(CROSS + "objcopy", "--only-keep-debug", path), "contains only"),
    "fifo": (replace_by_fifo, "is not a regular file"),
}


def truncate_at_files(stack, unusable_files):
    """Return the addresses of `stack` that can be validated without `unusable_files`."""
    for depth, (_, _, file) in enumerate(stack):
        if file in unusable_files:
            stack = stack[: max(depth, 1)]
            break
    return [address for address, _, _ in stack]


def set_resource_limits():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT))


def convert_with_limits(recording, symfs):
    output = symfs / "converted"
    result = convert_call_chains(
        recording, output, symfs, preexec_fn=set_resource_limits, timeout=600
    )
    return parse_addresses(run_script(recording, data=output).stdout), parse_causes(result.stderr)


def assert_one_message(causes, path, error_message):
    [message] = [text for text in causes if path in text]
    assert f"{path} {error_message}" in message
    assert "--symfs" in message


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_unusable_program_truncates_chains_with_one_message(recording, tmp_path, corruption):
    symfs = copy_mapped_files(recording, tmp_path)
    corrupt, error_message = CORRUPTIONS[corruption]
    corrupt(symfs / PROGRAM)
    converted, causes = convert_with_limits(recording, symfs)
    assert converted == [
        truncate_at_files(stack, {"/" + PROGRAM, "[vdso]"})
        for stack in parse_stacks(recording.output)
    ]
    assert_one_message(causes, PROGRAM, error_message)


def test_each_unusable_file_has_its_own_message(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    (symfs / PROGRAM).unlink()
    shutil.copy((build_target("root") / LIBC).with_name("libm.so.6"), symfs / LIBC)
    converted, causes = convert_with_limits(recording, symfs)
    assert converted == [[stack[0][0]] for stack in parse_stacks(recording.output)]
    assert_one_message(causes, PROGRAM, "is missing")
    assert_one_message(causes, LIBC, "does not match the recorded build id")
    assert sum(causes.values()) == pytest.approx(100, abs=0.2)


def test_build_id_cache_takes_precedence_over_a_rebuilt_file(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    rebuild_program(symfs / PROGRAM)
    (symfs / ".debug").symlink_to(recording.symfs / ".debug")
    result = run_script(recording, symfs=symfs)
    assert parse_stacks(result.stdout) == parse_stacks(recording.output)
    assert result.stderr == ""


def test_many_large_note_segments_stay_within_the_memory_limit(recording, tmp_path):
    path = copy_mapped_files(recording, tmp_path) / PROGRAM
    contents = bytearray(path.read_bytes().ljust(1 << 20, b"\0"))
    [phdr_offset] = struct.unpack_from("<I", contents, E_PHOFF)
    [phdr_count] = struct.unpack_from("<H", contents, E_PHNUM)
    notes = [struct.pack("<8I", PT_NOTE, 4 * n, 0, 0, 1 << 19, 0, 0, 4) for n in range(1000)]
    struct.pack_into("<I", contents, E_PHOFF, len(contents))
    struct.pack_into("<H", contents, E_PHNUM, phdr_count + len(notes))
    path.write_bytes(
        contents + b"".join(notes) + contents[phdr_offset : phdr_offset + 32 * phdr_count]
    )
    converted, _ = convert_with_limits(recording, tmp_path)
    assert converted == [
        truncate_at_files(stack, {"[vdso]"}) for stack in parse_stacks(recording.output)
    ]


def get_file_range(path, part):
    with path.open("rb") as file:
        elf = ELFFile(file)
        if part == "section headers":
            return range(elf["e_shoff"], elf["e_shoff"] + elf["e_shnum"] * elf["e_shentsize"])
        if part == "file and program headers":
            return range(elf["e_phoff"] + elf["e_phnum"] * elf["e_phentsize"])
        section = elf.get_section_by_name(part)
        return range(section["sh_offset"], section["sh_offset"] + section["sh_size"])


@pytest.mark.parametrize(
    "part", ["file and program headers", "section headers", ".symtab", ".ARM.exidx", ".debug_frame"]
)
def test_random_corruption_gives_no_incorrect_frame(recording, tmp_path, part):
    path = copy_mapped_files(recording, tmp_path) / PROGRAM
    original, offsets = path.read_bytes(), get_file_range(path, part)
    expected_stacks = parse_addresses(recording.output)
    for seed in range(10):
        generator, contents = random.Random(seed), bytearray(original)
        for offset in generator.sample(offsets, 1 + len(offsets) // 50):
            contents[offset] = generator.randrange(256)
        path.write_bytes(contents)
        converted, _ = convert_with_limits(recording, tmp_path)
        for actual, expected in zip(converted, expected_stacks, strict=True):
            assert actual == expected[: max(len(actual), 1)], seed
