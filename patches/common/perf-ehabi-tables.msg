perf ehabi: Read Arm's exception handling tables

32-bit ARM has .ARM.exidx instead of .eh_frame. libdw does not read it,
and perf never passes it to libunwind.

Find the index through PT_ARM_EXIDX, decode the compact and the generic
model, and reduce an entry to an arm32_rule. Test every model and opcode.
---
tools/perf/util/ehabi/exidx.[ch]
tools/perf/util/ehabi/opcodes*
tools/perf/tests/ehabi-index.c
tools/perf/tests/ehabi-opcodes.c
