perf ehabi: Detect the instruction set at a sampled address

Samples do not contain the CPSR, so it is unknown whether the first frame
is in ARM or Thumb code. perf's struct symbol drops the Thumb bit.

Derive the instruction set from the file's function and mapping symbols,
or else from the surrounding code. Return both if neither is conclusive.
---
tools/perf/util/ehabi/isa*
