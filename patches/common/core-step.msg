lib/arm32_unwind: Step from a frame to its caller

A truncated call chain is recognizable as such, but an incorrect frame
misleads.

Apply every rule in one function, which contains all the checks. It
accepts a caller only if sp is plausible and the address follows a call,
or if both come from a signal frame. Each walk ends with a status that
gives the reason.

The fast path is inline, so that a user can compile it together with its
cache lookup.

A step recovers only sp, r7 and r11. For the few rules that need another
register, repeat the earlier steps and follow that register too.
---
lib/arm32_unwind/step/signal.[ch]
lib/arm32_unwind/step/step.[ch]
lib/arm32_unwind/step/frame.[ch]
lib/arm32_unwind/step/replay.[ch]
