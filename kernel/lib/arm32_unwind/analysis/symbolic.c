// SPDX-License-Identifier: GPL-2.0
/* Symbolic execution of one instruction. */
#include "budget.h"
#include "symbolic.h"

static struct arm32_slot *find_slot(struct arm32_symbolic_state *state, struct arm32_value address)
{
	struct arm32_slot *slot;

	for (slot = state->slots; slot < state->slots + state->nr_slots; slot++)
		if (is_same_value(&slot->address, &address))
			return slot;
	return NULL;
}

/* @is_live: the program relies on the contents of @address, even if that is below sp. */
static struct arm32_value load_value(struct arm32_symbolic_state *state, struct arm32_value address,
				     bool is_live)
{
	struct arm32_slot *slot = find_slot(state, address);

	if (slot)
		return slot->value;
	/* Memory below the initial sp can only hold a store that was not recorded. */
	if (is_offset_from(address, ARM32_SP) && (s32)address.offset < (is_live ? -4 : 0))
		return UNKNOWN_VALUE;
	return dereference_value(address);
}

/*
 * Returns true if the store of @value from @reg may save a register that a rule needs. Other
 * stores never overwrite a saved register, so they are not recorded. APCS prologues and code
 * that realigns the stack save sp itself.
 */
static bool may_be_save(const struct arm32_symbolic_state *state, const struct arm32_insn *insn,
			u32 reg, struct arm32_value value)
{
	u32 saved_regs = SAVED_REGS | REG(state->tracked_reg);

	if (insn->rn != ARM32_SP)
		return false;
	if (insn->writeback && REG(reg) & saved_regs)
		return true;
	if (is_offset_from(value, ARM32_SP))
		return insn->writeback || reg >= ARM32_IP;
	return REG(value.base) & saved_regs && !value.loads && !value.offset;
}

static void store_value(struct arm32_symbolic_state *state, const struct arm32_insn *insn, u32 reg,
			struct arm32_value address)
{
	struct arm32_slot *slot = find_slot(state, address);
	struct arm32_value value = get_reg_value(state, reg);

	if (!slot) {
		if (address.base == BASE_UNKNOWN || address.base == BASE_STACK ||
		    state->nr_slots == NR_SLOTS || !may_be_save(state, insn, reg, value))
			return;
		slot = &state->slots[state->nr_slots++];
		slot->address = address;
	}
	slot->value = value;
	state->dirty_regs |= DIRTY_SLOTS;
}

static inline void set_reg(struct arm32_symbolic_state *state, u32 reg, struct arm32_value value)
{
	if (reg == ARM32_PC) {
		state->target = value;
		return;
	}
	state->regs[reg] = value;
	state->known |= REG(reg);
	state->computed |= REG(reg);
	state->dirty_regs |= REG(reg);
}

static void execute_transfer(struct arm32_symbolic_state *state, const struct arm32_insn *insn,
			     struct arm32_analysis *analysis)
{
	struct arm32_value base = get_reg_value(state, insn->rn);
	u32 offset = insn->imm + (insn->descending ? 4 : 0), used_regs = ~0U, regs, reg;
	bool is_live = loads_released_lr(insn);

	charge_budget(analysis, VALUE_COST / 2);
	if (insn->op == OP_LOAD)
		clobber_regs(state, insn);
	/* After a return, the other registers are not used. */
	if (insn->writes & REG(ARM32_PC))
		used_regs = get_frame_regs(state) | REG(ARM32_PC);
	for (regs = insn->regs; regs; regs &= regs - 1, offset += insn->descending ? -4 : 4) {
		reg = __ffs(regs);
		if (!(REG(reg) & used_regs))
			continue;
		charge_budget(analysis, VALUE_COST);
		if (insn->op == OP_LOAD)
			set_reg(state, reg, load_value(state, add_offset(base, offset), is_live));
		else
			store_value(state, insn, reg, add_offset(base, offset));
	}
	if (insn->writeback)
		set_reg(state, insn->rn, add_offset(base, insn->writeback));
}

