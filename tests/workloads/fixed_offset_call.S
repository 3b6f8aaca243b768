/* SPDX-License-Identifier: GPL-2.0 */
/*
 * void NAME(void (*callee)(void)), with LOCALS_SIZE bytes of locals. Every build has
 * its call at the same offset, so a stale cached rule of one build is incorrect for the next.
 */
#include "macros.S"

thumb_function NAME
	push	{r4, lr}
	sub	sp, #LOCALS_SIZE
	blx	r0
	add	sp, #LOCALS_SIZE
	pop	{r4, pc}
end_function NAME
