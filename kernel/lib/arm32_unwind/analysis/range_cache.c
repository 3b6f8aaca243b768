// SPDX-License-Identifier: GPL-2.0
/*
 * One rule is valid for every instruction on a path that does not change the frame. Cache it
 * for the ranges in the path's history, so that later analyses can stop there.
 */
#include "budget.h"
#include "fetch.h"
#include "jump_table.h"
#include "range_cache.h"
#include "rule.h"
#include "scratch.h"

/*
 * Cache the first NR_DENSE_RANGES instruction ranges of a path, which are the most likely to
 * be sampled, and at most NR_SPARSE_RANGES evenly spaced ranges after them.
 */
#define NR_DENSE_RANGES		12
#define NR_SPARSE_RANGES	8
#define MAX_RANGE_SIZE		(32 * ARM32_SPAN_SIZE)

/* Caches the spans of @range. The lowest stays in @pending, to be merged with the next range. */
static void cache_range(const struct arm32_insn_range *range, struct arm32_span *pending,
			struct arm32_analysis *analysis, const struct arm32_rule *rule)
{
	u32 size = min_t(u32, range->last - range->first, MAX_RANGE_SIZE);
	struct arm32_span first = arm32_pc_to_span(range->first);
	struct arm32_span span = arm32_pc_to_span(range->first + size);

	for (span.mask = 2 * span.mask - 1;; span.block -= ARM32_SPAN_SIZE, span.mask = ~0U) {
		if (span.block != pending->block) {
			if (pending->mask)
				analysis->cache_insert(analysis, *pending, rule);
			charge_budget(analysis, CACHE_INSERT_COST);
			*pending = (struct arm32_span){ .block = span.block };
		}
		if (span.block == first.block)
			break;
		if (!has_budget(analysis))
			return;
		pending->mask |= span.mask;
	}
	pending->mask |= span.mask & -first.mask;
}

/*
 * Caches the ranges that end in a call within the function's body, as they have the frame that
 * the prologue built. A search that found no return may have left the function, so its other
 * ranges are not trusted.
 */
static void cache_call_ranges(struct arm32_span *pending, struct arm32_analysis *analysis,
			      const struct arm32_rule *rule)
{
	const struct arm32_scratch *scratch = analysis->scratch;
	const struct arm32_insn_range *range = scratch->ranges;
	u32 start = scratch->body_start, size = scratch->body_size;
	struct arm32_insn insn;

	/* A function that never returns may use r7 and r11 without saving them. */
	if (arm32_get_rule_inputs(rule) != REG(rule->base))
		return;
	while (++range < scratch->ranges + scratch->nr_ranges) {
		if (range->changed & REG(rule->base) || range->first - start >= size ||
		    range->last - start >= size || !arm32_fetch_insn(analysis, range->last, &insn))
			continue;
		if (insn.op == OP_CALL)
			cache_range(range, pending, analysis, rule);
		/* The frame exists, so this is no tail call: its target is in the function. */
		if (insn.op == OP_BRANCH && insn.cond != COND_AL &&
		    insn.imm - start < MAX_FUNCTION_SIZE)
			size = max(size, insn.imm - start);
	}
}

/* Caches @rule for the ranges of the path in which the registers that it reads are unchanged. */
void arm32_cache_path_rules(struct arm32_analysis *analysis, const struct arm32_rule *rule)
{
	const struct arm32_scratch *scratch = analysis->scratch;
	const struct arm32_insn_range *range = &scratch->ranges[scratch->last_valid_range];
	u32 inputs = arm32_get_rule_inputs(rule), stride = 4;
	struct arm32_span pending = {};

	if (rule->kind != ARM32_RULE_CALL)
		return;
	/* These rules are valid at one address only. */
	if (rule->skip || rule->guess || arm32_rule_has_saved_regs(rule) ||
	    (rule->base == ARM32_SP && !rule->offset && rule->pc < 0))
		return;

	while (range->depth > NR_SPARSE_RANGES * stride)
		stride *= 2;
	for (; range->depth && has_budget(analysis);
	     range = &scratch->ranges[range->previous])
		if (!(range->changed & inputs) &&
		    (range->depth <= NR_DENSE_RANGES || !(range->depth & (stride - 1))))
			cache_range(range, &pending, analysis, rule);
	/* A short search is cheap to repeat. */
	if (scratch->body_size && scratch->nr_ranges > SUBSAMPLING_INTERVAL)
		cache_call_ranges(&pending, analysis, rule);
	if (pending.mask)
		analysis->cache_insert(analysis, pending, rule);
}
