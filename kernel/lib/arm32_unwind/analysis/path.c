// SPDX-License-Identifier: GPL-2.0
/* Follows one path of the search for a return through one block of code. */
#include "fetch.h"
#include "flow.h"
#include "literal_pool.h"
#include "path.h"
#include "prefilter.h"
#include "rule.h"
#include "sigreturn.h"
#include "worklist.h"

/* Checks what @insn implies about lr and the function's bounds, before it is executed. */
static enum path_status check_lr_use(struct search *search, const struct arm32_insn *insn)
{
	const struct arm32_symbolic_state *state = &search->scratch->state;
	struct arm32_value lr = get_reg_value(state, ARM32_LR);
	struct arm32_value sp = get_reg_value(state, ARM32_SP);
	/* A store of lr into a frame that existed at the start is a spill, not a save. */
	bool saves_lr = insn->op == OP_STORE && insn->rn == ARM32_SP &&
			insn->regs & REG(ARM32_LR) &&
			(insn->writeback || (s32)(sp.offset + insn->imm) < 0);
	struct arm32_rule rule;

	/* A new frame after a reloaded lr belongs to the target of a tail call. */
	if (get_sp_delta(insn) < 0 && arm32_make_popped_lr_rule(search, &rule))
		return arm32_accept_return(search, &rule);
	/*
	 * No function saves an lr that a call has clobbered, so this is the next function, or the
	 * call was to grow the stack. Another path may yet arrive here with lr intact.
	 */
	if (saves_lr && search->scratch->path.is_lr_dead) {
		address_set_remove(&search->scratch->visited, search->block_start);
		return PATH_ABORT;
	}

	if (insn->op == OP_ADD && !(state->known & REG(insn->rn)))
		search->needs_exact = true;
	search->in_prologue |= saves_lr && is_initial(lr, ARM32_LR);
	return PATH_CONTINUE;
}

/* After a use of a register outside FRAME_REGS, other paths may have reused it. */
static inline void record_used_regs(struct arm32_path *path, const struct arm32_insn *insn)
{
	path->changed |= insn->writes | ((REG(insn->rn) | insn->regs) & ~FRAME_REGS);
}

static void record_effects(struct arm32_path *path, const struct arm32_insn *insn)
{
	record_used_regs(path, insn);
	if (insn->writes & REG(ARM32_SP)) {
		path->wrote_sp = true;
		path->in_body = false;
	}
	if (insn->writes & REG(ARM32_LR))
		record_lr_write(path, insn->op == OP_CALL);
	if (insn->rn != ARM32_SP)
		return;
	/* Once a register is saved, other paths to the same address may have changed it. */
	if (insn->op == OP_STORE)
		path->changed |= insn->regs & SAVED_REGS;
	/* Once sp has been copied, it can differ between visits to one address. */
	if (insn->op == OP_ADD && insn->rd >= 4)
		path->changed |= REG(ARM32_SP);
}

static bool copies_to_lr(const struct arm32_insn *insn)
{
	return insn->op == OP_ADD && insn->rd == ARM32_LR && !insn->imm;
}

/* Executes @insn, which is at @pc. The path's pc has already been advanced past it. */
static enum path_status execute_insn(struct search *search, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_value value;
	enum path_status status;

	/* With __builtin_unreachable(), a literal pool can follow any instruction. */
	if (changes_flow(insn) && insn->size == 2 && arm32_is_offset_literal(search->analysis, pc))
		return PATH_ABORT;
	if (insn->op == OP_BRANCH)
		return arm32_follow_branch(search, pc, insn);
	if (insn->writes & REG(ARM32_SP) || insn->regs & REG(ARM32_LR) || copies_to_lr(insn)) {
		charge_budget(search->analysis, VALUE_COST);
		status = check_lr_use(search, insn);
		if (status != PATH_CONTINUE)
			return status;
	}
	if (copies_to_lr(insn))
		search->last_lr_copy = pc;
	update_state(&scratch->state, insn, search->analysis);
	record_effects(&scratch->path, insn);
	if (insn->writes & REG(ARM32_SP) && !get_sp_delta(insn)) {
		u32 base = get_reg_value(&scratch->state, ARM32_SP).base;

		scratch->lost_sp |= base < BASE_STACK && !(REG(base) & FRAME_REGS);
	}

	switch (insn->op) {
	case OP_CALL:
		return arm32_follow_fallthrough(search);
	case OP_TABLE:
		return arm32_follow_table(search, pc, insn);
	case OP_SVC:
		value = get_reg_value(&scratch->state, ARM32_R7);
		search->exits_thread = is_offset_from(value, BASE_ZERO) &&
				arm32_is_noreturn_syscall(value.offset);
		return search->exits_thread ? PATH_ABORT : PATH_CONTINUE;
	case OP_TRAP:
		return PATH_ABORT;
	default:
		return changes_flow(insn) ? arm32_follow_jump(search, pc, insn) : PATH_CONTINUE;
	}
}

