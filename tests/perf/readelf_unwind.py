# SPDX-License-Identifier: GPL-2.0
"""Translates the output of `readelf --unwind` into the format of print_exidx.c."""

import re

from project import CROSS, run, run_unchecked

_REGISTER_BYTES = {"D": 8, "wR": 8, "wCGR": 4}
_FSTMX = re.compile(r"0xb[389a-f]")


def _count_popped_bytes(registers, opcode):
    size = 4 if _FSTMX.match(opcode) else 0
    for kind, first, last in re.findall(r"([A-Za-z]+)(\d+)(?:-[A-Za-z]+(\d+))?", registers):
        size += _REGISTER_BYTES[kind] * (int(last or first) - int(first) + 1)
    return size


def _translate_operation(opcode, text):
    if match := re.fullmatch(r"vsp = vsp ([+-]) (\d+)", text):
        return f"add:{int(match[1] + match[2])}"
    if match := re.fullmatch(r"vsp = r(\d+)", text):
        return f"set:{match[1]}"
    if text == "pop {ra_auth_code}":
        return "add:4"
    if match := re.fullmatch(r"pop \{(r.*)\}", text):
        return f"pop:{sum(1 << int(name[1:]) for name in match[1].split(', '))}"
    if match := re.fullmatch(r"pop \{(.*)\}", text):
        return f"add:{_count_popped_bytes(match[1], opcode)}"
    return {
        "finish": "finish:0",
        "Refuse to unwind": "refuse:0",
        "vsp as modifier for PAC validation": "add:0",
        "[Spare]": "invalid:0",
        "[Reserved]": "invalid:0",
        "[unsupported opcode]": "invalid:0",
    }[text]


def _run_readelf(path):
    """Ignore the exit status: spare opcodes make readelf fail after it has printed everything."""
    return run_unchecked(CROSS + "readelf", "--unwind", path).stdout


def _dump_unwind_tables(path, temp_path):
    """readelf decodes the generic model only if the personality routine has a known name."""
    text = _run_readelf(path)
    routines = set(re.findall(r"Personality routine: (0x\w+)", text))
    if not routines:
        return text
    symbols = [
        f"--add-symbol=__gxx_personality_v0={routine},global,function" for routine in routines
    ]
    run("llvm-objcopy-16", "--strip-all", path, temp_path)
    run("llvm-objcopy-16", *symbols, temp_path)
    return _run_readelf(temp_path)


def read_expected_entries(path, temp_path):
    lines = []
    for entry in re.split(r"^0x", _dump_unwind_tables(path, temp_path), flags=re.MULTILINE)[1:]:
        words = [f"{int(re.match(r'[0-9a-f]+', entry)[0], 16) & ~1:x}"]
        for opcode, text in re.findall(r"^  ((?:0x\w\w +)+)(.*)", entry, re.MULTILINE):
            if words[-1] != "invalid:0":
                words.append(_translate_operation(opcode, text))
        lines.append(" ".join(words))
    return lines
