/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A function whose cold part is in another section, and shares its frame. Neither GCC
 * nor clang does that for 32-bit ARM, but assembly and binary optimisers do.
 */
#include "macros.S"

thumb_function split
	push	{r4-r6, lr}
	sub	sp, #24
	cmp	r0, #0
	bne.w	split.cold
.Lresume:
	add	sp, #24
	pop	{r4-r6, pc}
end_function split

	.section .text.unlikely, "ax", %progbits

/* A backward search from the cold part finds this prologue first. */
thumb_function unrelated_function
	push	{r4, lr}
	bl	spin
	pop	{r4, pc}
end_function unrelated_function

thumb_function split.cold
	movw	r4, #50000
1:	subs	r4, #1
	bne	1b
	bl	spin
	b.w	.Lresume
end_function split.cold
