// SPDX-License-Identifier: GPL-2.0
/*
 * Makes a rule from the prologue, for code that never returns: endless loops,
 * paths to abort() and landing pads.
 */
#include "backward_search.h"
#include "budget.h"
#include "fetch.h"
#include "function_bounds.h"
#include "generated.h"
#include "jump_table.h"
#include "literal_pool.h"
#include "prologue.h"
#include "rule.h"
#include "scratch.h"

/* A cached rule for generated code is revalidated against all the code that it depends on. */
#define MAX_GENERATED_FUNCTION_SIZE	4096

/*
 * Matches the instruction at @pc if it pushes lr or reserves space for it, as in
 *
 *	strd r4, r5, [sp, #-16]!	or	sub sp, #16; str lr, [sp, #12]
 */
static bool starts_saving_lr(struct arm32_analysis *analysis, u32 pc, struct arm32_insn *insn)
{
	struct arm32_insn next;

	if (insn->op == OP_OTHER && !arm32_fetch_insn(analysis, pc, insn))
		return false;
	if (get_sp_delta(insn) >= 0 || insn->cond != COND_AL)
		return false;
	if (insn->op == OP_ADD)
		return decode_insn(analysis, pc + insn->size, DECODE_COST, &next) &&
		       next.op == OP_STORE && next.rn == ARM32_SP && next.regs == REG(ARM32_LR) &&
		       next.imm < -insn->imm;
	return is_push(insn) && insn->regs &&
	       (insn->regs & REG(ARM32_LR) || -insn->writeback > 4 * (s32)hweight32(insn->regs));
}

static bool clears_reg(const struct arm32_insn *insn, u32 reg)
{
	return insn->op == OP_MOV_IMM && insn->rd == reg && !insn->imm;
}

/* Matches mov fp, #0; mov lr, #0, with which _start marks the outermost frame. */
static bool is_entry_point(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_insn prev;

	charge_budget(analysis, DECODE_COST);
	return clears_reg(insn, ARM32_LR) && arm32_decode(&analysis->code, pc - 4, &prev) &&
	       clears_reg(&prev, ARM32_R11);
}

/* Returns the first part of the prologue at @start, such as a variadic push {r0-r3}. */
static u32 find_prologue_start(struct arm32_analysis *analysis, u32 start)
{
	struct arm32_insn insn;
	u32 addr = start;

	while (arm32_search_back(analysis, &addr, subtract_saturating(start, MAX_PROLOGUE_GAP),
				 false, &insn))
		if (get_sp_delta(&insn) < 0 && arm32_falls_through(analysis, addr, start, 0, 0) &&
		    arm32_is_instruction(analysis, addr))
			start = addr;
	return start;
}

/* Executes the basic block at @start, up to @pc at most, and initializes @body. */
static bool execute_prologue(struct arm32_analysis *analysis, u32 start, u32 pc,
			     struct arm32_body *body)
{
	struct arm32_scratch *scratch = analysis->scratch;
	struct arm32_insn insn;
	u8 itstate = 0;

	address_set_clear(&scratch->literal_map);
	reset_state(&scratch->state);
	*body = (struct arm32_body){ .prologue = start, .start = start };

	while (body->start < pc) {
		if (!arm32_fetch_insn(analysis, body->start, &insn) || insn.op == OP_TRAP)
			return false;
		if (!itstate && (changes_flow(&insn) || (get_sp_delta(&insn) > 0 && !insn.regs)))
			break;
		apply_itstate(&insn, &itstate);
		if (insn.cond != COND_AL)
			insn.op = changes_flow(&insn) ? insn.op : OP_OTHER;
		arm32_record_references(analysis, body, body->start, &insn);
		body->defined_regs |= insn.writes;
		body->is_outside_aapcs |= insn.regs == REG(ARM32_LR) && get_sp_delta(&insn) < -4;
		if (!changes_flow(&insn))
			update_state(&scratch->state, &insn, analysis);
		body->start += insn.size;
	}
	return body->start <= pc;
}

/*
 * Returns the registers that would invalidate the rule for @state if the body wrote them.
 * There are none if the frame has no frame pointer and holds all of SAVED_REGS.
 */
