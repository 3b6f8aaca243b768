ARM: Implement unwind_user() with the user stack walker

Deferred unwinding needs an unwind_user() that can unwind ARM and Thumb
code. It runs in task work, as the walker's faultable unwind does, so
use the same code. It may take page faults and complete a long analysis.
---
lib/arm32_unwind/walker/deferred.c
