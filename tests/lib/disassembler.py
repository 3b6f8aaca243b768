# SPDX-License-Identifier: GPL-2.0
"""Control flow of ARM and Thumb code, decoded by LLVM's disassembler.

Stripped code cannot be disassembled linearly, since nothing marks its literal
pools or its instruction set. The library decodes from any address that a call
or a branch has shown to be an instruction.
"""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass

THUMB = 1
# The top byte of the lowest halfword that begins a 32-bit instruction.
_MIN_THUMB32_HIGH_BYTE = 0xE8

_CONDITION = "(?P<condition>eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
_MNEMONIC_END = _CONDITION + r"(\.w)? "
_OFFSET = r"#(?P<offset>-?\d+)"

# The first matching pattern gives the instruction's kind.
_KINDS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("call", rf"bl(?P<exchange>x)?{_MNEMONIC_END}({_OFFSET}|\w+)"),
        ("jump", rf"b{_MNEMONIC_END}{_OFFSET}"),
        ("jump", rf"cb(?P<condition>n?z) \w+, {_OFFSET}"),
        ("jump", r"b(?P<exchange>x) pc(?P<offset>)"),
        ("end", rf"(bx|mov){_MNEMONIC_END}(pc, )?lr"),
        ("end", rf"(pop|ldm\w*?){_MNEMONIC_END}(sp!?, )?\{{.*pc\}}"),
        ("end", rf"ldr{_MNEMONIC_END}pc, \[sp.*"),
        ("end", rf"add{_MNEMONIC_END}pc, lr, #0"),
        ("end", r"(udf|trap).*"),
        ("jump", rf"(bx|tbb|tbh){_MNEMONIC_END}.*"),
        ("jump", rf"(ldr|mov|add|sub){_MNEMONIC_END}pc, .*"),
        ("jump", rf"ldm\w*?{_MNEMONIC_END}.*pc\}}"),
    )
]

_llvm = ctypes.CDLL("libLLVM-16.so.1")
_llvm.LLVMCreateDisasmCPU.restype = ctypes.c_void_p
_llvm.LLVMInitializeARMTargetInfo()
_llvm.LLVMInitializeARMTargetMC()
_llvm.LLVMInitializeARMDisassembler()


@dataclass(frozen=True)
class Instruction:
    """A decoded instruction. A call or jump without a target is indirect."""

    address: int
    size: int
    text: str
    kind: str = "plain"
    conditional: bool = False
    target: int | None = None

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def falls_through(self) -> bool:
        return self.kind in ("plain", "call") or self.conditional


def _classify_instruction(address: int, thumb: int, size: int, text: str) -> Instruction:
    for kind, pattern in _KINDS:
        if match := pattern.fullmatch(text):
            fields = match.groupdict()
            target = None
            if fields.get("offset") is not None:
                pc = address + (4 if thumb else 8)
                if fields.get("exchange"):
                    pc &= ~3
                    thumb ^= THUMB
                target = (pc + int(fields["offset"] or 0)) | thumb
            return Instruction(address, size, text, kind, bool(fields.get("condition")), target)
    return Instruction(address, size, text)


def disassemble(code: bytes, base: int, start: int) -> Iterator[Instruction]:
    """Decode `code`, which is loaded at `base`, from `start`, whose bit 0 selects Thumb."""
    thumb = start & THUMB
    address = start & ~THUMB
    triple = b"thumbv7-linux-gnueabihf" if thumb else b"armv7-linux-gnueabihf"
    text = ctypes.create_string_buffer(256)
    # A context holds the IT block state, so calls cannot share one.
    context = ctypes.c_void_p(_llvm.LLVMCreateDisasmCPU(triple, b"cortex-a7", None, 0, None, None))
    try:
        while base <= address < base + len(code) - 1:
            window = code[address - base : address - base + 4]
            size = _llvm.LLVMDisasmInstruction(
                context,
                window,
                ctypes.c_uint64(len(window)),
                ctypes.c_uint64(address),
                text,
                ctypes.c_size_t(len(text)),
            )
            words = text.value.decode().split() if size else ["undecoded"]
            # LLVM rejects some valid code, such as "strd r4, r5, [sp, #-16]!", so continue.
            size = size or (2 if thumb and window[1] < _MIN_THUMB32_HIGH_BYTE else 4)
            instruction = _classify_instruction(address, thumb, size, " ".join(words))
            yield instruction
            address = instruction.end
    finally:
        _llvm.LLVMDisasmDispose(context)
