lib/arm32_unwind: Decode Thumb instructions

armhf distributions are built as Thumb-2. Add the tables of its 16-bit and
32-bit encodings. They yield the same description as the ARM ones, so most
of the analysis need not know which instruction set it is reading.
---
lib/arm32_unwind/decode/thumb*.c
