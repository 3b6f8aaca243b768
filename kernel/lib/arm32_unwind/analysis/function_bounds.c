// SPDX-License-Identifier: GPL-2.0
/*
 * Determines whether an address belongs to the function whose prologue precedes it. It may
 * not: leaf functions and _start have no prologue.
 *
 * The code in between is swept in address order. The function continues while execution falls
 * through, or one of its branch targets or literals lies ahead.
 */
#include "../decode/encodings.h"
#include "budget.h"
#include "fetch.h"
#include "function_bounds.h"
#include "jump_table.h"
#include "literal_pool.h"
#include "patterns.h"
#include "scratch.h"

/* How many bytes of an unreferenced block continues_function() examines */
#define MAX_BLOCK_SCAN_SIZE	64

/* How far on either side of an address is_called() searches for a call to it */
#define MAX_CALLER_DISTANCE	4096

/* mov rN, lr; bl grow_stack: a block that follows the body, and runs before the prologue */
#define STACK_GROWTH_SIZE	8

#define MIN_PAGE_SIZE		4096

/* Adds the literal of @insn to the literal map, and extends @body to it or to a branch target. */
void arm32_record_references(struct arm32_analysis *analysis, struct arm32_body *body, u32 pc,
			     const struct arm32_insn *insn)
{
	u32 length = get_literal_size(insn), offset;

	if (insn->imm <= pc)
		return;
	for (offset = 0; offset < length; offset += 2)
		address_set_add(&analysis->scratch->literal_map, (insn->imm & ~3U) + offset);
	if (length || insn->op == OP_BRANCH)
		body->extent = max(body->extent, insn->imm | (pc & ARM32_THUMB));
}

static bool loads_pc(const struct arm32_insn *insn)
{
	return insn->op == OP_LOAD && insn->regs & REG(ARM32_PC);
}

/*
 * Returns true if the block at @pc, which nothing refers to, seems to belong to @body. It can be a
 * landing pad or follow a call that returns. Unlike a new function, such a block uses the frame or
 * a callee-saved register that the body has set, or branches back into the body. Other registers
 * prove nothing, as a runtime may reserve them for global values.
 */
static bool continues_function(struct arm32_analysis *analysis, const struct arm32_body *body,
			       u32 pc)
{
	u32 inherited = (CALLEE_SAVED & body->defined_regs) | REG(ARM32_SP);
	u32 end = pc + MAX_BLOCK_SCAN_SIZE, addr;
	struct arm32_insn insn;

	for (addr = pc; addr < end; addr += insn.size) {
		if (!arm32_fetch_insn(analysis, addr, &insn))
			return false;
		if (insn.writes & REG(ARM32_SP))
			return loads_pc(&insn);
		if ((insn.op == OP_ADD || insn.op == OP_LOAD) && inherited & REG(insn.rn))
			return true;
		if (insn.op == OP_BRANCH && insn.imm > body->prologue && insn.imm < pc)
			return true;
		if (ends_block(&insn))
			return false;
		inherited &= ~insn.writes;
		/* The block's own literal pool can directly follow a call. */
		if (get_literal_size(&insn) && insn.imm > addr)
			end = min(end, insn.imm);
	}
	return false;
}

/**
 * struct sweep - the state of the linear sweep over a function's body
 * @analysis: the analysis
 * @body: what is known about the function so far
 * @target_pc: the address at which the sweep ends
 * @first_boundary_candidate: the first address after a call that may start another function, or 0
 * @last_boundary_candidate: the last such address
 * @block_writes: the registers that the current block has written
 * @in_epilogue: the current block has released stack space
 * @may_end: the function may have ended just before the next instruction
 * @after_call: the previous block ended in a call
 */
struct sweep {
	struct arm32_analysis *analysis;
	struct arm32_body *body;
	u32 target_pc;
	u32 first_boundary_candidate;
	u32 last_boundary_candidate;
	u16 block_writes;
	bool in_epilogue;
	bool may_end;
	bool after_call;
};

static void end_block(struct sweep *sweep, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_body *body = sweep->body;

	if (!sweep->in_epilogue) {
		body->writes |= sweep->block_writes;
		/* Its targets are unknown, so assume that they include the target pc. */
		if ((insn->op == OP_BX || insn->writes & REG(ARM32_PC)) &&
		    body->extent < sweep->target_pc &&
		    arm32_is_local_jump(sweep->analysis, pc, insn)) {
			body->extent = sweep->target_pc;
			body->dispatches = true;
		}
	}
	body->calls |= insn->op == OP_CALL;
	body->has_epilogue |= sweep->in_epilogue;
	sweep->in_epilogue = false;
	sweep->after_call = insn->op == OP_CALL;
	sweep->block_writes = 0;
	sweep->may_end |= ends_block(insn) || insn->op == OP_CALL;
}

/*
 * Returns true if the function ends before @pc. clang saves no registers in a function that
 * never returns, so one can start directly after a call. That is likely if the sweep has
 * passed an epilogue. Otherwise @pc is only a boundary candidate, which a call to it confirms
 * later.
 */
static bool is_function_end(struct sweep *sweep, u32 pc)
{
	struct arm32_body *body = sweep->body;
	struct arm32_insn insn;

	if (!sweep->may_end)
		return false;
	if (pc <= body->extent &&
	    !(body->is_outside_aapcs && sweep->target_pc - pc <= STACK_GROWTH_SIZE))
		return false;
	/* A block that starts by copying lr has no frame yet, whichever function it is in. */
	if (decode_insn(sweep->analysis, pc, DECODE_COST, &insn) && insn.op == OP_ADD &&
	    insn.rn == ARM32_LR && !insn.imm)
		return true;
	if (pc <= body->extent)
		return false;
	if ((sweep->after_call || !body->is_outside_aapcs) &&
	    continues_function(sweep->analysis, body, pc)) {
		body->is_guess |= !sweep->after_call;
		return false;
	}
	if (!sweep->after_call) {
		body->next = pc;
		return true;
	}
	body->is_guess = true;
	sweep->first_boundary_candidate = sweep->first_boundary_candidate ?: pc;
	sweep->last_boundary_candidate = pc;
	return body->has_epilogue;
}

