// SPDX-License-Identifier: GPL-2.0
/* The start of a walk, and the slow paths of a step. */
#include "frame.h"
#include "signal.h"

#define NR_CLONE		120
#define NR_CLONE3		435

/* Plausible sizes of struct clone_args: its first version, and twice that */
#define MIN_CLONE_ARGS_SIZE	64
#define MAX_CLONE_ARGS_SIZE	128

/* The most that the caller of generated code may have pushed as arguments */
#define MAX_ARGUMENTS_SIZE	4096

/* ConditionPassed(): for each condition code, a bit for each value of NZCV */
static bool is_condition_passed(u32 cond, u32 cpsr)
{
	static const u16 pass_masks[] = {
		0xf0f0, 0x0f0f,	/* eq, ne */
		0xcccc, 0x3333,	/* cs, cc */
		0xff00, 0x00ff,	/* mi, pl */
		0xaaaa, 0x5555,	/* vs, vc */
		0x0c0c, 0xf3f3,	/* hi, ls */
		0xaa55, 0x55aa,	/* ge, lt */
		0x0a05, 0xf5fa,	/* gt, le */
	};

	return cond >= COND_AL || get_bit(pass_masks[cond], get_bits(cpsr, 31, 28));
}

/*
 * A new thread has the pc and lr of the call that created it, and only its other registers
 * distinguish it from its creator. The child of fork() passes no stack and does have those
 * callers.
 */
static bool is_new_thread(const struct arm32_walk *walk)
{
	const u32 required_regs = REG(0) | REG(1) | REG(ARM32_R7);
	const u32 *regs = walk->regs;

	if (likely(regs[ARM32_R7] != NR_CLONE && regs[ARM32_R7] != NR_CLONE3))
		return false;
	if (regs[0] || ~walk->known & required_regs)
		return false;
	if (regs[ARM32_R7] == NR_CLONE)
		return regs[1] == regs[ARM32_SP];
	return regs[1] >= MIN_CLONE_ARGS_SIZE && regs[1] <= MAX_CLONE_ARGS_SIZE;
}

/**
 * arm32_walk_start() - begin a walk at an interrupted instruction
 * @walk: the walk
 *
 * That instruction is a correct frame, whether or not it has a rule.
 */
void arm32_walk_start(struct arm32_walk *walk)
{
	struct arm32_rule *rule = &walk->rule;
	u32 pc = walk->regs[ARM32_PC];

	walk->is_return_address = false;
	save_checkpoint(walk);
	walk->rule_status = walk->find_rule(walk, pc, false, rule);
	if (!walk->rule_status && !(walk->known & REG(ARM32_SP)))
		walk->rule_status = ARM32_STOP_REGISTER;
	if (is_new_thread(walk))
		walk->rule_status = ARM32_STOP_OUTERMOST;
	if (walk->rule_status || !rule->skip)
		return;

	if (!(walk->known & ARM32_KNOWN_CPSR))
		walk->rule_status = ARM32_STOP_REGISTER;
	else if (!is_condition_passed(rule->cond, walk->cpsr))
		walk->rule_status = walk->find_rule(walk, pc + rule->skip, false, rule);
}

/* Checks that the {sp, lr, pc} at @slot are as on entry: sp is @cfa, and pc equals lr. */
static enum arm32_unwind_status check_saved_regs(struct arm32_window *stack, u32 cfa, u32 slot)
{
	u32 sp, lr, pc;

	if (!read_word(stack, slot, &sp) || !read_word(stack, slot + 4, &lr) ||
	    !read_word(stack, slot + 8, &pc))
		return ARM32_STOP_STACK;
	return sp == cfa && lr == pc ? ARM32_OK : ARM32_STOP_NO_RULE;
}

/* Returns true if the interrupted epilogue has yet to load its return address from @slot. */
static bool is_about_to_load(const struct arm32_walk *walk, u32 slot)
{
	return !walk->is_return_address && walk->rule.base == ARM32_SP && !walk->rule.offset &&
	       slot == walk->regs[ARM32_SP] + walk->rule.pc;
}

