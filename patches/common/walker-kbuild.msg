lib/arm32_unwind: Add the Kconfig options and makefiles

The walker processes input from user space in interrupt context, so make
it optional. Add ARM_USER_UNWIND, which is disabled by default. No
architecture supports it yet.
---
lib/arm32_unwind/*Kconfig
lib/arm32_unwind/*Makefile
