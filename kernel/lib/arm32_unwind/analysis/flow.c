// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the successors of a branch, a call, an indirect jump or a jump table, and detects
 * returns.
 */
#include "fetch.h"
#include "flow.h"
#include "generated.h"
#include "jump_table.h"
#include "literal_pool.h"
#include "patterns.h"
#include "rule.h"
#include "worklist.h"

#define MAX_TABLE_TARGETS	3
#define SMALL_LOOP_SIZE		128

/* Continues after a call or a jump. Defers the path if a literal pool may start there. */
enum path_status arm32_follow_fallthrough(struct search *search)
{
	u32 pc = search->scratch->path.pc, pool = pc;

	search->scratch->path.in_body = true;
	limit_valid_range(search->scratch);
	if (!arm32_may_be_pool(search->analysis, &pool))
		return PATH_CONTINUE;
	arm32_fork_path(search, pc, true);
	return PATH_ABORT;
}

/* Returns true if the return address is in a slot that has not been popped, like a spill. */
static bool is_slot_allocated(const struct arm32_rule *rule)
{
	return rule->sp == ARM32_LOC_CFA && rule->pc >= 0 && rule->pc % 4 == 0;
}

/* Ends the search with @rule, unless its return is so unusual that another path is preferable. */
enum path_status arm32_accept_return(struct search *search, const struct arm32_rule *rule)
{
	if (unlikely(REG(rule->base) & CALLEE_SAVED & ~FRAME_REGS)) {
		set_fallback(search, rule, FALLBACK_OTHER_BASE);
		return PATH_ABORT;
	}
	/* A path on which sp ends below its initial value may be infeasible. */
	if (unlikely(rule->sp == ARM32_LOC_UNDEFINED) && rule->base == ARM32_SP &&
	    get_reg_value(&search->scratch->state, ARM32_SP).base == ARM32_SP) {
		set_fallback(search, rule, FALLBACK_TAIL_CALL);
		return PATH_ABORT;
	}
	*search->rule = *rule;
	return PATH_RETURN;
}

/* Returns true if an epilogue has reloaded lr, so any exit from the function is a tail call. */
bool arm32_make_popped_lr_rule(struct search *search, struct arm32_rule *rule)
{
	const struct arm32_symbolic_state *state = &search->scratch->state;
	struct arm32_value lr = get_reg_value(state, ARM32_LR);

	if (!lr.loads)
		return false;
	/* Within its frame, generated code may also save lr alone around a call. */
	if (unlikely(is_generated_arm(search->analysis, search->scratch->path.pc)) &&
	    are_initial(state, REG(ARM32_R11)))
		return false;
	charge_budget(search->analysis, RULE_COST);
	return arm32_make_return_rule(rule, state, lr) && !is_slot_allocated(rule);
}

static bool may_be_return(struct search *search, u32 pc, const struct arm32_insn *insn)
{
	const struct arm32_symbolic_state *state = &search->scratch->state;
	struct arm32_analysis *analysis = search->analysis;
	struct arm32_value target = state->target;
	u32 reg = insn->op == OP_BX ? insn->rm : insn->rn;

	if (is_initial(target, ARM32_LR) && (insn->op != OP_BX || reg == ARM32_LR))
		return true;
	/* The target of a tail call or a goto can also come from the frame, but not by a pop. */
	if (target.loads)
		return insn->op == OP_LOAD || reg == ARM32_LR ||
		       arm32_follows_pop(analysis, pc, reg);
	if (insn->op == OP_LOAD || target.offset)
		return false;

	if (target.base >= BASE_ZERO) {
		search->needs_exact |= reg == ARM32_LR && search->scratch->path.is_lr_dead;
		return false;
	}
	if (target.base == reg && arm32_follows_pop(analysis, pc, reg))
		return true;
	if (target.base == ARM32_LR)
		return true;
	if (reg == ARM32_LR)
		return search->last_lr_copy &&
		       arm32_follows_copy_of_lr(analysis, search->last_lr_copy, target.base);
	return REG(reg) & CALLEE_SAVED && arm32_follows_copy_of_lr(analysis, pc, target.base);
}

/* Returns true if the path has used lr for data, after which no jump can be a tail call. */
static bool has_scratch_lr(const struct arm32_scratch *scratch)
{
	return !scratch->path.is_lr_dead && !(scratch->state.known & REG(ARM32_LR));
}

/* Ends the path at a jump that leaves a unit of generated code. */
static enum path_status leave_generated_code(struct search *search, u32 pc,
					     const struct arm32_insn *insn)
{
	struct arm32_symbolic_state *state = &search->scratch->state;
	struct arm32_value lr = get_reg_value(state, ARM32_LR);
	struct arm32_rule rule;

	switch (arm32_classify_generated_jump(search->analysis, pc, insn)) {
	case JUMP_IN_FRAME_RECORD:
		if (arm32_make_frame_record_rule(&rule, state))
			set_fallback(search, &rule, FALLBACK_FRAME_RECORD);
		break;
	case JUMP_MAY_BE_TAIL_CALL:
		if ((is_initial(lr, ARM32_LR) || lr.loads) && insn->rn != ARM32_SP &&
		    arm32_make_return_rule(&rule, state, lr) && !is_slot_allocated(&rule))
			set_fallback(search, &rule, FALLBACK_TAIL_CALL);
		break;
	case JUMP_WITH_DEAD_LR:
	default:
		break;
	}
	return PATH_ABORT;
}

