// SPDX-License-Identifier: GPL-2.0
/*
 * A step recovers only sp, r7 and r11, as few callers need more. But assembly and outlined code can
 * keep their return address or their frame base in any register. The walk then repeats its earlier
 * steps, and this time follows that register too.
 */
#include "frame.h"
#include "replay.h"

#define RECOVERED_REGS	(REG(ARM32_R7) | REG(ARM32_R11) | REG(ARM32_SP) | REG(ARM32_LR))

/* Replays are rare, so keep one copy of the step. */
static noinline enum arm32_unwind_status take_step(struct arm32_walk *walk)
{
	return try_step(walk, walk->find_rule);
}

/* No step has written the other registers since the checkpoint. */
static enum arm32_unwind_status restore_checkpoint(struct arm32_walk *walk)
{
	struct arm32_checkpoint checkpoint = walk->checkpoint;

	walk->regs[ARM32_SP] = checkpoint.sp;
	walk->regs[ARM32_R7] = checkpoint.r7;
	walk->regs[ARM32_R11] = checkpoint.r11;
	walk->regs[ARM32_PC] = checkpoint.pc;
	walk->known = checkpoint.known;
	walk->frames_left = checkpoint.frames_left;
	walk->is_return_address = false;
	if (!checkpoint.is_return_address) {
		arm32_walk_start(walk);
		return walk->rule_status;
	}
	walk->rule_status = walk->find_rule(walk, checkpoint.pc, true, &walk->rule);
	walk->is_return_address = true;
	return walk->rule_status;
}

/* Computes the caller's @reg. */
static enum arm32_unwind_status recover_other_reg(struct arm32_walk *walk, u32 reg, u32 *value)
{
	enum arm32_unwind_status status;
	struct arm32_rule rule;
	u32 cfa;

	status = walk->find_reg_rule(walk, reg, &rule);
	if (status)
		return status;
	if (rule.kind != ARM32_RULE_CALL)
		return ARM32_STOP_NO_RULE;
	return arm32_compute_cfa(walk, &rule, &cfa) ?: arm32_recover_reg(walk, cfa, rule.pc, value);
}

/* Takes a step that also recovers @reg, or marks it as unknown. */
static enum arm32_unwind_status replay_step(struct arm32_walk *walk, u32 reg)
{
	enum arm32_unwind_status status, reg_status;
	u32 value = 0;

	reg_status = recover_other_reg(walk, reg, &value);
	/* An outer frame may have saved the register, so other failures do not matter yet. */
	if (reg_status && reg_status != ARM32_STOP_NO_RULE && reg_status != ARM32_STOP_REGISTER &&
	    reg_status != ARM32_STOP_CHECK)
		return reg_status;

	status = take_step(walk);
	walk->regs[reg] = value;
	if (!reg_status)
		walk->known |= REG(reg);
	return status;
}

/* Retries a step that has failed with ARM32_STOP_REGISTER. */
enum arm32_unwind_status arm32_replay_steps(struct arm32_walk *walk)
{
	u32 sp = walk->regs[ARM32_SP], pc = walk->regs[ARM32_PC], frames_left = walk->frames_left;
	struct arm32_rule rule = walk->rule;
	u32 regs = (get_cfa_inputs(&rule) | get_location_inputs(rule.pc)) & ~walk->known;
	enum arm32_unwind_status status;

	if (walk->rule_status || !walk->is_return_address || !regs || regs & RECOVERED_REGS)
		return ARM32_STOP_REGISTER;

	/* Count the steps: frameless functions can form a cycle with the same sp and pc. */
	status = restore_checkpoint(walk);
	while (!status && walk->frames_left > frames_left)
		status = walk->rule.kind == ARM32_RULE_SIGNAL ? ARM32_STOP_REGISTER :
								replay_step(walk, __ffs(regs));
	if (status)
		return status;
	/* The code may have changed, or the caller may have chosen other rules the first time. */
	if (walk->regs[ARM32_SP] != sp || walk->regs[ARM32_PC] != pc)
		return ARM32_STOP_REGISTER;

	save_checkpoint(walk);
	walk->rule = rule;
	return take_step(walk);
}
