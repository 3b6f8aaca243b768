/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of backward_search.c. */
#ifndef _ARM32_UNWIND_BACKWARD_SEARCH_H
#define _ARM32_UNWIND_BACKWARD_SEARCH_H

#include "../decode/decode.h"

/* Returns @pc - @distance, or 0 if that would wrap around. */
static inline u32 subtract_saturating(u32 pc, u32 distance)
{
	return pc > distance ? pc - distance : 0;
}

bool arm32_search_back(struct arm32_analysis *analysis, u32 *pc, u32 limit, bool literals,
		       struct arm32_insn *insn);

#endif /* _ARM32_UNWIND_BACKWARD_SEARCH_H */
