/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Never executed: the oracle's tests build correct and incorrect call chains from its labels.
 * The "call" macro defines its label at the last byte of the instruction.
 */
#include "macros.S"

	.macro	call label, instruction:vararg
	\instruction
	.set	\label, . - 1
	.endm

thumb_function main
	push	{r4, lr}
	call	main_calls_arm, blx arm
	call	main_calls_tail, bl tail
	call	main_calls_pointer, blx r3
	call	main_calls_getpid, bl getpid(PLT)
	call	main_calls_nothing, add.w r0, r0, #1
	pop	{r4, pc}
end_function main

arm_function arm
	push	{r4, lr}
	call	arm_calls_leaf, blx leaf
	mov	lr, pc
	call	arm_calls_pointer, bx r3
	call	arm_jumps, bxeq r3
	pop	{r4, pc}
end_function arm

/* LLVM does not decode this store, which glibc and libgcc use. */
thumb_function tail
	strd	r4, r5, [sp, #-16]!
	add	sp, #16
	b	leaf
end_function tail

thumb_function leaf
	bx	lr
end_function leaf

thumb_function callback
	bx	lr
end_function callback

/* Ends with a call and does not fall through to the next function. */
thumb_function noreturn
	push	{r4, lr}
	nop
	call	noreturn_calls_leaf, bl leaf
end_function noreturn

thumb_function after_noreturn
	push	{r4, lr}
	call	after_noreturn_calls_noreturn, bl noreturn
	pop	{r4, pc}
end_function after_noreturn

arm_function restorer
	mov	r7, #119
	svc	#0
end_function restorer

	.section .rodata
	call	data_like_a_call, .word 0x47984798
