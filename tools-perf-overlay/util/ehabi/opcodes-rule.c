// SPDX-License-Identifier: GPL-2.0
/*
 * Executes unwinding opcodes on symbolic values instead of a stack, which gives a rule that is
 * valid for every sample.
 */
#include "opcodes.h"

#include <linux/arm32_unwind.h>
#include <linux/bits.h>

#include "../../../lib/arm32_unwind/value.h"

/**
 * struct vsp_position - a value of the virtual stack pointer
 * @origin: the value that vsp was last set to
 * @delta: what has been added since. It has 64 bits so that huge operands cannot wrap
 *	around to a plausible frame size.
 */
struct vsp_position {
	struct arm32_value origin;
	s64 delta;
};

/**
 * struct virtual_regs - the EHABI's virtual register set
 * @vsp: the virtual stack pointer
 * @vsp_slot: the address from which @vsp was loaded, if it was
 * @slots: the address from which each register in @popped was loaded
 * @popped: a bit for each register that has been popped
 */
struct virtual_regs {
	struct vsp_position vsp;
	struct vsp_position vsp_slot;
	struct vsp_position slots[ARM32_NR_REGS];
	u32 popped;
};

static struct arm32_value get_position_value(const struct vsp_position *position)
{
	if (position->delta != (s32)position->delta)
		return UNKNOWN_VALUE;
	return add_offset(position->origin, position->delta);
}

static void set_vsp(struct virtual_regs *vrs, unsigned int reg)
{
	struct arm32_value origin = { .base = reg };

	if (vrs->popped & BIT(reg)) {
		vrs->vsp_slot = vrs->slots[reg];
		origin = dereference_value(get_position_value(&vrs->vsp_slot));
	}
	vrs->vsp = (struct vsp_position) { .origin = origin };
}

static void pop_regs(struct virtual_regs *vrs, u32 mask)
{
	for (int reg = 0; reg < ARM32_NR_REGS; reg++) {
		if (mask & BIT(reg)) {
			vrs->slots[reg] = vrs->vsp;
			vrs->vsp.delta += sizeof(u32);
		}
	}
	vrs->popped |= mask;
	if (mask & BIT(ARM32_SP))
		set_vsp(vrs, ARM32_SP);
}

static bool execute_opcodes(const struct ehabi_opcodes *opcodes, struct virtual_regs *vrs)
{
	size_t pos = 0;

	for (;;) {
		struct ehabi_op op = ehabi_opcodes__decode(opcodes, &pos);

		switch (op.kind) {
		case EHABI_OP_ADD:
			vrs->vsp.delta += op.operand;
			break;
		case EHABI_OP_POP:
			pop_regs(vrs, op.operand);
			break;
		case EHABI_OP_SET:
			set_vsp(vrs, op.operand);
			break;
		case EHABI_OP_FINISH:
			return true;
		case EHABI_OP_REFUSE:
		case EHABI_OP_INVALID:
		default:
			return false;
		}
	}
}

/* Returns the location of the caller's @reg in a rule whose CFA is @cfa. */
static s16 get_reg_location(const struct virtual_regs *vrs, unsigned int reg,
			    const struct vsp_position *cfa)
{
	const struct vsp_position *slot = &vrs->slots[reg];
	s64 distance = slot->delta - cfa->delta;

	if (!(vrs->popped & BIT(reg)))
		return ARM32_LOC_REG(reg);
	if (!is_same_value(&slot->origin, &cfa->origin) || distance != (s16)distance)
		return ARM32_LOC_UNDEFINED;
	return distance;
}

/* Returns false if a rule cannot express @cfa. */
static bool set_cfa(struct arm32_rule *rule, struct arm32_value cfa)
{
	if (cfa.base == BASE_UNKNOWN || cfa.loads > 1)
		return false;
	rule->base = cfa.base;
	rule->offset = cfa.offset;
	rule->indirect = cfa.loads;
	rule->indirect_offset = cfa.displacement;
	return true;
}

/* Returns false if @opcodes refuse to unwind, are invalid, or cannot be expressed as a rule. */
bool ehabi_opcodes__build_rule(const struct ehabi_opcodes *opcodes, struct arm32_rule *rule)
{
	struct virtual_regs vrs = { .vsp.origin.base = ARM32_SP };
	const struct vsp_position *cfa = &vrs.vsp;
	unsigned int return_reg;

	if (!execute_opcodes(opcodes, &vrs))
		return false;

	return_reg = vrs.popped & BIT(ARM32_PC) ? ARM32_PC : ARM32_LR;
	*rule = (struct arm32_rule) { .kind = ARM32_RULE_CALL, .sp = ARM32_LOC_CFA };

	/* An APCS frame stores the caller's sp next to the return address. */
	if (get_reg_location(&vrs, return_reg, cfa) == ARM32_LOC_UNDEFINED && cfa->origin.loads &&
	    !cfa->delta) {
		cfa = &vrs.vsp_slot;
		rule->sp = 0;
	}

	rule->pc = get_reg_location(&vrs, return_reg, cfa);
	rule->r7 = get_reg_location(&vrs, ARM32_R7, cfa);
	rule->r11 = get_reg_location(&vrs, ARM32_R11, cfa);
	return set_cfa(rule, get_position_value(cfa)) && rule->pc != ARM32_LOC_UNDEFINED;
}
