/* SPDX-License-Identifier: GPL-2.0 */
/* The program that the tests copy to user space. It is never run. */

	.syntax	unified
	.arch	armv7-a
	.section .rodata

	.macro	export name
	.globl	walk_test_\name
walk_test_\name:
	.endm

	.balign	16
	export	code
	.thumb
	mov	r11, #0
	mov	lr, #0
	blx	r0
	export	in_start
	udf	#0

	.balign	4
	.arm
	push	{r11, lr}
	add	r11, sp, #4
	sub	sp, sp, r0
	blx	r1
	export	in_outer
	sub	sp, r11, #4
	pop	{r11, pc}

	.thumb
	push	{r4, lr}
	export	in_inner
	pop	{r4, pc}

	/* What replaces the last instruction */
	export	other_pop
	pop	{r4, r5, r6, pc}

	/* Return addresses with each type of rule, FRAME_KIND_SIZE bytes apart */
	.macro	frame_kind first, second=nop
	.balign	16
	blx	r3
	\first
	\second
	bx	lr
	.endm

	.arm
	.balign	16
	export	frame_kinds
	frame_kind	"pop {pc}"
	frame_kind	"pop {r4, r7, pc}"
	frame_kind	"pop {r4-r11, pc}"
	frame_kind	"pop {r11, lr}", "add sp, #16"
	frame_kind	"add sp, #2048", "pop {r7, r11, pc}"
	frame_kind	"mov sp, r7", "pop {r7, pc}"
	frame_kind	"sub sp, r11, #8", "pop {r7, r11, pc}"
	frame_kind	"ldmdb r11, {r11, sp, pc}"
	frame_kind	"ldr r7, [r0]", "pop {r4, pc}"
	frame_kind	"ldr sp, [sp]", "pop {r7, pc}"
	frame_kind	"sub sp, #8", "pop {r7, r11, pc}"
	export	frame_kinds_end

	/* Too long for one sample to analyse */
	.thumb
	push	{r4, lr}
	export	in_long
	.rept	1500
	adds	r0, #1
	.endr
	pop	{r4, pc}
	export	code_end
