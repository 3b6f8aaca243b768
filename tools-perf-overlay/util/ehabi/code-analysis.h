/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_CODE_ANALYSIS_H
#define __PERF_EHABI_CODE_ANALYSIS_H

#include <linux/arm32_unwind.h>
#include <linux/types.h>

struct ehabi_cache;
struct ehabi_image;

bool ehabi_code__fixup_undef_pc(struct ehabi_image *image, u32 *pc);
enum arm32_unwind_status ehabi_code__check_call(struct ehabi_image *image, u32 pc);
enum arm32_unwind_status ehabi_code__find_rule(struct ehabi_image *image, struct ehabi_cache *spans,
					       u32 pc, bool is_return_address,
					       struct arm32_rule *rule);
enum arm32_unwind_status ehabi_code__find_reg_rule(struct ehabi_image *image,
						   struct ehabi_cache *reg_rules, u32 pc,
						   bool is_return_address, u32 reg,
						   struct arm32_rule *rule);
enum arm32_unwind_status ehabi_code__check_caller(struct ehabi_image *image, u32 return_address,
						  u32 pc, const struct arm32_rule *rule);

static inline bool ehabi_is_same_rule(const struct arm32_rule *a, const struct arm32_rule *b)
{
	return a->kind == b->kind && a->base == b->base && a->offset == b->offset &&
	       a->indirect == b->indirect && a->indirect_offset == b->indirect_offset &&
	       a->sp == b->sp && a->pc == b->pc && a->r7 == b->r7 && a->r11 == b->r11 &&
	       a->guess == b->guess && a->index == b->index;
}

#endif /* __PERF_EHABI_CODE_ANALYSIS_H */
