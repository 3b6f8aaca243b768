/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of function_bounds.c. */
#ifndef _ARM32_UNWIND_FUNCTION_BOUNDS_H
#define _ARM32_UNWIND_FUNCTION_BOUNDS_H

#include "../decode/decode.h"

/**
 * struct arm32_body - what is known about a function after its prologue
 * @prologue: the first instruction of the prologue
 * @start: the first instruction after the prologue's basic block
 * @extent: the highest address that is known to be in the function
 * @next: the start of the next function, if that is certainly before the target pc, or 0
 * @rule_input_regs: the registers that would change the rule if they were written
 * @writes: the registers that the function writes outside epilogues
 * @defined_regs: the registers that it writes anywhere
 * @is_outside_aapcs: one store saves lr and allocates the frame. Such code neither aligns sp nor
 *	has landing pads.
 * @is_guess: no branch shows that the function extends to the target pc
 * @dispatches: only a computed goto extends it to the target pc
 * @calls: the function contains a call
 * @has_epilogue: the function contains an epilogue
 * @sets_sp: the function sets sp from another register, as an epilogue with a frame pointer does
 */
struct arm32_body {
	u32 prologue;
	u32 start;
	u32 extent;
	u32 next;
	u16 rule_input_regs;
	u16 writes;
	u16 defined_regs;
	bool is_outside_aapcs;
	bool is_guess;
	bool dispatches;
	bool calls;
	bool has_epilogue;
	bool sets_sp;
};

void arm32_record_references(struct arm32_analysis *analysis, struct arm32_body *body, u32 pc,
			     const struct arm32_insn *insn);
bool arm32_body_contains(struct arm32_analysis *analysis, struct arm32_body *body, u32 pc,
			 bool is_return_address);

#endif /* _ARM32_UNWIND_FUNCTION_BOUNDS_H */
