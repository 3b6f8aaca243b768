# SPDX-License-Identifier: GPL-2.0
"""The decoder of .ARM.exidx and .ARM.extab agrees with readelf, under ASan and UBSan."""

import pytest

from programs import CLANGXX, GCC, GXX, WORKLOADS
from project import build_target, run
from readelf_unwind import read_expected_entries
from sanitized_build import build_with_backend

ELF32_LSB_MAGIC = b"\x7fELF\x01\x01"
LOADABLE_ELF_TYPES = (b"\x02\x00", b"\x03\x00")


@pytest.fixture(scope="module")
def compare_with_readelf(tmp_path_factory):
    directory = tmp_path_factory.mktemp("exidx")
    program = build_with_backend("print_exidx.c", ["exidx.c", "opcodes.c"], directory)

    def count_equal_entries(path):
        expected = read_expected_entries(path, directory / "temp.elf")
        # Of several entries with the same address, a lookup finds only the last.
        by_address = {line.split()[0]: line for line in expected}
        actual = run(program, path).splitlines()
        assert actual == [by_address[line.split()[0]] for line in expected], path
        return len(actual)

    return count_equal_entries


def is_arm_binary(path):
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(18)
    return header.startswith(ELF32_LSB_MAGIC) and header[16:] in LOADABLE_ELF_TYPES


@pytest.mark.extended
def test_every_entry_in_the_guest_root_matches_readelf(compare_with_readelf):
    counts = [
        compare_with_readelf(path)
        for path in build_target("root").rglob("*")
        if is_arm_binary(path)
    ]
    print(f"{sum(counts)} entries in {len(counts)} files")
    assert len(counts) > 100
    assert sum(counts) > 3000


@pytest.mark.parametrize("compiler", [GXX, f"{CLANGXX} -fuse-ld=lld"])
def test_generic_model_of_each_compiler_matches_readelf(compare_with_readelf, tmp_path, compiler):
    library = tmp_path / "exceptions.so"
    run(*compiler.split(), "-O2", "-fPIC", "-shared", WORKLOADS / "exceptions.cpp", "-o", library)
    assert "Personality routine" in run("readelf", "--unwind", library)
    assert compare_with_readelf(library) > 3


def generate_opcodes():
    """Yield every first byte, with every second byte for the two-byte opcodes."""
    two_byte_opcodes = [*range(0x80, 0x90), 0xB1, 0xB3, 0xC6, 0xC7, 0xC8, 0xC9]
    # readelf does not know that a range past a bank's last register is reserved.
    range_opcodes = (0xB3, 0xC6, 0xC8)
    yield from ([first] for first in range(256) if first not in [*two_byte_opcodes, 0xB2])
    yield from (
        [first, second]
        for first in two_byte_opcodes
        for second in range(256)
        if first not in range_opcodes or second // 16 + second % 16 < 16
    )
    yield from ([0xB2, *uleb128] for uleb128 in ([0], [0x7F], [0x80, 1], [0xFF, 0xFF, 0x7F]))


@pytest.mark.parametrize(
    "model", [".personalityindex 0", ".personalityindex 1", ".personalityindex 2", ".personality f"]
)
def test_every_opcode_in_every_model_matches_readelf(compare_with_readelf, tmp_path, model):
    is_short_model = model.endswith("0")
    sequences = [opcode for opcode in generate_opcodes() if len(opcode) <= 3 or not is_short_model]
    padding = [] if is_short_model else [0x01] * 6
    lines = [".type f, %function", "f: nop"]
    for sequence in sequences:
        raw_bytes = ", ".join(map(str, padding + sequence))
        lines += [".fnstart", model, f".unwind_raw 0, {raw_bytes}", "nop", ".fnend"]
    (tmp_path / "all.s").write_text("\n".join(lines) + "\n")
    options = ["-shared", "-nostdlib", "-Wl,--no-merge-exidx-entries"]
    run(GCC, *options, tmp_path / "all.s", "-o", tmp_path / "all.so")
    assert compare_with_readelf(tmp_path / "all.so") >= len(sequences)
