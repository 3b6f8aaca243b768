/* SPDX-License-Identifier: GPL-2.0 */
/* Assembly call chain from enter_assembly() to spin(), with missing or incorrect unwind tables. */
#include "macros.S"

	.cfi_sections .debug_frame

/* Has no unwind table entry, and neither r7 nor r11 is a frame pointer. */
arm_function enter_assembly
	push	{r4-r11, lr}
	sub	sp, sp, #20
	mov	r7, #0
	mov	r11, #1
	blx	only_cfi
	add	sp, sp, #20
	pop	{r4-r11, pc}
end_function enter_assembly

thumb_function only_cfi
	.cfi_startproc
	push	{r4, lr}
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset r4, 0
	.cfi_rel_offset lr, 4
	bl	cantunwind
	pop	{r4, pc}
	.cfi_endproc
end_function only_cfi

thumb_function cantunwind
	.fnstart
	.cantunwind
	str	lr, [sp, #-8]!
	bl	no_save_directive
	ldr	pc, [sp], #8
	.fnend
end_function cantunwind

/* Without .save, the table entry incorrectly states that the return address is still in lr. */
thumb_function no_save_directive
	.fnstart
	push	{r3, lr}
	bl	spin
	pop	{r3, pc}
	.fnend
end_function no_save_directive
