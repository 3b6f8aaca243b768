lib/arm32_unwind: Fall back on the prologue

No return is reachable from an endless loop, from a path to abort() or
from many landing pads.

Search backwards for the prologue, and execute it. The nearest one may
belong to another function, since leaves and _start have none, so sweep
the code after it and use it only if its function contains the address.

If no branch connects the two, mark the rule as a guess. A walk then tests
it against the target of the caller's call.
---
lib/arm32_unwind/analysis/function_bounds.[ch]
lib/arm32_unwind/analysis/prologue.[ch]
lib/arm32_unwind/analysis/evidence.c
