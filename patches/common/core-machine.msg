lib/arm32_unwind: Derive rules by symbolic execution

Prologues and epilogues have too many forms to match as patterns, and
compilers schedule other instructions into them.

Execute them instead, on values that are a register plus an offset, or a
load from such an address, and derive the rule from the final state. The
frame records of APCS, GCC and clang then need no special cases: they
yield rules based on r7 or r11.

Charge all work to a budget that the library's user sets, which bounds the
time that untrusted code can consume.
---
lib/arm32_unwind/value.h
lib/arm32_unwind/analysis/budget.h
lib/arm32_unwind/analysis/rule.[ch]
lib/arm32_unwind/analysis/scratch.h
lib/arm32_unwind/analysis/symbolic.[ch]
