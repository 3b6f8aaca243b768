/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of patterns.c. */
#ifndef _ARM32_UNWIND_PATTERNS_H
#define _ARM32_UNWIND_PATTERNS_H

#include "../decode/decode.h"

bool arm32_is_local_jump(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn);
bool arm32_follows_pop(struct arm32_analysis *analysis, u32 pc, u32 reg);
bool arm32_follows_copy_of_lr(struct arm32_analysis *analysis, u32 pc, u32 reg);
bool arm32_is_eh_register_save(struct arm32_analysis *analysis, u32 pc);
u32 arm32_find_jump_target(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn);

#endif /* _ARM32_UNWIND_PATTERNS_H */
