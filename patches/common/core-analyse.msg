lib/arm32_unwind: Find the rule for an address

Add the entry point of the analysis. It has fixed rules for the kuser
helpers and for signal trampolines, and otherwise tries the epilogue and
then the prologue.

A search that exhausted its budget, or that needed a page fault, may have
missed code that contradicts its result, so it gives no rule.

Also recognise a pc that an undefined instruction exception has left past
an instruction which has not been executed.
---
lib/arm32_unwind/analysis/analyse.c
