/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that keep their return address or their frame base in a register across a call. */
#include "macros.S"

thumb_function enter_assembly
	push	{r4, r5, r6, lr}
	mov	r5, sp
	bl	save_r4
	pop	{r4, r5, r6, pc}
end_function enter_assembly

thumb_function save_r4
	push	{r4, r5, r6, lr}
	bl	return_through_r4
	pop	{r4, r5, r6, pc}
end_function save_r4

/* The previous function's rule would lead to a valid return address too. */
thumb_function return_through_r4
	mov	r4, lr
	bl	base_in_r9
	ldr	r1, [r5]
	bx	r4
end_function return_through_r4

thumb_function base_in_r9
	push	{r3, r4, r9, lr}
	mov	r9, sp
	sub	r12, sp, #40
	bic	r12, r12, #15
	mov	sp, r12
	blx	save_r9
	mov	sp, r9
	pop	{r3, r4, r9, pc}
end_function base_in_r9

arm_function save_r9
	push	{r9, lr}
	mov	r9, #0
	bl	spin
	pop	{r9, pc}
end_function save_r9
