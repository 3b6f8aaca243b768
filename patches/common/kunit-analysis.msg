lib/arm32_unwind: Test the analysis at every instruction

A sample can interrupt any instruction, and most unwinder errors occur
inside prologues and epilogues.

Add example functions in assembly, annotated with the expected rule at
each instruction. Also check them with small budgets and with unreadable
words in the code, where the rule must be the same or absent. Run the
decoder and the analysis on random code as well.
---
lib/arm32_unwind/tests
:!lib/arm32_unwind/tests/step_kunit.c
:!lib/arm32_unwind/tests/Makefile
