lib/arm32_unwind: Cache unwind rules by file, offset and user

Code analysis is too expensive to repeat in every sample, or in every
process. Keep one fixed-size cache for the system, for as long as any
event requests call chains.

A sample cannot look up a VMA, so give each process a table of the
regions in which it maps unmodified files. The table translates an
address to a key of the cache, and a key is never reused for other code.
Changing a mapping therefore only has to remove a region.

A process can have any address of a file analysed, which can poison the
rules nearby. Share keys only between dumpable processes of one user.
---
include/linux/arm_user_unwind*.h
lib/arm32_unwind/walker/file_keys.[ch]
lib/arm32_unwind/walker/packed_rule.h
lib/arm32_unwind/walker/regions.[ch]
lib/arm32_unwind/walker/rule_cache.[ch]
lib/arm32_unwind/walker/sequence.h
