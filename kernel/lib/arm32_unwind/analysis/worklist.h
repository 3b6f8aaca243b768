/* SPDX-License-Identifier: GPL-2.0 */
/* The queue of paths to follow, and the set of blocks that have been visited. */
#ifndef _ARM32_UNWIND_WORKLIST_H
#define _ARM32_UNWIND_WORKLIST_H

#include "budget.h"
#include "search.h"

struct arm32_path *arm32_fork_path(struct search *search, u32 pc, bool may_be_data);

/* Queues a copy of the current path at @pc, unless that block has been visited. */
static inline void enqueue_path(struct search *search, u32 pc)
{
	if (!address_set_contains(&search->scratch->visited, pc))
		arm32_fork_path(search, pc, false);
}

/* Makes the path at the head of the queue current, and restores its symbolic state. */
static inline void dequeue_path(struct search *search)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_path *path = &scratch->path;

	charge_budget(search->analysis, WORKLIST_COST);
	*path = scratch->worklist[search->worklist_head];
	search->worklist_head = (search->worklist_head + 1) % NR_PATHS;
	search->nr_queued--;
	if (path->state_index)
		scratch->state = scratch->saved_states[path->state_index];
	else
		reset_state(&scratch->state);
	scratch->state.known = path->known;
}

static inline void reset_visited(struct search *search, u32 pc)
{
	address_set_clear(&search->scratch->visited);
	search->visited_limit = pc + 2 * ADDRESS_SET_BITS;
	charge_budget(search->analysis, INSN_COST);
}

/*
 * Records a visit to the block at @pc, and returns true if there was an earlier one. Only
 * blocks are recorded, as only branches form loops and fewer bits cause fewer collisions.
 */
static inline bool test_and_set_visited(struct search *search, u32 pc)
{
	/* In a huge function, the bits of earlier blocks would alias the later ones. */
	if (unlikely(pc >= search->visited_limit))
		reset_visited(search, pc);
	if (address_set_contains(&search->scratch->visited, pc))
		return true;
	address_set_add(&search->scratch->visited, pc);
	return false;
}

#endif /* _ARM32_UNWIND_WORKLIST_H */