enum path_status arm32_follow_jump(struct search *search, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_analysis *analysis = search->analysis;
	struct arm32_symbolic_state *state = &search->scratch->state;
	struct arm32_value lr = get_reg_value(state, ARM32_LR);
	struct arm32_rule rule;
	bool is_local;
	u32 target;

	charge_budget(analysis, 2 * RULE_COST);
	if (may_be_return(search, pc, insn) &&
	    arm32_make_return_rule(&rule, state, state->target)) {
		if (!is_slot_allocated(&rule) || insn->op == OP_LOAD ||
		    arm32_follows_lr_save(analysis, pc, rule.pc))
			return arm32_accept_return(search, &rule);
		/* It is a computed goto whose target was spilled. */
		is_local = true;
	} else {
		if (arm32_make_popped_lr_rule(search, &rule))
			return arm32_accept_return(search, &rule);
		/* Only an exact search shows whether the register still has the return address. */
		if (!search->is_exact && insn->op == OP_BX && REG(insn->rm) & CALLEE_SAVED &&
		    search->scratch->path.is_lr_dead &&
		    arm32_follows_copy_of_lr(analysis, pc, insn->rm)) {
			search->needs_exact = true;
			return PATH_ABORT;
		}
		is_local = has_scratch_lr(search->scratch) ||
			   arm32_is_local_jump(analysis, pc, insn);
	}

	target = is_local ? arm32_find_jump_target(analysis, pc, insn) : 0;
	if (target) {
		enqueue_path(search, target);
	} else if (is_generated_arm(analysis, pc)) {
		return leave_generated_code(search, pc, insn);
	} else if (is_local) {
		/* The next address is only a likely target, so lr must not be trusted there. */
		search->saw_dispatch = true;
		search->needs_exact = true;
		clobber_lr(search->scratch);
		return arm32_follow_fallthrough(search);
	} else if (is_initial(lr, ARM32_LR) && arm32_make_return_rule(&rule, state, lr)) {
		/* A pop from an unknown sp may well load the return address. */
		if (insn->op == OP_BX)
			set_fallback(search, &rule, are_initial(state, REG(ARM32_LR)) ?
						    FALLBACK_TAIL_CALL : FALLBACK_RELOADED_LR);
		else if (rule.sp != ARM32_LOC_UNDEFINED || insn->rn != ARM32_SP)
			return arm32_accept_return(search, &rule);
	}
	return PATH_ABORT;
}

/*
 * Following a branch into the runtime would make a rule expensive to derive and to revalidate. And
 * the file of a jitdump has only one function.
 */
static bool is_foreign_target(struct arm32_analysis *analysis, u32 pc, u32 target)
{
	return target - pc + MAX_FUNCTION_SIZE >= 2 * MAX_FUNCTION_SIZE ||
	       !window_ensure_range(&analysis->code, target, 4);
}

/* Queues @pc, which a jump may or may not lead to. Like the code after a call, it may be data. */
static void defer_likely_target(struct search *search, u32 pc)
{
	struct arm32_path *path = arm32_fork_path(search, pc, true);

	if (path) {
		path->known &= ~REG(ARM32_LR);
		record_lr_write(path, true);
	}
}

enum path_status arm32_follow_branch(struct search *search, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_scratch *scratch = search->scratch;
	struct arm32_path *path = &scratch->path;
	struct arm32_rule rule;

	if (scratch->state.known & scratch->state.computed & REG(ARM32_LR) &&
	    arm32_make_popped_lr_rule(search, &rule))
		set_fallback(search, &rule, FALLBACK_TAIL_CALL);
	if (unlikely(is_generated_arm(search->analysis, pc)) &&
	    is_foreign_target(search->analysis, pc, insn->imm)) {
		if (insn->cond != COND_AL)
			return PATH_CONTINUE;
		return leave_generated_code(search, pc, insn);
	}
	/*
	 * Prefer the next instruction for a small loop, whose exit is forwards; a cold block
	 * rejoins its function much further back. Also prefer it for a switch's bhi, as an
	 * unreachable default can point past the end of the function.
	 */
	search->saw_switch |= insn->cond == COND_HI;
	if (insn->cond != COND_AL &&
	    (path->pc - insn->imm <= SMALL_LOOP_SIZE || insn->cond == COND_HI)) {
		enqueue_path(search, insn->imm);
		return PATH_CONTINUE;
	}
	/* In a threaded interpreter, any block after a jump is a likely target of a dispatch. */
	if (insn->cond != COND_AL)
		enqueue_path(search, path->pc);
	else if (search->is_exact && search->saw_dispatch && !path->wrote_sp)
		defer_likely_target(search, path->pc);
	path->pc = insn->imm;
	return PATH_CONTINUE;
}

enum path_status arm32_follow_table(struct search *search, u32 pc, const struct arm32_insn *insn)
{
	unsigned int nr_remaining = MAX_TABLE_TARGETS;
	struct arm32_jump_table table;
	struct arm32_path *last_case;
	u32 index, target;

	arm32_get_jump_table_size(search->analysis, pc, insn, &table);
	/* An unreachable case can point past the end of the function, like a noreturn call. */
	last_case = table.nr_entries ? arm32_fork_path(search, table.max_target, false) : NULL;
	if (last_case) {
		last_case->may_be_data = true;
		last_case->known &= ~REG(ARM32_LR);
		record_lr_write(last_case, true);
	}
	for (index = 0; index < table.nr_entries && nr_remaining; index++) {
		target = arm32_get_jump_table_target(search->analysis, pc, insn, index);
		if (target != table.max_target) {
			enqueue_path(search, target);
			nr_remaining--;
		}
	}
	return PATH_ABORT;
}
