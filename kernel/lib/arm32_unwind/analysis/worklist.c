// SPDX-License-Identifier: GPL-2.0
/* The queue of paths that the search for a return has yet to follow. */
#include "worklist.h"

/* Returns true if one of @regs holds the initial lr, or an address in the frame. */
static bool holds_lr_or_sp(struct search *search, u32 regs)
{
	for (; regs; regs &= regs - 1) {
		struct arm32_value value = get_reg_value(&search->scratch->state, __ffs(regs));

		charge_budget(search->analysis, HALFWORD_COST);
		if (is_initial(value, ARM32_LR) || is_offset_from(value, ARM32_SP))
			return true;
	}
	return false;
}

/*
 * Saves a copy of scratch->state if a known register that a rule may need, or a stack slot, has
 * changed since the last copy. Returns false if all NR_SAVED_STATES copies are in use and sp or a
 * slot has changed.
 */
static bool save_state(struct search *search)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_symbolic_state *state = &scratch->state;
	u32 dirty_regs = state->dirty_regs & state->known;

	if (!(dirty_regs & (get_frame_regs(state) | DIRTY_SLOTS)) &&
	    !(search->is_exact && holds_lr_or_sp(search, dirty_regs)))
		return true;
	if (search->nr_saved_states == NR_SAVED_STATES)
		return !(state->dirty_regs & (REG(ARM32_SP) | DIRTY_SLOTS));
	charge_budget(search->analysis, VALUE_COST);
	state->dirty_regs = 0;
	scratch->path.state_index = search->nr_saved_states++;
	scratch->saved_states[scratch->path.state_index] = *state;
	return true;
}

/**
 * arm32_fork_path() - queue a copy of the current path
 * @search: the search
 * @pc: the address at which the copy continues
 * @may_be_data: @pc must be checked for a literal pool. That is expensive, so the copy is
 *	queued at the tail instead of the head.
 *
 * Insertion at the head of a full queue drops the path at its tail.
 *
 * Return: the copy, or NULL if there is no room for it.
 */
struct arm32_path *arm32_fork_path(struct search *search, u32 pc, bool may_be_data)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_path *path;

	charge_budget(search->analysis, WORKLIST_COST);
	if ((may_be_data && search->nr_queued == NR_PATHS) || !save_state(search))
		return NULL;
	if (!may_be_data)
		search->worklist_head = (search->worklist_head - 1) % NR_PATHS;
	path = &scratch->worklist[(search->worklist_head + (may_be_data ? search->nr_queued : 0)) %
				 NR_PATHS];
	if (search->nr_queued < NR_PATHS)
		search->nr_queued++;

	*path = scratch->path;
	path->pc = pc;
	path->known = scratch->state.known & (~scratch->state.dirty_regs | REG(ARM32_PC));
	path->assumed_cond = COND_AL;
	path->may_be_data = may_be_data;
	return path;
}
