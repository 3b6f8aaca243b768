// SPDX-License-Identifier: GPL-2.0
/* Finds the rule for an address in the caches, or derives it and caches it. */
#include <linux/sched/signal.h>

#include "../regs.h"
#include "../window.h"
#include "lookup.h"
#include "packed_rule.h"
#include "rule_cache.h"
#include "uaccess.h"
#include "volatile_cache.h"

static struct region_cursor *get_cursor(struct arm32_analysis *analysis)
{
	return &container_of(analysis, struct user_walker, analysis)->region;
}

/* The callbacks of an analysis, which can sleep and can follow a branch out of the region */

static bool lookup_span(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule)
{
	struct region_cursor *region = get_cursor(analysis);
	bool found;

	/* One block of code can take longer to analyse than a sample is allowed to. */
	if (!analysis->nofault)
		cond_resched();
	rcu_read_lock_sched();
	found = pc - region->start < region->size && is_cursor_valid(region) &&
		user_unwind_lookup_rule(CACHE_KEY_SPAN, pc + region->key_offset, rule);
	rcu_read_unlock_sched();
	return found;
}

static void insert_span(struct arm32_analysis *analysis, struct arm32_span span,
			const struct arm32_rule *rule)
{
	struct region_cursor *region = get_cursor(analysis);

	rcu_read_lock_sched();
	if (span.block - region->start < region->size && is_cursor_valid(region)) {
		span.block += region->key_offset;
		user_unwind_insert_rule(CACHE_KEY_SPAN, span, rule);
	}
	rcu_read_unlock_sched();
}

/* Prepares to read the code in the cursor's region, or outside any region. */
static void begin_analysis(struct user_walker *walker, bool is_generated, bool needs_digest)
{
	struct arm32_analysis *analysis = &walker->analysis;

	analysis->scratch = (struct arm32_scratch *)walker->scratch;
	analysis->nofault = !is_faultable(walker);
	analysis->is_generated = is_generated;
	user_unwind_reset_code_window(walker, needs_digest);
}

/* Derives the rule for @reg, or the rule for the frame if that is the pc. */
static enum arm32_unwind_status derive_rule(struct user_walker *walker, u32 pc,
					    bool is_return_address, u32 reg,
					    struct arm32_rule *rule)
{
	struct arm32_analysis *analysis = &walker->analysis;
	/* With no budget, an analysis still checks for a call and recognizes trampolines. */
	s32 share = walker->miss_policy == MISS_VERIFY ? 0 :
		    clamp(analysis->budget, 0, ARM32_FULL_BUDGET);
	s32 remainder = analysis->budget - share;
	enum arm32_unwind_status status;

	if (walker->miss_policy == MISS_STOP)
		return ARM32_STOP_LOOKUP_BUDGET;

	/* A volatile rule may depend only on the code that is hashed, not on other rules. */
	analysis->cache_lookup = walker->region.size ? lookup_span : NULL;
	analysis->cache_insert = walker->region.size ? insert_span : NULL;
	begin_analysis(walker, !walker->region.size && user_unwind_may_be_generated(walker, pc),
		       !walker->region.size);

	analysis->budget = share;
	status = reg == ARM32_PC ? arm32_analyse(analysis, pc, is_return_address, rule) :
				   arm32_analyse_reg(analysis, pc, is_return_address, reg, rule);
	analysis->budget += remainder;

	/* No later attempt would get further. */
	if (status == ARM32_STOP_BUDGET && share == ARM32_FULL_BUDGET && is_faultable(walker))
		return ARM32_STOP_NO_RULE;
	return status;
}

/* Moves the cursor to the region of @pc, or makes its size 0. Preemption must be disabled. */
static __always_inline bool seek_region(struct user_walker *walker, u32 pc)
{
	struct region_cursor *region = &walker->region;

	if (pc - region->start < region->size && is_cursor_valid(region))
		return true;
	walker->analysis.budget -= REGION_SEEK_COST;
	return user_unwind_seek_region(region, pc);
}

