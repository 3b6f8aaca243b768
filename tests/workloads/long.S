/* SPDX-License-Identifier: GPL-2.0 */
/* A function whose return is too far from its entry for one sample to find. */
#include "macros.S"

arm_function long_function
	push	{r4, lr}
	.rept	4000
	add	r0, r0, #1
	.endr
	pop	{r4, pc}
end_function long_function
