/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of range_cache.c. */
#ifndef _ARM32_UNWIND_RANGE_CACHE_H
#define _ARM32_UNWIND_RANGE_CACHE_H

#include <linux/arm32_unwind.h>

void arm32_cache_path_rules(struct arm32_analysis *analysis, const struct arm32_rule *rule);

#endif /* _ARM32_UNWIND_RANGE_CACHE_H */