static bool lookup_file_rule(struct user_walker *walker, u32 pc, bool is_return_address,
			     struct arm32_rule *rule)
{
	struct region_cursor *region = &walker->region;
	u32 key, packed;

	if (!seek_region(walker, pc))
		return false;

	key = pc + region->key_offset;
	if (is_return_address) {
		if (!lookup_packed_rule(user_unwind_packed_sets, key, &packed))
			return user_unwind_lookup_rule(CACHE_KEY_RETURN_ADDRESS, key, rule);
		unpack_rule(packed, rule);
	} else {
		if (!user_unwind_lookup_rule(CACHE_KEY_SPAN, key, rule) &&
		    !user_unwind_lookup_rule(CACHE_KEY_INTERRUPTED, key, rule))
			return false;
		packed = pack_rule(rule);
	}
	walker->packed_rule = packed;
	return true;
}

static void insert_file_rule(struct user_walker *walker, u32 pc, bool is_return_address,
			     const struct arm32_rule *rule)
{
	u32 key = pc + walker->region.key_offset;
	struct arm32_span keys = arm32_pc_to_span(key);
	struct arm32_rule span_rule;

	if (!is_cursor_valid(&walker->region))
		return;
	walker->packed_rule = pack_rule(rule);
	if (is_return_address) {
		if (walker->packed_rule)
			user_unwind_insert_packed_rule(key, walker->packed_rule);
		else
			user_unwind_insert_rule(CACHE_KEY_RETURN_ADDRESS, keys, rule);
	} else if (!user_unwind_lookup_rule(CACHE_KEY_SPAN, key, &span_rule)) {
		user_unwind_insert_rule(CACHE_KEY_INTERRUPTED, keys, rule);
	}
}

/* Caches a rule that is never packed, for one address. */
static void insert_rule(struct user_walker *walker, u32 pc, enum cache_key_type type,
			const struct arm32_rule *rule)
{
	struct region_cursor *region = &walker->region;

	if (!region->size) {
		/* A fatal signal may have interrupted the lookup of the VMA. */
		if (walker->is_digest_valid && !fatal_signal_pending(current))
			user_unwind_insert_volatile_rule(walker, pc, type, rule);
		return;
	}
	rcu_read_lock_sched();
	if (is_cursor_valid(region))
		user_unwind_insert_rule(type, arm32_pc_to_span(pc + region->key_offset), rule);
	rcu_read_unlock_sched();
}

/* Follows an analysis that has found no rule for the generated code at @pc. */
static enum arm32_unwind_status find_shared_frame(struct user_walker *walker, u32 pc,
						  struct arm32_rule *rule)
{
	bool is_digest_valid = walker->is_digest_valid;
	struct arm32_walk *walk = &walker->walk;

	begin_analysis(walker, true, false);
	if (!arm32_find_shared_frame(&walker->analysis, &walk->stack, walk->regs[ARM32_SP], rule)) {
		walker->is_digest_valid = is_digest_valid;
		return walker->analysis.budget > 0 ? ARM32_STOP_NO_RULE : ARM32_STOP_BUDGET;
	}
	/* Every step tests this rule, so one block of code suffices to identify the trace. */
	begin_analysis(walker, true, true);
	return window_ensure_range(&walker->analysis.code, pc & ~3U, 4) ? ARM32_OK :
									   ARM32_STOP_CODE;
}

/* Without page faults, the search could miss the interpreter's frame and find another. */
static bool may_share_frame(struct user_walker *walker, u32 pc, const struct arm32_rule *rule)
{
	return is_faultable(walker) && walker->analysis.is_generated && !(pc & ARM32_THUMB) &&
	       walker->walk.known & REG(ARM32_SP) && rule->sp != ARM32_LOC_UNDEFINED;
}

