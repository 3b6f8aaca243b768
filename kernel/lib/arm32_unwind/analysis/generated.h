/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of generated.c. */
#ifndef _ARM32_UNWIND_GENERATED_H
#define _ARM32_UNWIND_GENERATED_H

#include "symbolic.h"

/* What the code before a jump shows about the frame in which it runs */
enum arm32_jump_type {
	JUMP_MAY_BE_TAIL_CALL,
	JUMP_WITH_DEAD_LR,
	JUMP_IN_FRAME_RECORD,
};

/* Generated Thumb code is analysed like compiled code. */
static inline bool is_generated_arm(const struct arm32_analysis *analysis, u32 pc)
{
	return analysis->is_generated && !(pc & ARM32_THUMB);
}

enum arm32_jump_type arm32_classify_generated_jump(struct arm32_analysis *analysis, u32 pc,
						   const struct arm32_insn *insn);
bool arm32_make_frame_record_rule(struct arm32_rule *rule, struct arm32_symbolic_state *state);
bool arm32_is_continuation(struct arm32_analysis *analysis, u32 pc);

#endif /* _ARM32_UNWIND_GENERATED_H */
