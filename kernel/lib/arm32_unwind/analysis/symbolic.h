/* SPDX-License-Identifier: GPL-2.0 */
/* Symbolic execution, with values expressed in the registers at its start. */
#ifndef _ARM32_UNWIND_SYMBOLIC_H
#define _ARM32_UNWIND_SYMBOLIC_H

#include "../decode/decode.h"
#include "../value.h"

/* The registers that a rule recovers from the stack, and all that it usually reads */
#define SAVED_REGS	(REG(ARM32_R7) | REG(ARM32_R11) | REG(ARM32_LR))
#define FRAME_REGS	(SAVED_REGS | REG(ARM32_SP))

#define CALLEE_SAVED	GENMASK(ARM32_R11, 4)

#define NR_SLOTS	6
#define DIRTY_SLOTS	REG(ARM32_PC)

/**
 * struct arm32_symbolic_state - what is known after some instructions
 * @known: a bit for each register whose value is known
 * @computed: a bit for each register that has been set. The others have their initial value,
 *	which for the pc is zero: the decoder adds the pc to any offset.
 * @dirty_regs: a bit for each register that has been set since the state was last saved, and
 *	DIRTY_SLOTS if @slots have changed
 * @nr_slots: the length of @slots
 * @tracked_reg: the register that the member r7 of a rule describes. Only arm32_analyse_reg()
 *	chooses another than r7.
 * @target: where the last instruction jumps to, if it is an indirect jump
 * @regs: the values of the registers that are both @known and @computed
 * @slots: the stores that an epilogue may load back
 */
struct arm32_symbolic_state {
	u16 known;
	u16 computed;
	u16 dirty_regs;
	u8 nr_slots;
	u8 tracked_reg;
	struct arm32_value target;
	struct arm32_value regs[ARM32_NR_REGS];
	struct arm32_slot {
		struct arm32_value address;
		struct arm32_value value;
	} slots[NR_SLOTS];
};

void arm32_evaluate_insn(struct arm32_symbolic_state *state, const struct arm32_insn *insn,
			 struct arm32_analysis *analysis);
void arm32_apply_rule(struct arm32_symbolic_state *state, const struct arm32_rule *rule);

static inline void reset_state(struct arm32_symbolic_state *state)
{
	state->known = ARM32_KNOWN_REGS;
	state->computed = 0;
	state->dirty_regs = 0;
	state->nr_slots = 0;
}

static inline u32 get_frame_regs(const struct arm32_symbolic_state *state)
{
	return FRAME_REGS | REG(state->tracked_reg);
}

static inline void clobber_regs(struct arm32_symbolic_state *state, const struct arm32_insn *insn)
{
	state->known &= ~insn->writes | REG(ARM32_PC);
}

/* Returns true if a rule can depend on the values that @insn computes. */
static inline bool may_affect_frame(const struct arm32_symbolic_state *state,
				    const struct arm32_insn *insn)
{
	if (insn->writes & (REG(ARM32_SP) | REG(ARM32_PC)))
		return true;
	if (insn->op == OP_STORE)
		return insn->rn == ARM32_SP && insn->regs & (get_frame_regs(state) | REG(ARM32_IP));
	if (insn->op == OP_LOAD)
		return (REG(insn->rn) & (FRAME_REGS | REG(ARM32_PC)) && insn->writes) ||
		       (insn->regs & CALLEE_SAVED) == CALLEE_SAVED;
	return (insn->op >= OP_ADD && insn->op <= OP_MOVT) || insn->op == OP_BX;
}

/* Executes @insn, ignoring its condition. */
static inline void update_state(struct arm32_symbolic_state *state, const struct arm32_insn *insn,
				struct arm32_analysis *analysis)
{
	if (may_affect_frame(state, insn))
		arm32_evaluate_insn(state, insn, analysis);
	else
		clobber_regs(state, insn);
}

static inline struct arm32_value get_reg_value(const struct arm32_symbolic_state *state, u32 reg)
{
	if (!(state->known & REG(reg)))
		return UNKNOWN_VALUE;
	if (!(state->computed & REG(reg)))
		return (struct arm32_value){ .base = reg };
	return state->regs[reg];
}

static inline bool are_initial(const struct arm32_symbolic_state *state, u32 regs)
{
	return !(regs & (state->computed | ~state->known));
}

#endif /* _ARM32_UNWIND_SYMBOLIC_H */
