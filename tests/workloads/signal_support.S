/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/unistd.h>

#include "macros.S"

	.macro	restorer kind, name, number
\kind \name
	mov	r7, #\number
	svc	#0
end_function \name
	.endm

restorer arm_function, arm_restorer, __NR_sigreturn
restorer arm_function, arm_rt_restorer, __NR_rt_sigreturn
restorer thumb_function, thumb_restorer, __NR_sigreturn
restorer thumb_function, thumb_rt_restorer, __NR_rt_sigreturn

/* Faults at its first instruction, where pc - 1 would resolve to the previous function. */
thumb_function load_word
	ldr	r0, [r0]
	bx	lr
end_function load_word
