// SPDX-License-Identifier: GPL-2.0
/*
 * Tests a guessed rule against the call that it leads to. That the return address follows a call
 * proves little, as a stack is full of return addresses. The target of the call is independent of
 * the guess.
 */
#include "budget.h"
#include "fetch.h"

/* The most instructions from a function's entry point to its prologue */
#define MAX_ENTRY_LENGTH	24

/* Checks that a call to @pc can arrive at @prologue, which has bit 0 set, with no other frame. */
static enum arm32_unwind_status check_call_target(struct arm32_analysis *analysis, u32 pc,
						  u32 prologue)
{
	struct arm32_insn insn;
	unsigned int length;
	u8 itstate = 0;

	for (length = 0; length < MAX_ENTRY_LENGTH; length++) {
		if ((pc | ARM32_THUMB) == prologue)
			return ARM32_OK;
		if (!has_budget(analysis))
			return ARM32_STOP_BUDGET;
		if (!decode_insn(analysis, pc, INSN_COST, &insn))
			return ARM32_STOP_CODE;
		apply_itstate(&insn, &itstate);
		pc += insn.size;
		if (insn.op == OP_BRANCH) {
			if (insn.cond == COND_AL || prologue - insn.imm <= MAX_PROLOGUE_GAP)
				pc = insn.imm;
		} else if (ends_block(&insn)) {
			return is_computed_jump(&insn) ? ARM32_OK : ARM32_STOP_CHECK;
		} else if (insn.op == OP_CALL ||
			   (insn.op == OP_STORE && insn.regs & REG(ARM32_LR))) {
			break;
		}
	}
	return ARM32_STOP_CHECK;
}

/**
 * arm32_check_caller() - test the guess of a rule
 * @analysis: the code at @return_address, and a budget to charge
 * @return_address: the address to which @rule leads
 * @pc: the address to which @rule applies. Its bit 0 is ignored.
 * @rule: a rule that has a guess
 *
 * An indirect call cannot contradict a guess. What a return address that follows no call is, the
 * lookup of its rule decides.
 *
 * Return: ARM32_OK, ARM32_STOP_CHECK, ARM32_STOP_BUDGET, or ARM32_STOP_CODE for unreadable code.
 */
enum arm32_unwind_status arm32_check_caller(struct arm32_analysis *analysis, u32 return_address,
					    u32 pc, const struct arm32_rule *rule)
{
	enum arm32_unwind_status status;
	struct arm32_insn call;

	/* Generated code calls through adapters, which are too long to follow. */
	if (rule->guess == ARM32_GUESS_FRAME_RECORD && analysis->is_generated)
		return ARM32_OK;

	charge_budget(analysis, 2 * INSN_COST);
	status = arm32_decode_call_before(&analysis->code, return_address, &call);
	if (rule->guess == ARM32_GUESS_SHARED_FRAME)
		return status ?: (u16)call.imm == rule->call_target ? ARM32_OK : ARM32_STOP_CHECK;
	if (status || !call.imm)
		return status == ARM32_STOP_CODE ? status : ARM32_OK;
	return check_call_target(analysis, call.imm,
				 (pc - 2 * rule->prologue_distance) | ARM32_THUMB);
}
