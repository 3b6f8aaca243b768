/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of volatile_cache.c. */
#ifndef _ARM_USER_UNWIND_VOLATILE_CACHE_H
#define _ARM_USER_UNWIND_VOLATILE_CACHE_H

#include "rule_cache.h"
#include "walker.h"

int user_unwind_alloc_volatile_cache(void);
void user_unwind_free_volatile_cache(void);
bool user_unwind_lookup_volatile_rule(struct user_walker *walker, u32 pc,
				      enum cache_key_type type, struct arm32_rule *rule);
void user_unwind_insert_volatile_rule(struct user_walker *walker, u32 pc,
				      enum cache_key_type type, const struct arm32_rule *rule);

#endif /* _ARM_USER_UNWIND_VOLATILE_CACHE_H */
