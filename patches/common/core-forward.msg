lib/arm32_unwind: Follow control flow to a return

An epilogue is the most reliable description of a frame, as the program
depends on its correctness. Follow the paths from an address until one
returns.

A call may never return, and be followed by a literal pool or by another
function, so check what follows each call.

One rule is valid for every instruction on a path that does not change sp.
Pass those instructions to the user's cache, and end later searches at the
first cached one. This keeps the main loops of interpreters within the
budget.

Generated code often has no return of its own. Guess its frame from a use
of r11, or from the frame of the interpreter that has jumped to it.
---
lib/arm32_unwind/analysis/epilogue.[ch]
lib/arm32_unwind/analysis/flow.[ch]
lib/arm32_unwind/analysis/path.[ch]
lib/arm32_unwind/analysis/prefilter.[ch]
lib/arm32_unwind/analysis/range_cache.[ch]
lib/arm32_unwind/analysis/search.h
lib/arm32_unwind/analysis/worklist.[ch]
lib/arm32_unwind/analysis/generated.[ch]
