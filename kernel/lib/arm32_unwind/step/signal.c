// SPDX-License-Identifier: GPL-2.0
/* Restores the registers of interrupted code from a signal frame. */
#include "../regs.h"
#include "../signal_frame.h"
#include "../window.h"
#include "signal.h"

#define CPSR_THUMB_BIT		5
#define CPSR_IRQ_MASK_BIT	7
#define CPSR_USER_MODE		0x10

/* Loads the registers that are saved from @cfa on. The restored sp may be on another stack. */
enum arm32_unwind_status arm32_restore_signal_regs(struct arm32_walk *walk, u32 cfa)
{
	bool siginfo = walk->rule.offset > UCONTEXT_R0_OFFSET;
	u32 flags, reg;

	/* A pc just after a trampoline does not guarantee a signal frame, so validate it. */
	if (cfa % 8)
		return ARM32_STOP_CHECK;
	if (!read_word(&walk->stack, cfa - UCONTEXT_R0_OFFSET, &flags))
		return ARM32_STOP_STACK;
	if (flags != (siginfo ? SIGINFO_FRAME_FLAGS : PLAIN_FRAME_FLAGS))
		return ARM32_STOP_CHECK;

	for (reg = 0; reg < ARM32_NR_REGS; reg++)
		if (!read_word(&walk->stack, cfa + 4 * reg, &walk->regs[reg]))
			return ARM32_STOP_STACK;
	if (!read_word(&walk->stack, cfa + 4 * ARM32_NR_REGS, &walk->cpsr))
		return ARM32_STOP_STACK;
	if (get_bits(walk->cpsr, 4, 0) != CPSR_USER_MODE || get_bit(walk->cpsr, CPSR_IRQ_MASK_BIT))
		return ARM32_STOP_CHECK;

	walk->regs[ARM32_PC] |= get_bit(walk->cpsr, CPSR_THUMB_BIT);
	walk->known = ARM32_KNOWN_REGS | ARM32_KNOWN_CPSR;
	return ARM32_OK;
}
