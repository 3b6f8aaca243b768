/* SPDX-License-Identifier: GPL-2.0 */
/* The step from a frame to its caller, which applies any rule and contains every check. */
#ifndef _ARM32_UNWIND_FRAME_H
#define _ARM32_UNWIND_FRAME_H

#include "../regs.h"
#include "../window.h"

/* The CFA and the caller's sp, as a rule computes them. @known has the caller's pc, and its sp. */
struct arm32_frame {
	u32 cfa;
	u32 sp;
	u32 known;
};

enum arm32_unwind_status arm32_compute_cfa(struct arm32_walk *walk, const struct arm32_rule *rule,
					   u32 *cfa);
enum arm32_unwind_status arm32_recover_reg(struct arm32_walk *walk, u32 cfa, s16 location,
					   u32 *value);
enum arm32_unwind_status arm32_locate_frame(struct arm32_walk *walk, struct arm32_frame *frame);
enum arm32_unwind_status arm32_unwind_signal_frame(struct arm32_walk *walk, u32 cfa);

static inline void save_checkpoint(struct arm32_walk *walk)
{
	walk->checkpoint = (struct arm32_checkpoint){
		.pc = walk->regs[ARM32_PC],
		.sp = walk->regs[ARM32_SP],
		.r7 = walk->regs[ARM32_R7],
		.r11 = walk->regs[ARM32_R11],
		.known = walk->known,
		.frames_left = walk->frames_left,
		.is_return_address = walk->is_return_address,
	};
}

/* A signal or an interrupt may have overwritten anything below sp. */
static __always_inline bool is_slot_live(const struct arm32_walk *walk, u32 slot)
{
	return slot >= walk->regs[ARM32_SP];
}

/* arm32_recover_reg() with a fast path for a buffered slot. @cfa is a multiple of 4. */
static __always_inline enum arm32_unwind_status recover_reg(struct arm32_walk *walk, u32 cfa,
							    s16 location, u32 *value)
{
	u32 slot = cfa + location, recovered;
	enum arm32_unwind_status status;

	if (likely(location % 4 == 0 && is_slot_live(walk, slot) &&
		   window_contains(&walk->stack, slot, sizeof(*value)))) {
		*value = window_get_u32(&walk->stack, slot);
		return ARM32_OK;
	}
	status = arm32_recover_reg(walk, cfa, location, &recovered);
	if (!status)
		*value = recovered;
	return status;
}

/* Recovers r7 or r11, which most rules do not need. Returns REG(@reg) on success, otherwise 0. */
static __always_inline u32 recover_optional_reg(struct arm32_walk *walk, u32 cfa, s16 location,
						int reg, u32 *value)
{
	*value = walk->regs[reg];
	if (location == ARM32_LOC_REG(reg))
		return walk->known & REG(reg);
	return recover_reg(walk, cfa, location, value) ? 0 : REG(reg);
}

/* A function that has made a call has its return address on the stack, or in a register. */
static inline bool is_frameless(const struct arm32_walk *walk, u32 caller_sp, u32 caller_pc)
{
	if (caller_sp != walk->regs[ARM32_SP])
		return false;
	return !walk->is_return_address || (walk->rule.pc % 4 && caller_pc != walk->regs[ARM32_PC]);
}

static __always_inline enum arm32_unwind_status unwind_call_frame(struct arm32_walk *walk, u32 cfa,
								  u32 sp, u32 known,
								  arm32_find_rule_fn find_rule)
{
	u32 pc, r7, r11;
	struct arm32_rule *rule = &walk->rule;
	enum arm32_unwind_status status;

	if (unlikely((cfa | sp) % 4))
		return ARM32_STOP_CHECK;
	status = recover_reg(walk, cfa, rule->pc, &pc);
	if (unlikely(status))
		return status;
	if (unlikely(!pc))
		return ARM32_STOP_OUTERMOST;

	if (unlikely(sp <= walk->regs[ARM32_SP]) && !is_frameless(walk, sp, pc))
		return ARM32_STOP_CHECK;

	known |= recover_optional_reg(walk, cfa, rule->r7, ARM32_R7, &r7);
	known |= recover_optional_reg(walk, cfa, rule->r11, ARM32_R11, &r11);
	walk->regs[ARM32_R7] = r7;
	walk->regs[ARM32_R11] = r11;
	walk->regs[ARM32_SP] = sp;
	walk->known = known;
	if (unlikely(walk->fix_return))
		pc = walk->fix_return(walk, pc, sp);

	status = find_rule(walk, pc, true, rule);
	if (unlikely(status)) {
		walk->rule_status = status;
		if (status == ARM32_STOP_CHECK || status == ARM32_STOP_CODE ||
		    status == ARM32_STOP_SYNTHETIC_RETURN || status == ARM32_STOP_LOOKUP_BUDGET)
			return status;
		rule->kind = ARM32_RULE_NONE;
	}
	walk->regs[ARM32_PC] = pc;
	walk->is_return_address = true;
	walk->frames_left--;
	return ARM32_OK;
}

/* Returns true for a call frame whose CFA is a register plus an offset, as nearly all are. */
static __always_inline bool is_simple_rule(const struct arm32_rule *rule)
{
	return rule->kind == ARM32_RULE_CALL && !rule->indirect && !rule->saved_regs_offset &&
	       rule->sp == ARM32_LOC_CFA && !rule->guess && !rule->index;
}

/* Takes a step with the registers that are known. */
static __always_inline enum arm32_unwind_status try_step(struct arm32_walk *walk,
							 arm32_find_rule_fn find_rule)
{
	const struct arm32_rule *rule = &walk->rule;
	u32 cfa = walk->regs[rule->base] + rule->offset, sp = cfa;
	u32 known = REG(ARM32_SP) | REG(ARM32_PC);

	if (unlikely(walk->rule_status))
		return walk->rule_status;
	if (unlikely(!is_simple_rule(rule) || !walk->frames_left ||
		     !get_bit(walk->known, rule->base))) {
		struct arm32_frame frame = { .known = known };
		enum arm32_unwind_status status = arm32_locate_frame(walk, &frame);

		if (status)
			return status;
		cfa = frame.cfa;
		sp = frame.sp;
		known = frame.known;
		if (rule->kind == ARM32_RULE_SIGNAL) {
			walk->frames_left--;
			return arm32_unwind_signal_frame(walk, cfa);
		}
	}
	return unwind_call_frame(walk, cfa, sp, known, find_rule);
}

#endif /* _ARM32_UNWIND_FRAME_H */
