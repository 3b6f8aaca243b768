ARM: Add the architecture hooks of the user stack walker

The walker needs the user registers, and must know which pages are safe
to read.

Without LPAE the page tables cannot be walked safely without locks, so
query the MMU with ATS1CUR. Accept a page if it is readable from user
mode and has the same memory type as the kernel's RAM. Address
translation operations were introduced in ARMv7, so older CPUs are not
supported.

With CPU_SPECTRE, __get_user() costs more than the rest of a frame. Add
an inline unprivileged load, for use while user access is enabled.
---
arch/arm/include/asm/user_unwind.h