/* Returns @sp plus @addend, which is not a constant. */
static struct arm32_value add_index(const struct arm32_symbolic_state *state, struct arm32_value sp,
				    struct arm32_value addend)
{
	if (sp.base == BASE_UNKNOWN || sp.loads)
		return UNKNOWN_VALUE;
	/* A path that skips a block assumes that the frame's registers are unchanged. */
	if (sp.base != ARM32_SP || !addend.base || addend.base > ARM32_IP || addend.loads ||
	    REG(addend.base) & get_frame_regs(state))
		return STACK_VALUE;
	sp.base = BASE_INDEXED(addend.base);
	return add_offset(sp, addend.offset);
}

/* Frames too large for an immediate add a register to sp. */
static struct arm32_value add_reg(struct arm32_symbolic_state *state, const struct arm32_insn *insn,
				  struct arm32_window *code)
{
	struct arm32_value source = get_reg_value(state, insn->rn);
	struct arm32_value addend = get_reg_value(state, insn->rm);
	u32 constant = addend.offset;

	if (insn->rn == ARM32_PC || insn->rm == ARM32_PC)
		return UNKNOWN_VALUE;
	if (addend.base != BASE_ZERO) {
		if (insn->rn != ARM32_SP || insn->rd != ARM32_SP)
			return UNKNOWN_VALUE;
		return add_index(state, source, insn->imm == 1 ? addend : UNKNOWN_VALUE);
	}
	if (addend.loads && (addend.loads > 1 || !(insn->rd == ARM32_SP || insn->rd == ARM32_R7) ||
			     !read_word(code, addend.offset, &constant)))
		return UNKNOWN_VALUE;
	return add_offset(source, (constant + addend.displacement) * insn->imm);
}

/* The slow path of update_state() */
void arm32_evaluate_insn(struct arm32_symbolic_state *state, const struct arm32_insn *insn,
			 struct arm32_analysis *analysis)
{
	struct arm32_value source;

	charge_budget(analysis, VALUE_COST / 2);
	state->target = UNKNOWN_VALUE;
	switch (insn->op) {
	case OP_LOAD:
	case OP_STORE:
		return execute_transfer(state, insn, analysis);
	case OP_ADD:
		return set_reg(state, insn->rd,
			       add_offset(get_reg_value(state, insn->rn), insn->imm));
	case OP_ADD_REG:
		return set_reg(state, insn->rd, add_reg(state, insn, &analysis->code));
	case OP_MOV_IMM:
		return set_reg(state, insn->rd, CONSTANT_VALUE(insn->imm));
	case OP_MOVT:
		source = get_reg_value(state, insn->rd);
		if (!is_offset_from(source, BASE_ZERO))
			break;
		return set_reg(state, insn->rd,
			       CONSTANT_VALUE(insn->imm << 16 | (u16)source.offset));
	case OP_LSL:
		source = get_reg_value(state, insn->rn);
		if (!is_offset_from(source, BASE_ZERO))
			break;
		return set_reg(state, insn->rd, CONSTANT_VALUE(source.offset << insn->imm));
	case OP_BX:
		return set_reg(state, ARM32_PC, get_reg_value(state, insn->rm));
	default:
		break;
	}
	clobber_regs(state, insn);
}

static struct arm32_value read_location(struct arm32_symbolic_state *state, struct arm32_value cfa,
					s16 location)
{
	if (location % 4 == 0)
		return load_value(state, add_offset(cfa, location), false);
	if (location == ARM32_LOC_CFA)
		return cfa;
	return location == ARM32_LOC_UNDEFINED ? UNKNOWN_VALUE :
						 get_reg_value(state, get_location_reg(location));
}

/* Advances @state to the function's return, given the @rule for its next instruction. */
void arm32_apply_rule(struct arm32_symbolic_state *state, const struct arm32_rule *rule)
{
	struct arm32_value cfa = add_offset(get_reg_value(state, rule->base), rule->offset);
	struct arm32_value r7, r11, sp;

	if (rule->index)
		cfa = add_index(state, cfa, get_reg_value(state, rule->index));
	if (rule->indirect)
		cfa = add_offset(load_value(state, cfa, false), rule->indirect_offset);
	state->target = read_location(state, cfa, rule->pc);
	r7 = read_location(state, cfa, rule->r7);
	r11 = read_location(state, cfa, rule->r11);
	sp = rule->sp == ARM32_LOC_UNDEFINED ? STACK_VALUE : read_location(state, cfa, rule->sp);
	set_reg(state, state->tracked_reg, r7);
	set_reg(state, ARM32_R11, r11);
	set_reg(state, ARM32_SP, sp);
}