static enum arm32_unwind_status find_volatile_rule(struct user_walker *walker, u32 pc,
						   bool is_return_address, struct arm32_rule *rule)
{
	enum cache_key_type type = is_return_address ? CACHE_KEY_RETURN_ADDRESS :
						       CACHE_KEY_INTERRUPTED;
	enum arm32_unwind_status status;

	if (user_unwind_lookup_volatile_rule(walker, pc, type, rule))
		return ARM32_OK;

	status = derive_rule(walker, pc, is_return_address, ARM32_PC, rule);
	if (status == ARM32_STOP_NO_RULE && may_share_frame(walker, pc, rule))
		status = find_shared_frame(walker, pc, rule);
	if (status == ARM32_OK || status == ARM32_STOP_NO_RULE)
		insert_rule(walker, pc, type, rule);
	return status;
}

static bool charge_slow_frame(struct user_walker *walker)
{
	walker->analysis.budget -= SLOW_FRAME_COST;
	return walker->analysis.budget > 0;
}

/* The callbacks of a walk */

enum arm32_unwind_status user_unwind_find_rule(struct arm32_walk *walk, u32 pc,
					       bool is_return_address, struct arm32_rule *rule)
{
	struct user_walker *walker = container_of(walk, struct user_walker, walk);
	enum arm32_unwind_status status;
	bool found;

	if (!charge_slow_frame(walker))
		return ARM32_STOP_LOOKUP_BUDGET;
	/* In a recursion, @rule is already the result, and its code need not be hashed again. */
	if (!walker->region.size && is_return_address && walk->is_return_address &&
	    pc == walk->regs[ARM32_PC])
		return ARM32_OK;

	walker->packed_rule = 0;
	rcu_read_lock_sched();
	found = lookup_file_rule(walker, pc, is_return_address, rule);
	rcu_read_unlock_sched();
	/* A frame without a rule is packed, so an unpacked entry without one is no frame. */
	if (likely(found))
		return !walker->packed_rule && rule->kind == ARM32_RULE_NONE ?
			       ARM32_STOP_SYNTHETIC_RETURN : ARM32_OK;
	if (!walker->region.size)
		return find_volatile_rule(walker, pc, is_return_address, rule);

	status = derive_rule(walker, pc, is_return_address, ARM32_PC, rule);
	if (status == ARM32_STOP_SYNTHETIC_RETURN)
		insert_rule(walker, pc, CACHE_KEY_RETURN_ADDRESS, rule);
	if (status == ARM32_OK || status == ARM32_STOP_NO_RULE) {
		rcu_read_lock_sched();
		insert_file_rule(walker, pc, is_return_address, rule);
		rcu_read_unlock_sched();
	}
	return status;
}

enum arm32_unwind_status user_unwind_find_reg_rule(struct arm32_walk *walk, u32 reg,
						   struct arm32_rule *rule)
{
	struct user_walker *walker = container_of(walk, struct user_walker, walk);
	enum cache_key_type type = get_reg_key_type(reg, walk->is_return_address);
	u32 pc = walk->regs[ARM32_PC];
	enum arm32_unwind_status status;
	bool found;

	if (!charge_slow_frame(walker))
		return ARM32_STOP_LOOKUP_BUDGET;
	rcu_read_lock_sched();
	found = seek_region(walker, pc) &&
		user_unwind_lookup_rule(type, pc + walker->region.key_offset, rule);
	rcu_read_unlock_sched();
	if (found ||
	    (!walker->region.size && user_unwind_lookup_volatile_rule(walker, pc, type, rule)))
		return ARM32_OK;

	status = derive_rule(walker, pc, walk->is_return_address, reg, rule);
	if (status == ARM32_OK || status == ARM32_STOP_NO_RULE)
		insert_rule(walker, pc, type, rule);
	return status;
}

enum arm32_unwind_status user_unwind_check_caller(struct arm32_walk *walk, u32 return_address)
{
	struct user_walker *walker = container_of(walk, struct user_walker, walk);

	if (!charge_slow_frame(walker))
		return ARM32_STOP_LOOKUP_BUDGET;
	rcu_read_lock_sched();
	seek_region(walker, return_address);
	rcu_read_unlock_sched();
	begin_analysis(walker, !walker->region.size, false);
	return arm32_check_caller(&walker->analysis, return_address, walk->regs[ARM32_PC],
				  &walk->rule);
}
