/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of lookup.c. */
#ifndef _ARM_USER_UNWIND_LOOKUP_H
#define _ARM_USER_UNWIND_LOOKUP_H

#include "walker.h"

enum arm32_unwind_status user_unwind_find_rule(struct arm32_walk *walk, u32 pc,
					       bool is_return_address, struct arm32_rule *rule);
enum arm32_unwind_status user_unwind_find_reg_rule(struct arm32_walk *walk, u32 reg,
						   struct arm32_rule *rule);
enum arm32_unwind_status user_unwind_check_caller(struct arm32_walk *walk, u32 return_address);

#endif /* _ARM_USER_UNWIND_LOOKUP_H */