static u16 get_rule_input_regs(const struct arm32_symbolic_state *state, u32 base)
{
	struct arm32_rule rule;

	if (!arm32_make_entry_rule(&rule, state, base) ||
	    rule.pc % 4 || rule.r7 % 4 || rule.r11 % 4)
		return SAVED_REGS;
	return rule.base == ARM32_SP ? 0 : REG(rule.base) | REG(ARM32_SP);
}

/* Makes the rule for @pc if it belongs to the function that begins at @start. */
static bool make_prologue_rule(struct arm32_analysis *analysis, u32 start, u32 pc,
			       bool is_return_address, enum arm32_search_result search_result,
			       struct arm32_rule *rule)
{
	struct arm32_symbolic_state *state = &analysis->scratch->state;
	/* Prefer a frame pointer, which stays valid across alloca(). */
	u32 base = pc & ARM32_THUMB ? ARM32_R7 : ARM32_R11;
	struct arm32_body body;

	for (;; start = body.next) {
		if (!execute_prologue(analysis, start, pc, &body))
			return false;
		body.rule_input_regs = get_rule_input_regs(state, base);
		if (arm32_body_contains(analysis, &body, pc, is_return_address))
			break;
		/* A function that does not save lr can be unwound only if it makes no call. */
		if (!body.next || search_result != SEARCH_ENDLESS_LOOP)
			return false;
	}

	/* The AAPCS aligns sp to 8 bytes at a call, which rejects most false positives. */
	if (body.calls && !body.is_outside_aapcs && get_reg_value(state, ARM32_SP).offset % 8)
		return false;
	/*
	 * If no epilogue restores sp from it, it is an ordinary pointer that any path may
	 * change.
	 */
	if (body.has_epilogue && !body.sets_sp)
		base = ARM32_SP;
	state->known &= ~body.writes;
	if (body.start != pc && search_result != SEARCH_ENDLESS_LOOP)
		state->known &= ~REG(ARM32_LR);
	if (!arm32_make_entry_rule(rule, state, base))
		return false;
	/* A computed goto on each side of the pc is evidence for one threaded interpreter. */
	if (body.dispatches ? search_result != SEARCH_DISPATCH : body.is_guess) {
		rule->guess = ARM32_GUESS_PROLOGUE;
		rule->prologue_distance = (pc - start) / 2;
		/* Nothing could refute it in generated code, where most calls are indirect. */
		if (pc - 2 * rule->prologue_distance != start || is_generated_arm(analysis, pc))
			return false;
	}
	analysis->scratch->body_start = body.start;
	analysis->scratch->body_size = max(body.extent, pc) - body.start;
	return true;
}

/**
 * arm32_find_prologue() - make a rule from a prologue
 * @analysis: the analysis
 * @pc: the address that needs the rule
 * @is_return_address: @pc follows a call
 * @search_result: the classification of the code after @pc
 * @rule: the result
 *
 * Return: true if @rule is valid.
 */
bool arm32_find_prologue(struct arm32_analysis *analysis, u32 pc, bool is_return_address,
			 enum arm32_search_result search_result, struct arm32_rule *rule)
{
	u32 max_size = is_generated_arm(analysis, pc) ? MAX_GENERATED_FUNCTION_SIZE :
							MAX_FUNCTION_SIZE;
	u32 limit = subtract_saturating(pc, max_size), addr = pc;
	bool outermost = search_result == SEARCH_THREAD_EXIT;
	struct arm32_insn insn;

	if (search_result == SEARCH_IN_PROLOGUE)
		return make_prologue_rule(analysis, find_prologue_start(analysis, pc), pc, false,
					  search_result, rule);

	while (arm32_search_back(analysis, &addr, limit, false, &insn)) {
		if (is_entry_point(analysis, addr, &insn) &&
		    arm32_falls_through(analysis, addr, pc, 0, 1)) {
			outermost = true;
			break;
		}
		if (starts_saving_lr(analysis, addr, &insn) &&
		    arm32_is_instruction(analysis, addr)) {
			addr = find_prologue_start(analysis, addr);
			if (make_prologue_rule(analysis, addr, pc, is_return_address, search_result,
					       rule))
				return true;
			break;
		}
	}
	*rule = (struct arm32_rule){ .kind = ARM32_RULE_OUTERMOST };
	return outermost;
}
