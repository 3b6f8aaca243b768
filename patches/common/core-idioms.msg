lib/arm32_unwind: Recognize instructions that depend on their context

An indirect jump may be a return, a tail call, a switch or a computed
goto. A call to __gnu_mcount_nc pops a word. Inside a conditional
epilogue, only the flags show whether sp has changed. A mov to r7 and an
svc may be a signal trampoline.

Resolve these from the neighbouring instructions, so that the searches see
each instruction's actual effect. Also add the check that a candidate
return address follows a call.
---
lib/arm32_unwind/analysis/conditional.[ch]
lib/arm32_unwind/analysis/fetch.[ch]
lib/arm32_unwind/analysis/patterns.[ch]
lib/arm32_unwind/analysis/sigreturn.[ch]
lib/arm32_unwind/analysis/stack_switch.[ch]
