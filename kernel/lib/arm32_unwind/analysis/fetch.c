// SPDX-License-Identifier: GPL-2.0
/*
 * Decodes an instruction in context, as the meaning of a call or an indirect jump can depend
 * on the instructions before it.
 */
#include "../decode/encodings.h"
#include "budget.h"
#include "fetch.h"
#include "jump_table.h"
#include "scan.h"
#include "scratch.h"

/* From str lr to the return in assembly that uses its caller's frame; fits OpenSSL's Keccak */
#define MAX_LR_STORE_DISTANCE	4096

#define MAX_ZERO_NOPS_SIZE	16

static bool is_jump(const struct arm32_insn *insn)
{
	return changes_flow(insn) && insn->op != OP_CALL && insn->op != OP_TRAP;
}

/* Matches mov lr, pc; <jump>, which is a call before ARMv5 and to the kuser helpers. */
static bool follows_mov_lr_pc(struct arm32_window *code, u32 pc)
{
	struct arm32_insn mov;

	return !(pc & ARM32_THUMB) && decode_before(code, pc, 4, &mov) && mov.op == OP_ADD &&
	       mov.rd == ARM32_LR && mov.rn == ARM32_PC && mov.imm == pc + 4;
}

/*
 * -pg emits push {lr}; bl __gnu_mcount_nc, and the callee pops that word. Unlike a prologue
 * that is only push {lr}, it follows an earlier push of lr.
 */
static bool is_mcount_call(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_window *code = &analysis->code;
	u32 step = get_insn_alignment(pc);
	struct backward_scan scan = begin_scan(analysis, pc, 2 * step, MAX_PROLOGUE_GAP, step);
	struct arm32_insn insn;
	u16 halfword;

	if (!read_halfword(code, pc - step, &halfword) ||
	    !(matches_pattern(halfword, T16_PUSH_LR) || matches_pattern(halfword, A32_LOW_STR_LR) ||
	      matches_pattern(halfword, A32_LOW_STMDB_LR)) ||
	    !decode_before(code, pc, step, &insn) || !pushes_lr(&insn) || insn.writeback != -4)
		return false;
	while (scan_prev_insn(&scan, INSN_COST, &insn) &&
	       (!changes_flow(&insn) || insn.op == OP_TRAP))
		if (pushes_lr(&insn))
			return true;
	return false;
}

/* The first PLT entry ends in ldr pc, [lr, #8]!, with the return address pushed. */
static bool enters_resolver(const struct arm32_insn *insn)
{
	return insn->op == OP_LOAD && insn->rn == ARM32_LR && insn->regs == REG(ARM32_PC) &&
	       insn->writeback;
}

/*
 * Converts @insn to OP_TABLE if a table of words follows it. The words are addresses if they
 * are loaded directly into the pc, and otherwise offsets, as in GCC's ldr rT, [rB, rI, lsl
 * #2]; add rB, rT; bx rB.
 */
static void recognise_switch(struct arm32_analysis *analysis, u32 pc, struct arm32_insn *insn)
{
	struct arm32_insn add, jump;

	if (insn->op == OP_BX) {
		if (!decode_before(&analysis->code, pc, 2, &add) || add.op != OP_ADD_REG ||
		    add.rd != insn->rm || add.rm == ARM32_PC)
			return;
	} else if (insn->op == OP_ADD_REG) {
		if (insn->rn == ARM32_PC || insn->rm == ARM32_PC)
			return;
	} else if (insn->op != OP_OTHER) {
		return;
	}
	jump = (struct arm32_insn){
		.op = OP_TABLE,
		.imm = 4,
		.absolute = insn->op == OP_OTHER,
		.cond = COND_AL,
		.size = insn->size,
	};
	if (insn->cond == COND_AL && arm32_get_jump_table_target(analysis, pc, &jump, 0))
		*insn = jump;
}

/* Moves @pc to the previous instruction and decodes it. Fails if that ends a block. */
bool arm32_step_back(struct arm32_analysis *analysis, u32 *pc, struct arm32_insn *insn)
{
	charge_budget(analysis, INSN_COST);
	if (!has_budget(analysis) || !decode_previous(&analysis->code, *pc, insn) ||
	    ends_block(insn))
		return false;
	*pc -= insn->size;
	return true;
}

