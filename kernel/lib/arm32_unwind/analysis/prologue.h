/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of prologue.c. */
#ifndef _ARM32_UNWIND_PROLOGUE_H
#define _ARM32_UNWIND_PROLOGUE_H

#include "epilogue.h"

bool arm32_find_prologue(struct arm32_analysis *analysis, u32 pc, bool is_return_address,
			 enum arm32_search_result search_result, struct arm32_rule *rule);

#endif /* _ARM32_UNWIND_PROLOGUE_H */