/* Reads one of the caller's registers from @location, an ARM32_LOC_* value or a slot offset. */
enum arm32_unwind_status arm32_recover_reg(struct arm32_walk *walk, u32 cfa, s16 location,
					   u32 *value)
{
	if (location % 4 == 0) {
		if (!is_slot_live(walk, cfa + location) && !is_about_to_load(walk, cfa + location))
			return ARM32_STOP_CHECK;
		return read_word(&walk->stack, cfa + location, value) ? ARM32_OK :
									  ARM32_STOP_STACK;
	}
	if (location == ARM32_LOC_CFA) {
		*value = cfa;
		return ARM32_OK;
	}
	if (location == ARM32_LOC_UNDEFINED || !(walk->known & REG(get_location_reg(location))))
		return ARM32_STOP_REGISTER;
	*value = walk->regs[get_location_reg(location)];
	return ARM32_OK;
}

enum arm32_unwind_status arm32_compute_cfa(struct arm32_walk *walk, const struct arm32_rule *rule,
					   u32 *cfa)
{
	if (get_cfa_inputs(rule) & ~walk->known)
		return ARM32_STOP_REGISTER;
	*cfa = walk->regs[rule->base] + rule->offset;
	if (rule->index)
		*cfa += walk->regs[rule->index];
	if (!rule->indirect)
		return ARM32_OK;
	if (!read_word(&walk->stack, *cfa, cfa))
		return ARM32_STOP_STACK;
	*cfa += rule->indirect_offset;
	return ARM32_OK;
}

static enum arm32_unwind_status check_guess(struct arm32_walk *walk, u32 cfa)
{
	enum arm32_unwind_status status;
	u32 pc;

	status = cfa % 4 ? ARM32_STOP_CHECK : arm32_recover_reg(walk, cfa, walk->rule.pc, &pc);
	if (status)
		return status;
	/* Only a rule that is certain can show that a return address of 0 ends the stack. */
	return pc ? walk->check_caller(walk, pc) : ARM32_STOP_CHECK;
}

static enum arm32_unwind_status recover_sp(struct arm32_walk *walk, struct arm32_frame *frame)
{
	enum arm32_unwind_status status;

	if (walk->rule.sp != ARM32_LOC_UNDEFINED) {
		status = arm32_recover_reg(walk, frame->cfa, walk->rule.sp, &frame->sp);
		if (status || walk->rule.guess != ARM32_GUESS_FRAME_RECORD ||
		    (frame->sp % 4 == 0 && frame->sp - frame->cfa <= MAX_ARGUMENTS_SIZE))
			return status;
	}
	frame->sp = frame->cfa;
	frame->known &= ~REG(ARM32_SP);
	return ARM32_OK;
}

/* Returns the reason why there is no next frame, or completes @frame. */
enum arm32_unwind_status arm32_locate_frame(struct arm32_walk *walk, struct arm32_frame *frame)
{
	const struct arm32_rule *rule = &walk->rule;
	enum arm32_unwind_status status;

	if (rule->kind == ARM32_RULE_NONE)
		return ARM32_STOP_NO_RULE;
	if (rule->kind == ARM32_RULE_OUTERMOST)
		return ARM32_STOP_OUTERMOST;
	if (!walk->frames_left)
		return ARM32_STOP_DEPTH;
	status = arm32_compute_cfa(walk, rule, &frame->cfa);
	if (status || rule->kind == ARM32_RULE_SIGNAL)
		return status;

	if (rule->guess)
		status = check_guess(walk, frame->cfa);
	else if (arm32_rule_has_saved_regs(rule))
		status = check_saved_regs(&walk->stack, frame->cfa,
					  frame->cfa + rule->saved_regs_offset);
	return status ?: recover_sp(walk, frame);
}

/* Restarts @walk at the code that a signal interrupted, whose r0 is saved at @cfa. */
enum arm32_unwind_status arm32_unwind_signal_frame(struct arm32_walk *walk, u32 cfa)
{
	enum arm32_unwind_status status = arm32_restore_signal_regs(walk, cfa);

	if (!status)
		arm32_walk_start(walk);
	return status;
}
