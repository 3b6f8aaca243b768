/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of prefilter.c. */
#ifndef _ARM32_UNWIND_PREFILTER_H
#define _ARM32_UNWIND_PREFILTER_H

#include "../decode/decode.h"

bool arm32_skip_to_branch(struct arm32_analysis *analysis, u32 *pc, bool skip_calls,
			  struct arm32_insn *insn);

#endif /* _ARM32_UNWIND_PREFILTER_H */
