/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of stack_switch.c. */
#ifndef _ARM32_UNWIND_STACK_SWITCH_H
#define _ARM32_UNWIND_STACK_SWITCH_H

#include <linux/arm32_unwind.h>

bool arm32_is_nonlocal_jump(struct arm32_analysis *analysis, u32 pc, const struct arm32_rule *rule);
bool arm32_follows_stack_load(struct arm32_analysis *analysis, u32 pc);
bool arm32_is_synthetic_return(struct arm32_analysis *analysis, u32 pc);

#endif /* _ARM32_UNWIND_STACK_SWITCH_H */
