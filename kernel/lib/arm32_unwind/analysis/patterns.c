// SPDX-License-Identifier: GPL-2.0
/* Classifies jumps and returns by the instruction sequences that precede them. */
#include "../decode/encodings.h"
#include "backward_search.h"
#include "budget.h"
#include "fetch.h"
#include "patterns.h"
#include "scan.h"
#include "symbolic.h"

/* How far before its bx the target of a computed goto can be computed */
#define MAX_GOTO_DISTANCE	32

/* How far from the jump into an unrolled loop its adr, and the start of the loop, can be */
#define MAX_ADR_DISTANCE	16

/* How far before its return a function can copy lr to another register */
#define MAX_LR_COPY_DISTANCE	2048

/* Matches GCC's computed goto: orr rT, rN, #1; ...; bx rT */
static bool sets_thumb_bit(struct arm32_analysis *analysis, u32 pc, u32 rt)
{
	struct backward_scan scan = begin_prepaid_scan(analysis, pc, 4, MAX_GOTO_DISTANCE, 2);
	u16 first, second;

	while (scan_prev_halfword(&scan, &first))
		if (matches_pattern(first, T32_ORR_IMM) &&
		    read_halfword(&analysis->code, scan.addr + 2, &second) &&
		    second == (rt << 8 | 1))
			return true;
	return false;
}

/* A tail call must preserve the callee-saved registers, so a write to one excludes it. */
static bool follows_callee_saved_write(struct arm32_analysis *analysis, u32 pc)
{
	struct backward_scan scan = begin_scan(analysis, pc, 4, 2 * MAX_GOTO_DISTANCE, 4);
	struct arm32_insn insn;

	while (scan_prev_insn(&scan, DECODE_COST, &insn) && !changes_flow(&insn) &&
	       !(insn.writes & REG(ARM32_SP)))
		if (insn.writes & CALLEE_SAVED && insn.cond == COND_AL)
			return true;
	return false;
}

/**
 * arm32_is_local_jump() - distinguish a switch or a computed goto from a tail call
 * @analysis: the analysis
 * @pc: the address of an indirect jump
 * @insn: that jump
 *
 * Return: true if the jump stays within its function.
 */
bool arm32_is_local_jump(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn)
{
	struct arm32_insn prev;

	/* Only returns, PLT entries and veneers leave a function without bx. */
	if (insn->op == OP_ADD_REG)
		return !decode_before(&analysis->code, pc, 4, &prev) ||
		       !get_literal_size(&prev) || prev.regs != REG(ARM32_IP);
	if (insn->op != OP_BX)
		return insn->rn < ARM32_IP;
	if (decode_previous(&analysis->code, pc, &prev) &&
	    (get_sp_delta(&prev) > 0 || loads_released_lr(&prev)))
		return false;
	if (REG(insn->rm) & CALLEE_SAVED)
		return true;
	return pc & ARM32_THUMB ? sets_thumb_bit(analysis, pc, insn->rm) :
				  follows_callee_saved_write(analysis, pc);
}

/* Thumb-1 and __gnu_mcount_nc return with pop {..., rN}; [add sp, #n;] bx rN. */
bool arm32_follows_pop(struct arm32_analysis *analysis, u32 pc, u32 reg)
{
	struct arm32_insn prev;

	if (!decode_previous(&analysis->code, pc, &prev))
		return false;
	if (prev.op == OP_ADD && get_sp_delta(&prev) > 0 &&
	    !decode_previous(&analysis->code, pc - prev.size, &prev))
		return false;
	return prev.op == OP_LOAD && get_sp_delta(&prev) > 0 && prev.regs & REG(reg);
}

/* Returns true if mov @reg, lr leads straight to @pc, which makes @reg the return address. */
bool arm32_follows_copy_of_lr(struct arm32_analysis *analysis, u32 pc, u32 reg)
{
	u32 step = get_insn_alignment(pc);
	struct backward_scan scan = begin_scan(analysis, pc, step, MAX_LR_COPY_DISTANCE, step);
	struct arm32_insn insn;
	u16 halfword;

	while (has_budget(analysis) && scan_prev_halfword(&scan, &halfword)) {
		charge_budget(analysis, HALFWORD_COST);
		if (matches_pattern(halfword, step == 2 ? T16_MOV_LR(reg) : A32_LOW_MOV_LR(reg)) &&
		    arm32_fetch_insn(analysis, scan.addr, &insn) && insn.op == OP_ADD &&
		    insn.rn == ARM32_LR)
			return arm32_falls_through(analysis, scan.addr + step, pc, REG(reg), ~0U);
	}
	return false;
}

/*
 * Returns true if a push of r0 to ip closely precedes @pc. _Unwind_RaiseException() and
 * similar functions push all registers and call the C++ unwinder, which rewrites them in place
 * for each frame that it unwinds.
 */
bool arm32_is_eh_register_save(struct arm32_analysis *analysis, u32 pc)
{
	u32 limit = subtract_saturating(pc, MAX_PROLOGUE_GAP);
	struct arm32_insn insn;

	while (arm32_search_back(analysis, &pc, limit, false, &insn))
		if (is_push(&insn) && (insn.regs & GENMASK(ARM32_IP, 0)) == GENMASK(ARM32_IP, 0))
			return true;
	return false;
}

static bool follows_indexed_load(struct arm32_window *code, u32 pc)
{
	u32 word;

	return !(pc & ARM32_THUMB) && read_word(code, pc - 4, &word) &&
	       (matches_pattern(word, A32_LDR_LDRB_REG) ||
		matches_pattern(word, A32_LDRH_LDRS_REG));
}

/*
 * Returns the target of the bhi in GCC 16's switch that ends at @pc, or 0:
 *
 *	bhi default; [add rT, rI, rI;] ldrb, ldrh or ldr rT, [rB, ...]; add pc, pc, rT
 */
static u32 find_default_case(struct arm32_analysis *analysis, u32 pc)
{
	struct backward_scan scan = begin_scan(analysis, pc, 8, 12, 4);
	struct arm32_insn insn;

	while (scan_prev_insn(&scan, INSN_COST, &insn))
		if (insn.op == OP_BRANCH && insn.cond == COND_HI)
			return insn.imm;
	return 0;
}

/*
 * Returns an address that has the same frame as the local jump @insn, or 0. That is the
 * default case of a switch whose table is elsewhere, or the first target in an unrolled loop:
 *
 *	add pc, pc, rM		or	adr rB, 1f; add rT, rB, rM, lsl #n; mov pc, rT
 */
u32 arm32_find_jump_target(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn)
{
	struct backward_scan scan = begin_scan(analysis, pc, 2, MAX_ADR_DISTANCE, 2);
	struct arm32_insn prev;

	if (insn->op == OP_ADD_REG && insn->rn == ARM32_PC)
		return follows_indexed_load(&analysis->code, pc) ? find_default_case(analysis, pc) :
								   pc + 2 * insn->size;
	if (insn->op != OP_ADD || !(pc & ARM32_THUMB))
		return 0;
	while (scan_prev_insn(&scan, INSN_COST, &prev))
		if (prev.op == OP_ADD && prev.rn == ARM32_PC && prev.imm - pc < MAX_ADR_DISTANCE)
			return prev.imm | ARM32_THUMB;
	return 0;
}
