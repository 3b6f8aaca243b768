/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of the search for a return. epilogue.c drives the search, path.c and flow.c follow
 * one path, and worklist.c queues the other paths.
 */
#ifndef _ARM32_UNWIND_SEARCH_H
#define _ARM32_UNWIND_SEARCH_H

#include "scratch.h"

/* The reasons for a rule that applies only if no path returns. A later one takes precedence. */
enum fallback_type {
	FALLBACK_NONE,
	FALLBACK_TAIL_CALL,
	FALLBACK_OTHER_BASE,	/* mov sp, r8; pop {r8, pc} may also raise an exception */
	FALLBACK_RELOADED_LR,	/* a tail call after the path has saved and restored lr */
	FALLBACK_FRAME_RECORD,
};

/**
 * struct search - the state that all paths share
 * @analysis: the analysis
 * @scratch: analysis->scratch, which holds the paths
 * @rule: the result
 * @worklist_head: the index of the next path in scratch->worklist
 * @nr_queued: the number of paths in scratch->worklist
 * @nr_saved_states: the used length of scratch->saved_states. Index 0 is the initial state.
 * @visited_limit: the address from which the bits of scratch->visited alias earlier ones
 * @block_start: the address of the current block
 * @last_lr_copy: the address of the last mov to lr that a path has executed
 * @last_lookup_pc: the address of the last cache lookup
 * @in_prologue: a path has saved the lr that it started with
 * @may_leave_loop: a path has written lr, or has ended other than at a visited block
 * @exits_thread: a path has terminated the thread
 * @saw_switch: a path has passed what may be the range check of a switch
 * @saw_dispatch: a path has passed a local jump whose target is unknown
 * @is_exact: every instruction is executed, and queued paths keep copies of lr and sp
 * @needs_exact: sp, lr or a jump has depended on a register that only an exact search tracks
 * @fallback: the type of @rule while no path has returned
 */
struct search {
	struct arm32_analysis *analysis;
	struct arm32_scratch *scratch;
	struct arm32_rule *rule;
	unsigned int worklist_head;
	unsigned int nr_queued;
	unsigned int nr_saved_states;
	u32 visited_limit;
	u32 block_start;
	u32 last_lr_copy;
	u32 last_lookup_pc;
	bool in_prologue;
	bool may_leave_loop;
	bool exits_thread;
	bool saw_switch;
	bool saw_dispatch;
	bool is_exact;
	bool needs_exact;
	enum fallback_type fallback;
};

enum path_status {
	PATH_CONTINUE,
	PATH_ABORT,
	PATH_RETURN,
};

static inline void record_lr_write(struct arm32_path *path, bool is_dead)
{
	path->changed |= REG(ARM32_LR);
	path->is_lr_dead = is_dead;
	path->wrote_lr = true;
	path->in_body |= !path->wrote_sp;
}

static inline void clobber_lr(struct arm32_scratch *scratch)
{
	scratch->state.known &= ~REG(ARM32_LR);
	record_lr_write(&scratch->path, true);
}

static inline void set_fallback(struct search *search, const struct arm32_rule *rule,
				enum fallback_type type)
{
	if (type < search->fallback)
		return;
	search->fallback = type;
	*search->rule = *rule;
}

/* Appends the instructions from @first to @last to the history of the current path. */
static inline void record_path_range(struct arm32_scratch *scratch, u32 first, u32 last)
{
	struct arm32_path *path = &scratch->path;

	if (path->changed & REG(ARM32_SP) || scratch->nr_ranges == NR_RANGES)
		return;
	/* Record a decreasing fraction, so that the array lasts through a long search. */
	if (scratch->nr_ranges_seen++ & ((1U << (scratch->nr_ranges / SUBSAMPLING_INTERVAL)) - 1))
		return;
	scratch->ranges[scratch->nr_ranges] = (struct arm32_insn_range){
		.first = first,
		.last = last,
		.changed = path->changed,
		.previous = path->range,
		.depth = scratch->ranges[path->range].depth + 1,
	};
	path->range = scratch->nr_ranges++;
}

/*
 * Marks the end of the current path's history as the last range for which a rule from the
 * prologue is valid. A return that is found later overrides this limit.
 */
static inline void limit_valid_range(struct arm32_scratch *scratch)
{
	scratch->last_valid_range = min(scratch->last_valid_range, scratch->path.range);
}

#endif /* _ARM32_UNWIND_SEARCH_H */
