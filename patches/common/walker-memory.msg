lib/arm32_unwind: Read user memory safely from a sample

The profiled process controls the addresses that the walker reads. A
read from a device mapping can have side effects, or raise an abort that
no exception fixup handles, even with page faults disabled.

Have the architecture query the MMU for whether a page is normal memory
that is readable from user mode. Then copy a block at a time, without
crossing the page boundary, because each user access toggles PAN. Undo
the changes that uprobes make to the code and the stack.

Code that is not in an unmodified file can change without notice, as
when a JIT compiler writes it through a second mapping. Record which
bytes its analysis reads, and cache the rule with a hash of them.
---
lib/arm32_unwind/walker/uaccess.[ch]
lib/arm32_unwind/walker/uprobes.[ch]
lib/arm32_unwind/walker/volatile_cache.[ch]
lib/arm32_unwind/walker/walker.h