static bool follows_lr_write(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_insn insn;
	u32 addr = pc;

	while (pc - addr < MAX_PROLOGUE_GAP && arm32_step_back(analysis, &addr, &insn))
		if (insn.writes & REG(ARM32_LR))
			return true;
	return false;
}

/* @low is the first halfword of an instruction. */
static bool may_store_lr(u16 low, bool thumb)
{
	if (!thumb)
		return get_bit(low, ARM32_LR);
	return matches_pattern(low, T16_PUSH) || matches_pattern(low, T32_STMDB_SP) ||
	       matches_pattern(low, T32_STR_OFFSET_SP);
}

/*
 * Returns true if the function that contains @pc starts with str lr, [sp, #@offset], as assembly
 * that uses its caller's frame does. Any other jump to the contents of a slot that is still
 * allocated is a computed goto with a spilled target.
 */
bool arm32_follows_lr_save(struct arm32_analysis *analysis, u32 pc, u32 offset)
{
	u32 step = get_insn_alignment(pc);
	struct backward_scan scan = begin_scan(analysis, pc, 4, MAX_LR_STORE_DISTANCE, step);
	struct arm32_insn insn;
	u16 halfword;

	while (has_budget(analysis) && scan_prev_halfword(&scan, &halfword)) {
		charge_budget(analysis, 2 * HALFWORD_COST);
		if (!may_store_lr(halfword, step == 2) ||
		    !decode_insn(analysis, scan.addr, DECODE_COST, &insn))
			continue;
		if (pushes_lr(&insn))
			break;
		if (insn.op == OP_STORE && insn.rn == ARM32_SP && insn.regs == REG(ARM32_LR) &&
		    insn.imm == offset)
			return !follows_lr_write(analysis, scan.addr);
	}
	return false;
}

static bool is_spilled_goto(struct arm32_analysis *analysis, u32 pc, const struct arm32_insn *insn)
{
	return insn->op == OP_LOAD && insn->rn == ARM32_SP && insn->writes == REG(ARM32_PC) &&
	       (s32)insn->imm >= 0 && !arm32_follows_lr_save(analysis, pc, insn->imm);
}

/* Returns true if the ARM instruction at @pc sets @reg to a constant, which is stored at @value. */
static bool get_constant(struct arm32_window *code, u32 pc, u32 reg, u32 *value)
{
	struct arm32_insn insn;

	if (!arm32_decode(code, pc, &insn) || insn.writes != REG(reg) || insn.cond != COND_AL)
		return false;
	*value = insn.imm;
	return insn.op == OP_MOV_IMM ||
	       (insn.op == OP_LOAD && insn.rn == ARM32_PC && read_word(code, insn.imm, value));
}

/*
 * Gives an immediate offset to the push or pop of a frame that is too large for one:
 *
 *	ldr rM, =size; str lr, [sp, -rM]!		ldr rM, =size; ldr pc, [sp], rM
 */
static bool resolve_register_offset(struct arm32_window *code, u32 pc, struct arm32_insn *insn)
{
	u32 word, offset;

	if (insn->op != OP_OTHER || pc & ARM32_THUMB || !read_word(code, pc, &word) ||
	    !matches_pattern(word, A32_LDR_STR_SP_REG) ||
	    !get_constant(code, pc - 4, get_bits(word, 3, 0), &offset))
		return false;
	set_indexed(insn, get_bit(word, 20), REG(get_bits(word, 15, 12)), ARM32_SP,
		    apply_offset_sign(get_bit(word, 23), offset), get_bit(word, 24),
		    get_bit(word, 21));
	return true;
}

/* A zero word is usually padding or data, but it executes, and can be a compiler's nop. */
static bool is_zero_nop(struct arm32_window *code, u32 pc)
{
	u32 word, addr = pc;

	if (pc & ARM32_THUMB)
		return false;
	while (read_word(code, addr, &word) && !word && addr - pc < MAX_ZERO_NOPS_SIZE)
		addr += 4;
	return addr != pc && window_contains(code, addr, 4) && matches_pattern(word, A32_AL);
}

