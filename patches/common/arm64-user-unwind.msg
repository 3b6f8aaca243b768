arm64: Add the architecture hooks of the AArch32 stack walker

The walker needs the user registers, and must know which pages are safe
to read.

Convert the registers of a compat task to the walker's format, and query
the MMU for whether a page is readable write-back memory. Preserve
PAR_EL1, because with pseudo-NMIs a sample can interrupt another user of
that register.
---
arch/arm64/include/asm/user_unwind.h
