/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Conditional prologues and epilogues, and functions in which lr is not the return address.
 * main() executes every instruction repeatedly. Define INSTRUCTION_SET as .arm or .thumb.
 */
#include "macros.S"

function leaf, INSTRUCTION_SET
	bx	lr
end_function leaf

function early_return, INSTRUCTION_SET
	cmp	r0, #0
	it	eq
	bxeq	lr
	push	{r4, lr}
	bl	leaf
	pop	{r4, pc}
end_function early_return

function conditional_epilogue, INSTRUCTION_SET
	push	{r4, lr}
	sub	sp, #16
	cmp	r0, #0
	ittt	eq
	addeq	sp, #16
	moveq	r0, #1
	popeq	{r4, pc}
	bl	leaf
.Lstale:
	add	sp, #16
	pop	{r4, pc}
end_function conditional_epilogue

function conditional_tail_call, INSTRUCTION_SET
	push	{r4, lr}
	cmp	r0, #0
	itt	eq
	popeq	{r4, lr}
	beq	leaf
	bl	leaf
	pop	{r4, pc}
end_function conditional_tail_call

/* A leaf, with another function's return address in lr. */
function stale_lr, INSTRUCTION_SET
	push	{lr}
	mov	lr, r1
	add	r0, lr, r0
	pop	{pc}
end_function stale_lr

function main, INSTRUCTION_SET
	push	{r4, lr}
	movw	r4, #20000
1:	.irp	callee, early_return, conditional_epilogue, conditional_tail_call
	and	r0, r4, #1
	bl	\callee
	.endr
	adr	r1, .Lstale
	and	r0, lr, #1
	orr	r1, r0
	bl	stale_lr
	subs	r4, #1
	bne	1b
	mov	r0, #0
	pop	{r4, pc}
end_function main