/* Replaces @insn with the operation that it performs in its context. */
static noinline void canonicalize_insn(struct arm32_analysis *analysis, u32 pc,
				       struct arm32_insn *insn)
{
	struct arm32_window *code = &analysis->code;

	charge_budget(analysis, INSN_COST);
	if (resolve_register_offset(code, pc, insn) || !changes_flow(insn))
		return;
	if (insn->op == OP_TRAP && is_zero_nop(code, pc))
		insn->op = OP_NOP;
	else if (insn->op == OP_CALL && is_mcount_call(analysis, pc))
		set_transfer(insn, true, REG(ARM32_LR), ARM32_SP, 0, 4);
	else if (enters_resolver(insn))
		set_transfer(insn, true, REG(ARM32_PC), ARM32_SP, 0, 4);
	else if (is_jump(insn) && follows_mov_lr_pc(code, pc))
		arm32_decode_call(insn, 0);
	else if (is_spilled_goto(analysis, pc, insn))
		set_result(insn, OP_OTHER, ARM32_PC, 0, 0);
	else
		recognise_switch(analysis, pc, insn);
}

/*
 * Decodes the instruction at @pc in context. Fails if it is unreadable or the budget is
 * exhausted.
 */
bool arm32_fetch_insn(struct arm32_analysis *analysis, u32 pc, struct arm32_insn *insn)
{
	bool read_failed = analysis->code.read_failed;

	charge_budget(analysis, INSN_COST);
	if (!has_budget(analysis))
		return false;
	if (!arm32_decode(&analysis->code, pc, insn)) {
		analysis->code.read_failed = read_failed;
		analysis->scratch->fetch_failed = true;
		return false;
	}
	/* The decoding tables for 32-bit instructions are longer. */
	charge_budget(analysis, insn->size / 2 - 1);
	if ((changes_flow(insn) && insn->op != OP_BRANCH) ||
	    unlikely(insn->op == OP_OTHER && insn->writes & REG(ARM32_SP)))
		canonicalize_insn(analysis, pc, insn);
	return true;
}

/*
 * Returns true if execution runs straight from @from to @to, with no write to @regs and at
 * most @max_calls calls.
 */
bool arm32_falls_through(struct arm32_analysis *analysis, u32 from, u32 to, u32 regs,
			 unsigned int max_calls)
{
	struct arm32_insn insn;

	for (; from < to; from += insn.size)
		if (!arm32_fetch_insn(analysis, from, &insn) || ends_block(&insn) ||
		    insn.writes & regs || (insn.op == OP_CALL && !max_calls--))
			return false;
	return from == to;
}

/* Like arm32_check_call(), and decodes the call. */
enum arm32_unwind_status arm32_decode_call_before(struct arm32_window *code, u32 pc,
						  struct arm32_insn *insn)
{
	u16 last;

	if (pc % 4 == 2)
		return ARM32_STOP_CHECK;
	if (!read_halfword(code, pc - 2, &last))
		return ARM32_STOP_CODE;
	if (pc & ARM32_THUMB && !starts_thumb32(last) && decode_before(code, pc, 2, insn) &&
	    insn->op == OP_CALL)
		return ARM32_OK;
	if (!arm32_decode(code, pc - 4, insn))
		return ARM32_STOP_CODE;
	if (is_jump(insn) && follows_mov_lr_pc(code, pc - 4))
		arm32_decode_call(insn, 0);
	return insn->size == 4 && insn->op == OP_CALL ? ARM32_OK : ARM32_STOP_CHECK;
}

/**
 * arm32_check_call() - check that an address follows a call instruction
 * @code: the program's code
 * @pc: a candidate return address, with ARM32_THUMB for Thumb
 *
 * Return: ARM32_OK, ARM32_STOP_CHECK, or ARM32_STOP_CODE if it is unreadable.
 */
enum arm32_unwind_status arm32_check_call(struct arm32_window *code, u32 pc)
{
	struct arm32_insn insn;

	return arm32_decode_call_before(code, pc, &insn);
}
