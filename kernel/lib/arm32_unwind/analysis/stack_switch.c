// SPDX-License-Identifier: GPL-2.0
/* Recognizes where a program moves to another stack or frame, so that a chain has to end. */
#include "../decode/encodings.h"
#include "fetch.h"
#include "scan.h"
#include "stack_switch.h"
#include "symbolic.h"

/* How far before a jump or a call the switch can be */
#define MAX_SP_WRITE_DISTANCE	96

/* From the load of all registers to the pop {pc} that enters a landing pad */
#define MAX_RESTORE_LENGTH	2

/* No frameless function but longjmp() sets sp from an argument register. */
static bool follows_sp_from_argument(struct arm32_analysis *analysis, u32 pc)
{
	u32 step = get_insn_alignment(pc);
	struct backward_scan scan =
		begin_prepaid_scan(analysis, pc, step, MAX_SP_WRITE_DISTANCE, step);
	struct arm32_insn insn;
	u16 halfword;

	while (scan_prev_halfword(&scan, &halfword)) {
		if (step == 2 ? !matches_pattern(halfword, T16_MOV_SP_ARGUMENT) :
				!matches_pattern(halfword, A32_LOW_MOV_SP_ARGUMENT))
			continue;
		if (arm32_fetch_insn(analysis, scan.addr, &insn) && insn.op == OP_ADD &&
		    insn.rd == ARM32_SP)
			return arm32_falls_through(analysis, scan.addr + step, pc,
						   REG(ARM32_SP), 0);
	}
	return false;
}

/* Matches ldm rN, {r0-r11}, with which an exception unwinder installs a context. */
static bool follows_context_load(struct arm32_analysis *analysis, u32 pc)
{
	const u32 context_regs = GENMASK(ARM32_R11, 0);
	struct arm32_insn insn;
	unsigned int length;

	for (length = 0; length < MAX_RESTORE_LENGTH && arm32_step_back(analysis, &pc, &insn);
	     length++)
		if (insn.op == OP_LOAD && insn.rn != ARM32_SP &&
		    (insn.regs & context_regs) == context_regs)
			return true;
	return false;
}

/*
 * Returns true if @rule, for the interrupted instruction at @pc, comes from a jump that only looks
 * like a return. The sp and the return address are then those of its destination.
 */
bool arm32_is_nonlocal_jump(struct arm32_analysis *analysis, u32 pc, const struct arm32_rule *rule)
{
	if (rule->pc == ARM32_LOC_REG(ARM32_LR))
		return !rule->offset && follows_sp_from_argument(analysis, pc);
	return rule->offset == 4 && rule->pc == -4 && follows_context_load(analysis, pc);
}

/* Returns true if sp was loaded shortly before @pc, from outside the frame. */
bool arm32_follows_stack_load(struct arm32_analysis *analysis, u32 pc)
{
	u32 addr = pc, source = ARM32_SP;
	struct arm32_insn insn;

	while (pc - addr < MAX_SP_WRITE_DISTANCE && arm32_step_back(analysis, &addr, &insn)) {
		if (!(insn.writes & REG(source)) || get_sp_delta(&insn))
			continue;
		if (insn.op == OP_LOAD)
			return !(REG(insn.rn) & FRAME_REGS);
		if (insn.op == OP_ADD)
			source = insn.rn;
		else if (source != ARM32_SP)
			return false;
	}
	return false;
}

/*
 * A runtime makes the first function of a coroutine return to a call of its exit routine. A nop in
 * place of the call that did not happen keeps the address inside the symbol.
 */
bool arm32_is_synthetic_return(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_insn insn;

	return pc % 4 != 2 && decode_insn(analysis, pc, 2 * DECODE_COST, &insn) &&
	       insn.op == OP_CALL && decode_previous(&analysis->code, pc, &insn) &&
	       insn.op == OP_NOP;
}