/* Returns false if the instruction is part of another function. */
static bool scan_insn(struct sweep *sweep, u32 pc, const struct arm32_insn *insn)
{
	if (insn->op != OP_NOP && insn->op != OP_TRAP) {
		if (is_function_end(sweep, pc))
			return false;
		sweep->may_end = false;
	}
	/* A push for __gnu_mcount_nc was part of the prologue, so this starts a function. */
	if (pushes_lr(insn))
		return false;

	if (get_sp_delta(insn) > 0 || loads_pc(insn))
		sweep->in_epilogue = true;
	if (!sweep->in_epilogue)
		arm32_record_references(sweep->analysis, sweep->body, pc, insn);
	sweep->body->sets_sp |= insn->writes & REG(ARM32_SP) && !get_sp_delta(insn);
	sweep->block_writes |= insn->writes;
	sweep->body->defined_regs |= insn->writes;
	if (changes_flow(insn))
		end_block(sweep, pc, insn);
	return true;
}

static u32 skip_table(struct sweep *sweep, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_jump_table table;

	arm32_get_jump_table_size(sweep->analysis, pc, insn, &table);
	sweep->body->extent = max(sweep->body->extent, table.max_target);
	return table.end;
}

static u32 skip_literal(struct sweep *sweep, u32 pc)
{
	struct arm32_analysis *analysis = sweep->analysis;

	address_set_remove(&analysis->scratch->literal_map, pc);
	sweep->may_end = true;
	sweep->after_call = false;
	pc += 2;
	/* In ARM code, the rest of the pool may be for instructions after it. */
	while (pc < sweep->target_pc && pc % 4 == 0 &&
	       !address_set_contains(&analysis->scratch->literal_map, pc) && has_budget(analysis) &&
	       search_small_offset(analysis, pc))
		pc += 4;
	return pc;
}

static bool is_near_bl(u16 high, bool thumb)
{
	if (thumb)
		return matches_pattern(high, T32_BL_FORWARD) || matches_pattern(high, T32_BL_BACK);
	return matches_pattern(high, A32_HIGH_BL_FORWARD) ||
	       matches_pattern(high, A32_HIGH_BL_BACK);
}

/*
 * Returns true if nearby code calls an address from @first to @last, in their instruction set.
 * Inlining makes the loop spill registers, and exceed the instructions that HALFWORD_COST covers.
 */
static noinline bool is_called(struct arm32_analysis *analysis, u32 first, u32 last)
{
	u32 step = get_insn_alignment(first), pc;
	struct arm32_insn insn;
	u16 high;

	for (pc = first - MAX_CALLER_DISTANCE; pc != last + MAX_CALLER_DISTANCE; pc += step) {
		charge_budget(analysis, HALFWORD_COST);
		if (!has_budget(analysis))
			break;
		if (unlikely(!read_halfword(&analysis->code, pc + step - 2, &high))) {
			/* Skip the rest of the unreadable page. */
			pc += min(MIN_PAGE_SIZE - (pc & ~ARM32_THUMB) % MIN_PAGE_SIZE,
				  last + MAX_CALLER_DISTANCE - pc) - step;
			continue;
		}
		if (unlikely(is_near_bl(high, step == 2)) &&
		    decode_insn(analysis, pc, DECODE_COST, &insn) && insn.op == OP_CALL &&
		    insn.imm - first <= last - first)
			return true;
	}
	return false;
}

/**
 * arm32_body_contains() - check that an address has the frame that a prologue built
 * @analysis: the analysis
 * @body: the function so far, which is extended up to @pc
 * @pc: the address
 * @is_return_address: @pc follows a call, and only that call has to be in the function
 *
 * Return: true if @pc is in the function and not in an epilogue.
 */
bool arm32_body_contains(struct arm32_analysis *analysis, struct arm32_body *body, u32 pc,
			 bool is_return_address)
{
	struct sweep sweep = { .analysis = analysis, .body = body, .target_pc = pc };
	struct arm32_insn insn;
	u32 addr = body->start;
	u8 itstate = 0;

	while (addr < pc) {
		/*
		 * Stop early if no later write can change the rule. A write to sp confirms the
		 * frame pointer.
		 */
		if (is_return_address && body->extent > pc && !sweep.first_boundary_candidate &&
		    (!body->rule_input_regs ||
		     body->writes & body->rule_input_regs & REG(ARM32_SP)))
			return true;
		if (address_set_contains(&analysis->scratch->literal_map, addr)) {
			addr = skip_literal(&sweep, addr);
			continue;
		}
		if (!arm32_fetch_insn(analysis, addr, &insn))
			return false;
		apply_itstate(&insn, &itstate);
		if (!scan_insn(&sweep, addr, &insn))
			return false;
		addr = insn.op == OP_TABLE ? skip_table(&sweep, addr, &insn) : addr + insn.size;
	}
	body->writes |= sweep.block_writes;
	if (addr != pc || sweep.in_epilogue || (!is_return_address && is_function_end(&sweep, pc)))
		return false;
	return !sweep.first_boundary_candidate ||
	       !is_called(analysis, sweep.first_boundary_candidate, sweep.last_boundary_candidate);
}