/* Returns true if the path executes conditional @insn. Queues the other case if it matters. */
static bool resolve_condition(struct search *search, struct arm32_insn *insn)
{
	struct arm32_path *path = &search->scratch->path, *forked_path;

	if (path->assumed_cond < COND_AL && insn->cond / 2 == path->assumed_cond / 2) {
		bool passed = insn->cond == path->assumed_cond;

		insn->cond = COND_AL;
		return passed;
	}
	if (insn->op == OP_BRANCH)
		return true;
	if (changes_flow(insn)) {
		enqueue_path(search, path->pc);
		return true;
	}
	if (insn->writes & REG(ARM32_SP)) {
		forked_path = arm32_fork_path(search, path->pc, false);
		if (forked_path)
			forked_path->assumed_cond = insn->cond ^ 1;
		path->assumed_cond = insn->cond;
		return true;
	}
	/* Whether or not it executes, the registers that it writes become unknown. */
	insn->op = OP_OTHER;
	return true;
}

/*
 * Completes the path from the cached rule for its pc, if there is one. @range_start is the
 * first instruction that is not yet in the path's history.
 */
static enum path_status try_cached_rule(struct search *search, u32 range_start)
{
	struct arm32_analysis *analysis = search->analysis;
	struct arm32_symbolic_state *state = &search->scratch->state;
	u32 pc = search->scratch->path.pc;
	struct arm32_rule rule;

	if (search->scratch->path.assumed_cond != COND_AL || state->tracked_reg != ARM32_R7)
		return PATH_CONTINUE;
	search->last_lookup_pc = pc;
	if (!lookup_cached_rule(analysis, pc, &rule))
		return PATH_CONTINUE;
	/* A register that is undefined in the cached rule may still be recoverable here. */
	if ((rule.r7 == ARM32_LOC_UNDEFINED && are_initial(state, REG(ARM32_R7))) ||
	    (rule.r11 == ARM32_LOC_UNDEFINED && are_initial(state, REG(ARM32_R11))))
		return PATH_CONTINUE;
	/* The path may have loaded the index with a constant. */
	if (rule.index && !are_initial(state, REG(rule.index)))
		return PATH_CONTINUE;

	record_path_range(search->scratch, range_start, pc);
	if (are_initial(state, arm32_get_rule_inputs(&rule)) && !state->nr_slots) {
		*search->rule = rule;
		return PATH_RETURN;
	}
	search->needs_exact |= !!(arm32_get_rule_inputs(&rule) & ~(state->known | FRAME_REGS));
	charge_budget(analysis, RULE_COST);
	arm32_apply_rule(state, &rule);
	return arm32_make_return_rule(&rule, state, state->target) ?
		       arm32_accept_return(search, &rule) : PATH_ABORT;
}

/* Moves the path to the last instruction of its block if the others cannot affect the frame. */
static bool skip_block(struct search *search, struct arm32_insn *insn)
{
	struct arm32_path *path = &search->scratch->path;
	bool skip_calls = path->wrote_lr && !(search->scratch->state.known & REG(ARM32_LR));

	if (!path->in_body || path->itstate || path->assumed_cond != COND_AL || search->is_exact ||
	    !arm32_skip_to_branch(search->analysis, &path->pc, skip_calls, insn))
		return false;
	if (skip_calls)
		limit_valid_range(search->scratch);
	/* A frame pointer is not modified, and any other use of r7 or r11 ends in a pop. */
	search->scratch->state.known &= get_frame_regs(&search->scratch->state) | REG(ARM32_PC);
	path->changed |= ARM32_KNOWN_REGS & ~FRAME_REGS;
	return true;
}

/* Returns true if @insn neither branches nor needs record_effects(), which is the usual case. */
static inline bool is_simple_insn(const struct arm32_path *path, const struct arm32_insn *insn)
{
	u32 recorded_regs = path->changed & (REG(ARM32_R7) | REG(ARM32_R11));

	if (insn->op >= OP_IT || insn->cond != COND_AL || path->itstate ||
	    insn->writes & (FRAME_REGS | REG(ARM32_PC)) & ~recorded_regs)
		return false;
	if (insn->rn != ARM32_SP)
		return true;
	if (insn->op == OP_STORE)
		return !(insn->regs & SAVED_REGS);
	return insn->op != OP_ADD || insn->rd < 4;
}

/* Follows the current path up to and including its next change of flow. */
enum path_status arm32_follow_block(struct search *search)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_path *path = &scratch->path;
	u32 start = path->pc, range_start = start, pc;
	enum path_status status = PATH_CONTINUE;
	struct arm32_insn insn;

	search->block_start = start;
	for (;;) {
		pc = path->pc;
		if (pc == start || (pc ^ search->last_lookup_pc) >= ARM32_SPAN_SIZE) {
			status = try_cached_rule(search, range_start);
			if (status != PATH_CONTINUE)
				break;
		}
		if (pc == start && skip_block(search, &insn))
			pc = path->pc;
		else if (!arm32_fetch_insn(search->analysis, pc, &insn))
			return PATH_ABORT;
		path->pc = pc + insn.size;
		if (is_simple_insn(path, &insn)) {
			record_used_regs(path, &insn);
			update_state(&scratch->state, &insn, search->analysis);
			continue;
		}

		charge_budget(search->analysis, INSN_COST / 2);
		if (path->assumed_cond == COND_AL)
			record_path_range(scratch, range_start, pc);
		range_start = path->pc;
		apply_itstate(&insn, &path->itstate);
		if (insn.cond == COND_AL || resolve_condition(search, &insn))
			status = execute_insn(search, pc, &insn);
		if (status != PATH_CONTINUE || changes_flow(&insn))
			break;
	}
	path->assumed_cond = COND_AL;
	return status;
}
