// SPDX-License-Identifier: GPL-2.0
/* Converts a symbolic state to a rule. */
#include "rule.h"

/* Returns the location of @value in terms of @rule, whose CFA must be set. */
static s16 get_value_location(const struct arm32_rule *rule, struct arm32_value value)
{
	u32 base = rule->index ? BASE_INDEXED(rule->index) : rule->base, slot;

	if (!value.loads)
		return value.base >= BASE_ZERO || value.offset ? ARM32_LOC_UNDEFINED :
								 ARM32_LOC_REG(value.base);
	if (value.base != base || value.loads != 1 + rule->indirect)
		return ARM32_LOC_UNDEFINED;
	if (rule->indirect ? value.offset != (u32)rule->offset : value.displacement)
		return ARM32_LOC_UNDEFINED;

	slot = rule->indirect ? (u32)value.displacement - rule->indirect_offset :
				value.offset - rule->offset;
	return (s16)slot == (s32)slot && slot % 4 == 0 ? (s16)slot : ARM32_LOC_UNDEFINED;
}

/* Returns true if @sp was loaded from the frame. longjmp() and the like load it from elsewhere. */
static bool is_saved_sp(const struct arm32_symbolic_state *state, struct arm32_value sp)
{
	/* An APCS frame lies below ip. Recorded stores through sp could alias it. */
	if (sp.base == ARM32_IP)
		return (s32)sp.offset < 0 && !state->nr_slots;
	return sp.base == ARM32_SP || sp.base == ARM32_R7 || sp.base == ARM32_R11;
}

/* longjmp() ends like a leaf function, but loads the callee-saved registers from its argument. */
static bool has_loaded_context(const struct arm32_symbolic_state *state)
{
	struct arm32_value r11 = get_reg_value(state, ARM32_R11);

	return r11.loads && r11.base != ARM32_SP && r11.base != BASE_ZERO &&
	       get_reg_value(state, ARM32_R11 - 1).loads;
}

/* Sets the locations in @rule, whose CFA must be set. Returns false if they are not a return's. */
static bool locate_caller_regs(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			       struct arm32_value target)
{
	rule->pc = get_value_location(rule, target);
	rule->r7 = get_value_location(rule, get_reg_value(state, state->tracked_reg));
	rule->r11 = get_value_location(rule, get_reg_value(state, ARM32_R11));
	if (rule->pc == ARM32_LOC_UNDEFINED)
		return false;
	if (likely(rule->r7 != ARM32_LOC_UNDEFINED && rule->r11 != ARM32_LOC_UNDEFINED))
		return true;

	/* Code outside the AAPCS may change r7 and r11, but not its caller's frame pointer. */
	if (rule->base == ARM32_SP)
		return rule->pc % 4 == 0 || !has_loaded_context(state);
	if (rule->base == ARM32_R11)
		return rule->r11 != ARM32_LOC_UNDEFINED;
	return REG(rule->base) & CALLEE_SAVED & ~FRAME_REGS && rule->pc % 4 == 0;
}

static bool make_rule_from_sp(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			      struct arm32_value target)
{
	struct arm32_value sp = get_reg_value(state, ARM32_SP);

	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL,
		.base = sp.base,
		.offset = sp.offset,
		.sp = ARM32_LOC_CFA,
	};
	if (sp.base >= BASE_ZERO || sp.loads > 1) {
		if (sp.base <= BASE_STACK || sp.loads)
			return false;
		rule->base = ARM32_SP;
		rule->index = sp.base - BASE_STACK;
	} else if (sp.loads) {
		if (!is_saved_sp(state, sp))
			return false;
		if (target.loads == 1) {
			/* APCS: ldm {..., fp, sp, pc} */
			rule->sp = 0;
			if (sp.displacement)
				return false;
		} else {
			rule->indirect = true;
			rule->indirect_offset = sp.displacement;
		}
	} else if (sp.base == ARM32_SP && rule->offset < 0) {
		return false;
	}
	return locate_caller_regs(rule, state, target);
}

/*
 * A function that pops its own arguments can return with an sp that its code does not show. Its
 * caller then needs a frame pointer, so r11 must be unchanged or come from a frame record.
 */
static bool make_rule_without_sp(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
				 struct arm32_value target)
{
	struct arm32_value sp = get_reg_value(state, ARM32_SP);
	bool is_same_stack = !sp.loads && (sp.base >= BASE_STACK || sp.base == ARM32_SP);

	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL,
		.base = target.base == ARM32_R11 ? ARM32_R11 : ARM32_SP,
		.offset = target.loads ? target.offset + 4 : 0,
		.sp = ARM32_LOC_UNDEFINED,
	};
	if ((!is_same_stack && rule->base != ARM32_R11) ||
	    !locate_caller_regs(rule, state, target))
		return false;
	if (!target.loads)
		return is_initial(target, ARM32_LR) && rule->r11 == ARM32_LOC_REG(ARM32_R11);
	return rule->r11 == rule->pc - 4 && (rule->base == ARM32_R11 || sp.base >= BASE_STACK);
}

/* Makes the rule for a jump to @target. Returns false if that jump is not a valid return. */
bool arm32_make_return_rule(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			    struct arm32_value target)
{
	return make_rule_from_sp(rule, state, target) || make_rule_without_sp(rule, state, target);
}

/* Returns the location of the value that @reg had on entry. The CFA is sp on entry. */
static s16 find_saved_reg(const struct arm32_symbolic_state *state, u32 reg)
{
	const struct arm32_slot *slot;

	for (slot = state->slots; slot < state->slots + state->nr_slots; slot++)
		if (is_initial(slot->value, reg) && is_offset_from(slot->address, ARM32_SP) &&
		    (s16)slot->address.offset == (s32)slot->address.offset &&
		    slot->address.offset % 4 == 0)
			return slot->address.offset;
	return is_initial(get_reg_value(state, reg), reg) ? ARM32_LOC_REG(reg) :
							    ARM32_LOC_UNDEFINED;
}

/*
 * Makes the rule for @state, which was executed from a function's entry. The rule is based on
 * register @base if that points into the frame, and otherwise on sp.
 */
bool arm32_make_entry_rule(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			   u32 base)
{
	if (!is_offset_from(get_reg_value(state, base), ARM32_SP))
		base = ARM32_SP;
	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL,
		.base = base,
		.offset = -get_reg_value(state, base).offset,
		.sp = ARM32_LOC_CFA,
		.pc = find_saved_reg(state, ARM32_LR),
		.r7 = find_saved_reg(state, state->tracked_reg),
		.r11 = find_saved_reg(state, ARM32_R11),
	};
	return is_offset_from(get_reg_value(state, base), ARM32_SP) &&
	       rule->pc != ARM32_LOC_UNDEFINED;
}

/* Returns the mask of the registers that @rule reads. */
u32 arm32_get_rule_inputs(const struct arm32_rule *rule)
{
	return get_cfa_inputs(rule) | get_location_inputs(rule->pc) |
	       get_location_inputs(rule->r7) | get_location_inputs(rule->r11);
}
