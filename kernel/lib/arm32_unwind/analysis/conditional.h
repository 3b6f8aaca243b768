/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of conditional.c. */
#ifndef _ARM32_UNWIND_CONDITIONAL_H
#define _ARM32_UNWIND_CONDITIONAL_H

#include "scratch.h"

bool arm32_init_path_condition(struct arm32_analysis *analysis, struct arm32_path *path,
			       u16 *written_regs, u8 *skip);

#endif /* _ARM32_UNWIND_CONDITIONAL_H */
