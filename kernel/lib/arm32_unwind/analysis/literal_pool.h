/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of literal_pool.c. */
#ifndef _ARM32_UNWIND_LITERAL_POOL_H
#define _ARM32_UNWIND_LITERAL_POOL_H

#include "budget.h"

/* The longest distance from a load to its literal */
#define MAX_LITERAL_DISTANCE	4096

/* Returns true if the word at @pc is within 64 MiB of zero, as most literals are. */
static inline bool is_small_offset(struct arm32_window *code, u32 pc)
{
	u32 word;

	return read_word(code, pc & ~ARM32_THUMB, &word) && word + (1U << 26) < 1U << 27;
}

/* is_small_offset() as one step of a search, which is charged to the budget */
static inline bool search_small_offset(struct arm32_analysis *analysis, u32 pc)
{
	charge_budget(analysis, HALFWORD_COST);
	return is_small_offset(&analysis->code, pc);
}

bool arm32_may_be_pool(struct arm32_analysis *analysis, u32 *pc);
bool arm32_is_pool(struct arm32_analysis *analysis, u32 pc);
bool arm32_is_offset_literal(struct arm32_analysis *analysis, u32 pc);
bool arm32_is_instruction(struct arm32_analysis *analysis, u32 pc);

#endif /* _ARM32_UNWIND_LITERAL_POOL_H */
