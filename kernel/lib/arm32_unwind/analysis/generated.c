// SPDX-License-Identifier: GPL-2.0
/*
 * Code from a JIT compiler often has no return of its own. The handlers of an interpreter jump to
 * each other, a method leaves through a shared stub, and a trace runs in the interpreter's frame.
 * The rules for such code are guesses, which evidence.c tests.
 */
#include "fetch.h"
#include "generated.h"
#include "rule.h"
#include "scan.h"
#include "scratch.h"

/* How far before a jump to look for a use of the frame */
#define MAX_FRAME_USE_DISTANCE	1024

/* The most instructions from an interpreter's entry point to its first dispatch */
#define MAX_INTERPRETER_ENTRY_LENGTH	96

/* The most stack that a trace may add to the interpreter's frame, and the two together */
#define MAX_SPILL_SIZE		256
#define MAX_SHARED_FRAME_SIZE	512

static bool accesses_frame(const struct arm32_insn *insn)
{
	return (insn->op == OP_LOAD || insn->op == OP_STORE) && insn->rn == ARM32_R11 &&
	       (s32)insn->imm < 0 && !insn->writeback;
}

static bool restores_reg(const struct arm32_insn *insn, u32 reg)
{
	return insn->op == OP_LOAD && insn->regs & REG(reg) &&
	       (insn->rn == ARM32_SP || (insn->rn == ARM32_R11 && !insn->imm));
}

/* Moves @scan from the end of a block to a branch that leads past it, but not past @last_addr. */
static bool scan_to_branch(struct backward_scan *scan, struct arm32_insn *insn, u32 last_addr)
{
	u32 first_addr = scan->addr + 4;

	while (insn->op != OP_BRANCH || insn->imm - first_addr > last_addr - first_addr)
		if (!has_budget(scan->analysis) || !scan_prev_insn(scan, INSN_COST, insn))
			return false;
	return true;
}

/* Classifies the jump @insn at @pc, whose target is unknown or far away. */
enum arm32_jump_type arm32_classify_generated_jump(struct arm32_analysis *analysis, u32 pc,
						   const struct arm32_insn *insn)
{
	struct backward_scan scan = begin_scan(analysis, pc, 4, MAX_FRAME_USE_DISTANCE, 4);
	enum arm32_jump_type type = JUMP_MAY_BE_TAIL_CALL;
	bool is_lr_saved = false;
	struct arm32_insn prev;

	/* ldr pc, [rB, rI, lsl #2] dispatches the next bytecode. */
	if (insn->op == OP_OTHER)
		return JUMP_IN_FRAME_RECORD;

	/* Follow one path that leads to the jump, backwards. */
	while (has_budget(analysis) && scan_prev_insn(&scan, INSN_COST, &prev) &&
	       !restores_reg(&prev, ARM32_R11)) {
		/* Code that has saved lr may be a stub that reads its caller's frame. */
		if (accesses_frame(&prev))
			return is_lr_saved ? JUMP_WITH_DEAD_LR : JUMP_IN_FRAME_RECORD;
		if (restores_reg(&prev, ARM32_LR))
			is_lr_saved = true;
		else if (prev.op == OP_STORE && prev.regs & REG(ARM32_LR))
			is_lr_saved = false;
		if (prev.op == OP_CALL && !is_lr_saved)
			type = JUMP_WITH_DEAD_LR;
		if (ends_block(&prev)) {
			if (!scan_to_branch(&scan, &prev, pc))
				break;
			pc = scan.addr;
		}
	}
	return type;
}

/* Makes the rule for a path that ends with @state in a frame that r11 points at. */
bool arm32_make_frame_record_rule(struct arm32_rule *rule, struct arm32_symbolic_state *state)
{
	struct arm32_rule record = {
		.kind = ARM32_RULE_CALL,
		.base = ARM32_R11,
		.offset = 8,
		.pc = -4,
		.r7 = ARM32_LOC_UNDEFINED,
		.r11 = -8,
		.sp = ARM32_LOC_UNDEFINED,
		.guess = ARM32_GUESS_FRAME_RECORD,
	};

	if (are_initial(state, REG(ARM32_R11))) {
		/* As in an APCS frame, the caller's sp may be next to the record. */
		record.sp = -12;
		*rule = record;
		return true;
	}
	/* The path has built the record itself. */
	if (!is_offset_from(get_reg_value(state, ARM32_R11), ARM32_SP))
		return false;
	arm32_apply_rule(state, &record);
	return arm32_make_return_rule(rule, state, state->target);
}

/*
 * An interpreter may call by loading lr from a table. Such a return address follows no call, but
 * the code there first restores sp from its frame.
 */
bool arm32_is_continuation(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_insn insn;

	return is_generated_arm(analysis, pc) && decode_insn(analysis, pc, DECODE_COST, &insn) &&
	       insn.cond == COND_AL && insn.writes == REG(ARM32_SP) && accesses_frame(&insn);
}

/* Makes the rule at the first computed jump of the function at @pc, if that saves lr before it. */
static bool make_interpreter_rule(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule)
{
	struct arm32_symbolic_state *state = &analysis->scratch->state;
	struct arm32_insn insn;
	unsigned int length;
	u8 itstate = 0;

	reset_state(state);
	for (length = 0; length < MAX_INTERPRETER_ENTRY_LENGTH; length++) {
		if (!arm32_fetch_insn(analysis, pc, &insn))
			return false;
		apply_itstate(&insn, &itstate);
		pc += insn.size;
		if (insn.cond != COND_AL) {
			if (!changes_flow(&insn))
				clobber_regs(state, &insn);
		} else if (insn.op == OP_BRANCH) {
			pc = insn.imm;
		} else if (!ends_block(&insn)) {
			update_state(state, &insn, analysis);
		} else {
			return (insn.op == OP_OTHER || (insn.op == OP_BX && insn.rm != ARM32_LR)) &&
			       arm32_make_entry_rule(rule, state, ARM32_SP) && rule->pc % 4 == 0 &&
			       rule->offset + rule->pc >= 0;
		}
	}
	return false;
}

/**
 * arm32_find_shared_frame() - make a rule for generated code that has no frame of its own
 * @analysis: the analysis, which reads the code that words on the stack point to
 * @stack: the program's stack
 * @sp: the sp at an address for which arm32_analyse() has found no rule
 * @rule: the result, whose guess each later step from that address tests
 *
 * Nothing in a trace shows the size of the interpreter's frame. So look for the return address of a
 * direct call to an interpreter whose frame, as its prologue builds it, ends just above @sp.
 *
 * Return: true if @rule is valid.
 */
bool arm32_find_shared_frame(struct arm32_analysis *analysis, struct arm32_window *stack, u32 sp,
			     struct arm32_rule *rule)
{
	struct arm32_rule entry_rule;
	u32 offset, return_address;
	struct arm32_insn call;

	analysis->scratch->state.tracked_reg = ARM32_R7;
	for (offset = 0; offset < MAX_SHARED_FRAME_SIZE && has_budget(analysis); offset += 4) {
		charge_budget(analysis, 2 * INSN_COST);
		if (!read_word(stack, sp + offset, &return_address))
			return false;
		if (arm32_decode_call_before(&analysis->code, return_address, &call) || !call.imm ||
		    !make_interpreter_rule(analysis, call.imm, &entry_rule) ||
		    offset - entry_rule.pc - entry_rule.offset > MAX_SPILL_SIZE)
			continue;
		*rule = entry_rule;
		rule->offset = offset - entry_rule.pc;
		rule->guess = ARM32_GUESS_SHARED_FRAME;
		rule->call_target = call.imm;
		return true;
	}
	return false;
}
