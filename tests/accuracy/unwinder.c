// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "process.h"
#include "unwinder.h"

enum cache_key_type { KEY_RANGE, KEY_INTERRUPTED_PC, KEY_RETURN_ADDRESS, NR_KEY_TYPES };

struct cached_rule {
	struct arm32_rule rule;
	bool valid;
};

static struct arm32_analysis analysis;

static struct cached_rule *get_cache_entry(enum cache_key_type key_type, u32 pc)
{
	static struct cached_rule *caches[NR_KEY_TYPES][MEMORY_SIZE / PROCESS_PAGE_SIZE];
	struct cached_rule **page = &caches[key_type][pc / PROCESS_PAGE_SIZE];

	if (!*page)
		*page = calloc(PROCESS_PAGE_SIZE, sizeof(**page));
	return *page + pc % PROCESS_PAGE_SIZE;
}

static bool lookup_rule(enum cache_key_type key_type, u32 pc, struct arm32_rule *rule)
{
	if (!process_is_mapped(pc) || !get_cache_entry(key_type, pc)->valid)
		return false;
	*rule = get_cache_entry(key_type, pc)->rule;
	return true;
}

static bool lookup_range_rule(struct arm32_analysis *unused, u32 pc, struct arm32_rule *rule)
{
	return lookup_rule(KEY_RANGE, pc, rule);
}

static void insert_range_rule(struct arm32_analysis *unused, struct arm32_span span,
			      const struct arm32_rule *rule)
{
	for (u32 pc = span.block; span.mask; pc += 2, span.mask >>= 1)
		if (span.mask & 1)
			*get_cache_entry(KEY_RANGE, pc) = (struct cached_rule){ *rule, true };
}

static bool fill_window(struct arm32_window *window, u32 addr)
{
	if (!process_is_mapped(addr))
		return false;
	window->start = addr & -PROCESS_PAGE_SIZE;
	window->data = process_memory + window->start;
	window->size = PROCESS_PAGE_SIZE;
	return true;
}

static enum arm32_unwind_status find_rule(struct arm32_walk *walk, u32 pc, bool is_return_address,
					  struct arm32_rule *rule)
{
	enum cache_key_type key_type = is_return_address ? KEY_RETURN_ADDRESS : KEY_INTERRUPTED_PC;
	enum arm32_unwind_status status;

	if ((!is_return_address && lookup_rule(KEY_RANGE, pc, rule)) ||
	    lookup_rule(key_type, pc, rule))
		return ARM32_OK;
	analysis.budget = ARM32_FULL_BUDGET;
	status = arm32_analyse(&analysis, pc, is_return_address, rule);
	if (status == ARM32_OK || status == ARM32_STOP_NO_RULE)
		*get_cache_entry(key_type, pc) = (struct cached_rule){ *rule, true };
	return status;
}

static struct arm32_analysis make_uncached_analysis(void)
{
	return (struct arm32_analysis){
		.code.fill = fill_window,
		.scratch = analysis.scratch,
		.budget = ARM32_FULL_BUDGET,
	};
}

static enum arm32_unwind_status find_rule_uncached(struct arm32_walk *walk, u32 pc,
						   bool is_return_address, struct arm32_rule *rule)
{
	struct arm32_analysis uncached = make_uncached_analysis();

	return arm32_analyse(&uncached, pc, is_return_address, rule);
}

static enum arm32_unwind_status find_reg_rule(struct arm32_walk *walk, u32 reg,
					      struct arm32_rule *rule)
{
	struct arm32_analysis uncached = make_uncached_analysis();

	return arm32_analyse_reg(&uncached, walk->regs[ARM32_PC], walk->is_return_address, reg,
				 rule);
}

static enum arm32_unwind_status check_caller(struct arm32_walk *walk, u32 return_address)
{
	struct arm32_analysis uncached = make_uncached_analysis();

	return arm32_check_caller(&uncached, return_address, walk->regs[ARM32_PC], &walk->rule);
}

void unwinder_start(struct arm32_walk *walk, const u32 *regs, u32 cpsr, bool uncached)
{
	if (!analysis.scratch)
		analysis = (struct arm32_analysis){
			.code.fill = fill_window,
			.scratch = malloc(arm32_get_scratch_size()),
			.cache_insert = insert_range_rule,
			.cache_lookup = lookup_range_rule,
		};

	*walk = (struct arm32_walk){
		.known = ARM32_KNOWN_REGS | ARM32_KNOWN_CPSR,
		.cpsr = cpsr,
		.frames_left = -1,
		.stack.fill = fill_window,
		.find_rule = uncached ? find_rule_uncached : find_rule,
		.find_reg_rule = find_reg_rule,
		.check_caller = check_caller,
	};
	memcpy(walk->regs, regs, sizeof(walk->regs));
	arm32_walk_start(walk);
	walk->find_rule = find_rule;
}
