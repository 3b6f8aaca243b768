lib/arm32_unwind: Test the step on synthetic stacks

Apply each kind of rule with the step function, and make each of its
checks fail.
---
lib/arm32_unwind/tests/step_kunit.c
