/* SPDX-License-Identifier: GPL-2.0 */
/* The cost of each type of work, and the accessors that charge it to the budget. */
#ifndef _ARM32_UNWIND_BUDGET_H
#define _ARM32_UNWIND_BUDGET_H

#include "../decode/decode.h"

/*
 * One unit of the budget pays for searching one halfword. That is about 15 ARM instructions,
 * and at most 18 for any input.
 */
#define HALFWORD_COST		1
#define PATTERN_MATCH_COST	3	/* test one instruction without the decoder */
#define DECODE_COST		5	/* decode one instruction and test a few members */
#define INSN_COST		11	/* decode and process one instruction */
#define VALUE_COST		6	/* load or store one symbolic value */
#define CACHE_LOOKUP_COST	6
#define CACHE_INSERT_COST	11
#define WORKLIST_COST		5	/* enqueue or dequeue one path */
#define RULE_COST		24	/* convert between a rule and a symbolic state */

static __always_inline void charge_budget(struct arm32_analysis *analysis, u32 cost)
{
	analysis->budget -= cost;
}

static __always_inline bool has_budget(const struct arm32_analysis *analysis)
{
	return analysis->budget > 0;
}

/* Reads one halfword for a search. Fails if it is unreadable or the budget is exhausted. */
static __always_inline bool search_halfword(struct arm32_analysis *analysis, u32 addr, u16 *value)
{
	charge_budget(analysis, HALFWORD_COST);
	return has_budget(analysis) && read_halfword(&analysis->code, addr, value);
}

/* Decodes the instruction at @pc. @cost includes what the caller does with @insn. */
static __always_inline bool decode_insn(struct arm32_analysis *analysis, u32 pc, u32 cost,
					struct arm32_insn *insn)
{
	charge_budget(analysis, cost);
	return arm32_decode(&analysis->code, pc, insn);
}

static inline bool lookup_cached_rule(struct arm32_analysis *analysis, u32 pc,
				      struct arm32_rule *rule)
{
	if (!analysis->cache_lookup)
		return false;
	charge_budget(analysis, CACHE_LOOKUP_COST);
	return analysis->cache_lookup(analysis, pc, rule);
}

#endif /* _ARM32_UNWIND_BUDGET_H */
