// SPDX-License-Identifier: GPL-2.0
/*
 * Follows control flow from an address to a return, whose epilogue gives the rule.
 *
 * Every executable path gives the same rule. However, a call that never returns can be
 * followed by a literal pool or by another function, so a path that passes a call is checked
 * for both. The search is depth-first and prefers higher addresses, which reaches the end of a
 * large function soonest.
 */
#include "epilogue.h"
#include "generated.h"
#include "literal_pool.h"
#include "path.h"
#include "worklist.h"

/* Leaves the rest of ARM32_FULL_BUDGET to the search for a prologue. */
#define FORWARD_BUDGET	(ARM32_FULL_BUDGET / 4)

/* A cached rule at @pc shows that it is code, which avoids the search for a reference. */
static bool is_literal_pool_start(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_rule rule;

	if (!arm32_may_be_pool(analysis, &pc))
		return false;
	return !lookup_cached_rule(analysis, pc, &rule) && arm32_is_pool(analysis, pc);
}

/* Follows scratch->path until it ends. Returns true if it has reached a return. */
static bool follow_path(struct search *search)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_path *path = &scratch->path;
	enum path_status status;

	if (test_and_set_visited(search, path->pc) ||
	    (path->may_be_data && is_literal_pool_start(search->analysis, path->pc)))
		return false;
	do {
		status = arm32_follow_block(search);
	} while (status == PATH_CONTINUE && !test_and_set_visited(search, path->pc));
	search->may_leave_loop |= status != PATH_CONTINUE || path->wrote_lr;
	return status == PATH_RETURN;
}

static enum arm32_search_result classify_search_result(const struct search *search,
						       bool is_only_path)
{
	if (search->in_prologue)
		return SEARCH_IN_PROLOGUE;
	if (search->exits_thread && is_only_path)
		return SEARCH_THREAD_EXIT;
	if (search->saw_dispatch)
		return SEARCH_DISPATCH;
	return search->may_leave_loop || search->nr_queued ? SEARCH_INCONCLUSIVE :
							     SEARCH_ENDLESS_LOOP;
}

/* Follows the paths from scratch->path. Returns true if one returns before the budget is used. */
static bool run_search(struct search *search, bool is_return_address, s32 min_budget,
		       enum arm32_search_result *search_result)
{
	struct arm32_scratch *scratch = search->scratch;
	bool is_first_path;

	reset_visited(search, scratch->path.pc);
	reset_state(&scratch->state);
	scratch->ranges[0].depth = 0;
	scratch->nr_ranges = 1;
	scratch->nr_ranges_seen = 0;
	scratch->body_size = 0;
	scratch->last_valid_range = NR_RANGES - 1;
	search->nr_saved_states = 1;
	search->may_leave_loop = is_return_address;
	if (is_return_address) {
		scratch->path.may_be_data = true;
		clobber_lr(scratch);
	}

	for (is_first_path = true; !follow_path(search); is_first_path = false) {
		if (is_first_path)
			limit_valid_range(scratch);
		if (!search->nr_queued || search->analysis->budget <= min_budget) {
			*search_result = classify_search_result(search, is_first_path);
			return false;
		}
		dequeue_path(search);
	}
	/* One complete path suffices, unless it may be an unreachable switch default. */
	scratch->fetch_failed &= search->saw_switch;
	scratch->last_valid_range = scratch->path.range;
	return true;
}

/**
 * arm32_find_return() - make a rule from an epilogue
 * @analysis: the analysis, with the initial path in scratch->path
 * @is_return_address: the path starts after a call
 * @rule: the result
 * @search_result: the classification of the code, if there is no rule
 *
 * Return: true if @rule is valid.
 */
bool arm32_find_return(struct arm32_analysis *analysis, bool is_return_address,
		       struct arm32_rule *rule, enum arm32_search_result *search_result)
{
	struct arm32_scratch *scratch = analysis->scratch;
	s32 min_budget = max(analysis->budget - FORWARD_BUDGET, 0);
	struct arm32_path first_path = scratch->path;
	bool is_exact = is_generated_arm(analysis, first_path.pc);
	struct search search;

	for (;; is_exact = true, scratch->path = first_path) {
		search = (struct search){
			.analysis = analysis,
			.scratch = scratch,
			.rule = rule,
			.is_exact = is_exact,
		};
		if (run_search(&search, is_return_address, min_budget, search_result))
			return true;
		if (is_exact || !search.needs_exact || analysis->budget <= min_budget)
			break;
	}
	/* The result would be incorrect if the code is from a file after all. */
	scratch->fetch_failed |= is_generated_arm(analysis, first_path.pc);
	/* Cache no ranges for a fallback, or for the code after a call. */
	if (search.fallback || is_return_address)
		scratch->last_valid_range = 0;
	return search.fallback;
}
