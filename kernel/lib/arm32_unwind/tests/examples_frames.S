/* SPDX-License-Identifier: GPL-2.0 */
/* Frame layouts of compiled code and of assembly */

	/* GCC -O0, Thumb: r7 points at the bottom of the locals. */
	thumb_function
	push	{r4, r7, lr}
	expect	sp, 12, -4, -8
	vpush	{d8}
	expect	sp, 20, -4, -8
	sub	sp, #20
	expect	sp, 40, -4, -8
	add	r7, sp, #8
	expect	r7, 32, -4, -8
	str	r0, [r7, #4]
	bl	.Lcallee
	expect_return r7, 32, -4, -8
	adds	r7, #12
	expect	r7, 20, -4, -8
	mov	sp, r7
	expect	sp, 20, -4, -8
	vpop	{d8}
	expect	sp, 12, -4, -8
	pop	{r4, r7, pc}

	/* GCC, ARM, with alloca(): r11 points at the saved lr. */
	arm_function
	push	{r11, lr}
	expect	sp, 8, -4, r11=-8
	add	r11, sp, #4
	expect	r11, 4, -4, r11=-8
	sub	sp, sp, r0
	bl	.Larm
	expect_return r11, 4, -4, r11=-8
	sub	sp, r11, #4
	expect	sp, 8, -4, r11=-8
	pop	{r11, pc}

	/* clang, ARM: r11 points at a {r11, lr} record. */
	arm_function
	push	{r4, r10, r11, lr}
	expect	sp, 16, -4, r11=-8
	add	r11, sp, #8
	expect	r11, 8, -4, r11=-8
	bic	sp, sp, #63
	bl	.Larm
	expect_return r11, 8, -4, r11=-8
	sub	sp, r11, #8
	expect	sp, 16, -4, r11=-8
	pop	{r4, r10, r11, pc}

	/*
	 * clang, Thumb: r7 points at a {r7, lr} record, and the high registers are saved
	 * below it.
	 */
	thumb_function
	push	{r4, r7, lr}
	expect	sp, 12, -4, -8
	add	r7, sp, #4
	expect_nothing
	str	r11, [sp, #-4]!
	expect	r7, 8, -4, -8, -16
	mov	r4, sp
	bfc	r4, #0, #4
	mov	sp, r4
	bl	.Lcallee
	expect_return r7, 8, -4, -8, -16
	sub	r4, r7, #8
	expect	r4, 16, -4, -8, -16
	accept_rule r7, 8, -4, -8, -16
	mov	sp, r4
	expect	sp, 16, -4, -8, -16
	ldr	r11, [sp], #4
	expect	sp, 12, -4, -8
	pop	{r4, r7, pc}

	/* APCS: r11 points at the saved pc, and the record includes sp. */
	arm_function
	mov	r12, sp
	push	{r11, r12, lr, pc}
	expect	r12, -12, 4, r11=-4, sp=0
	sub	r11, r12, #4
	expect	r11, -8, 4, r11=-4, sp=0
	bl	.Larm
	expect_return r11, -8, 4, r11=-4, sp=0
	sub	sp, r11, #12
	expect	sp, 4, 4, r11=-4, sp=0
	ldm	sp, {r11, sp, pc}

	/* Variadic: the argument registers are saved above the return address. */
	thumb_function
	push	{r1, r2, r3}
	expect	sp, 12
	push	{lr}
	expect	sp, 16, -16
	bl	.Lcallee
	expect_return sp, 16, -16
	ldr	lr, [sp], #4
	expect	sp, 12
	add	sp, #12
	expect	sp, 0
	bx	lr

	/* Tuned for Cortex-A15: strd instead of push */
	thumb_function
	strd	r4, r5, [sp, #-24]!
	expect	sp, 24
	strd	r7, r6, [sp, #8]
	expect	sp, 24, IN_LR, -16
	accept_rule sp, 24
	strd	r11, lr, [sp, #16]
	expect	sp, 24, -4, -16, -8
	accept_rule sp, 24
	bl	.Lcallee
	expect_return sp, 24, -4, -16, -8
	expect	sp, 24, -4, -16, -8
	ldrd	r7, r6, [sp, #8]
	expect	sp, 24, -4, r11=-8
	accept_rule sp, 24, -4, -16, -8
	add	sp, #16
	expect	sp, 8, -4, r11=-8
	pop	{r11, pc}

	/* At the head of this loop, r7 holds the caller's value only in the first iteration. */
	thumb_function
	strd	r4, r5, [sp, #-16]!
	expect	sp, 16
	strd	r6, r7, [sp, #8]
	expect	sp, 16, r7=-4
1:	ldr	r2, [r0], #4
	ldr	r7, [r1], #4
	cmp	r2, r7
	beq	1b
	ldrd	r6, r7, [sp, #8]
	expect_nothing
	add	sp, #16
	bx	lr

	/* Assembly that saves lr in its caller's frame */
	thumb_function
	str	lr, [sp, #440]
	expect	sp, 0, 440
	eor	lr, r0, r1
	ldr	pc, [sp, #440]

	/* The same, but it clobbers r7 and relies on the caller to restore it. */
	set_isa	thumb, 1
	expect	sp, 0, 440, UNDEFINED
	eors	r7, r1
	expect_nothing
	ldr	pc, [sp, #440]

	/* A frame of over 64 KiB */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	sub	sp, sp, #0x20000
	expect	sp, 0x20008, -4
	bl	.Larm
	expect_return sp, 0x20008, -4
	movw	r3, #0
	expect_nothing
	movt	r3, #2
	add	sp, sp, r3
	expect	sp, 8, -4
	pop	{r4, pc}

	/* Thumb-1: sizes come from shifts or literals, and lr cannot be popped. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	ldr	r4, 1f
	expect_nothing
	add	sp, r4
	expect	sp, 1032, -4
	bl	.Lcallee
	expect_return sp, 1032, -4
	movs	r3, #128
	expect_nothing
	lsls	r3, r3, #3
	add	sp, r3
	expect	sp, 8, -4
	pop	{r4}
	expect	sp, 4, -4
	pop	{r1}
	expect	sp, 0, IN_R1
	bx	r1
	expect_nothing
	.balign	4
1:	.long	-1024

	/* A variadic function in Thumb-1 */
	thumb_function
	push	{r2, r3}
	expect	sp, 8
	push	{lr}
	expect	sp, 12, -12
	pop	{r3}
	expect_nothing
	add	sp, #8
	bx	r3

	/* Thumb's ldrd can put the higher register first. */
	thumb_function
	strd	lr, r7, [sp, #-8]!
	expect	sp, 8, -8, -4
	ldrd	lr, r7, [sp], #8
	expect	sp, 0
	bx	lr

	/* Assembly that realigns the stack and saves the old sp on it */
	set_isa	arm, 0
	push	{r4, lr}
	mov	r12, sp
	bic	sp, sp, #15
	str	r12, [sp, #8]
	expect	sp, 8, -4, indirect=8
	add	r0, r0, r1
	ldr	sp, [sp, #8]
	expect	sp, 8, -4
	pop	{r4, pc}

	/* A system call, with r7 saved in r12 */
	thumb_function
	mov	r12, r7
	expect	sp, 0, r7=IN_R12
	accept_rule sp, 0
	movs	r7, #4
	expect	sp, 0, r7=IN_R12
	svc	#0
	mov	r7, r12
	expect	sp, 0
	bx	lr

	/* lr as a scratch register, spilled and reloaded */
	thumb_function
	push	{r3, lr}
	expect	sp, 8, -4
	add	lr, r0, #1
	str	lr, [sp]
	ldr	lr, [sp]
	pop	{r3, pc}

	/* -pg: __gnu_mcount_nc pops the second copy of lr. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	push	{lr}
	expect	sp, 12, -4
	bl	.Lcallee
	expect_return sp, 8, -4
	expect	sp, 8, -4
	pop	{r4, pc}

	.macro	arm_mcount push:vararg
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	\push
	expect	sp, 12, -4
	bl	.Larm
	expect	sp, 8, -4
	pop	{r4, pc}
	.endm

	arm_mcount str lr, [sp, #-4]!
	arm_mcount stmdb sp!, {lr}

	/* _Unwind_RaiseException(): the saved sp, lr and pc may be rewritten. */
	set_isa	thumb, 1
	mov	r12, sp
	push	{lr}
	push	{r12, lr}
	push	{r0-r12}
	push	{r2, r3}
	add	r1, sp, #4
	bl	.Lcallee
	emit_rule_note NOTE_RETURN, CALL, sp, 72, -8, IN_R7, IN_R11, indirect=-12
	expect	sp, 72, -8
	ldr	lr, [sp, #64]
	expect_nothing
	add	sp, #72
	bx	lr

	/* longjmp() loads sp and lr, but not from its frame. */
	set_isa	arm, 0
	expect_kind NONE
	ldm	r0, {r4, sp, lr}
	ldm	r1, {r4-r11}
	expect_nothing
	bx	lr

	/* Leaving the scope of a variable-length array sets sp, but does not switch stacks. */
	set_isa	thumb, 1
	mov	sp, r3
	mov	sp, r7
	pop	{r7}
	expect	sp, 0
	bx	lr

	/* Code after a stack switch does not return to its caller. */
	.macro	end_of_longjmp
	mov	sp, r3
	expect_kind NONE
	mov	r0, r1
	bx	lr
	.endm

	set_isa	thumb, 1
	end_of_longjmp
	set_isa	arm, 0
	end_of_longjmp
