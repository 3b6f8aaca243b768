lib/arm32_unwind: Decode ARM instructions

To track a frame, the unwinder has to know which registers an instruction
writes, what it does to sp and the stack, and where control goes next.

Decode only those effects, from tables of encodings that follow the
ARMv7-A Architecture Reference Manual. The decoder in arch/arm/probes is
unsuitable: it selects a handler that emulates the instruction, and builds
for neither arm64 nor tools/.
---
lib/arm32_unwind/decode/decode.[ch]
lib/arm32_unwind/decode/common.c
lib/arm32_unwind/decode/arm.c
