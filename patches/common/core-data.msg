lib/arm32_unwind: Distinguish code from embedded data

Literal pools and jump tables lie between instructions, and a backward
search in Thumb code can land on the second halfword of one. Any of these
can decode as a push or a pop, which would give an incorrect rule.

Treat an address as data if an instruction within range loads from it, or
branches through a table that covers it. Count instruction boundaries from
a halfword that cannot start a 32-bit encoding.
---
lib/arm32_unwind/decode/encodings.h
lib/arm32_unwind/analysis/backward_search.[ch]
lib/arm32_unwind/analysis/jump_table.[ch]
lib/arm32_unwind/analysis/literal_pool.[ch]
lib/arm32_unwind/analysis/scan.h
