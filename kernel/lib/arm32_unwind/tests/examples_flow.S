/* SPDX-License-Identifier: GPL-2.0 */
/* Control flow between an address and its function's return */

	/* Shrink-wrapping, a loop, and a tail call to a function with a frame */
	thumb_function
	cbz	r0, 2f
	push	{r4, lr}
	expect	sp, 8, -4
1:	bl	.Lcallee
	expect_return sp, 8, -4
	subs	r4, #1
	bne	1b
	pop	{r4, lr}
	expect	sp, 0
	b	3f
2:	movs	r0, #1
	bx	lr
3:	push	{r7, lr}
	expect	sp, 8, -4, -8
	pop	{r7, pc}

	/* A tail call through a pointer that was kept in the frame */
	thumb_function
	push	{r0, r1, r4, lr}
	expect	sp, 16, -4
	bl	.Lcallee
	expect_return sp, 16, -4
	ldr	r3, [sp, #4]
	add	sp, #8
	expect	sp, 8, -4
	pop	{r4, lr}
	expect	sp, 0
	bx	r3

	/* A virtual tail call, with no frame at all */
	thumb_function
	ldr	r3, [r0]
	ldr	r3, [r3, #8]
	bx	r3

	/* A conditional epilogue: in the middle of it, the rule depends on the flags. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	sub	sp, #8
	expect	sp, 16, -4
	cmp	r0, #0
	itt	eq
	addeq	sp, #8
	expect	sp, 8, -4, skip=2
	popeq	{r4, pc}
	expect	sp, 16, -4
	add	sp, #8
	expect	sp, 8, -4
	pop	{r4, pc}

	/* The same in ARM code, with a conditional tail call */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	cmp	r0, #0
	popne	{r4, lr}
	expect	sp, 0, skip=8
	mov	r0, r1
	expect	sp, 0, skip=4
	bne	.Larm
	expect	sp, 8, -4
	pop	{r4, pc}

	/* OpenSSL's SHA-1 restores sp in its last iteration, long before it leaves the loop. */
	set_isa	thumb, 1
	expect	lr, 8, -4
1:	cmp	r1, r2
	it	eq
	moveq	sp, lr
	it	ne
	ldrne	r9, [sp]
	stm	r0, {r3-r6}
	stm	r0, {r3-r6}
	stm	r0, {r3-r6}
	it	ne
	addne	r12, sp, #48
	bne	1b
	expect	sp, 8, -4
	pop	{r4, pc}

	/* OpenSSL's elliptic curve code has helpers that preserve no register. */
	set_isa	thumb, 1
	expect	sp, 0, r7=UNDEFINED, r11=UNDEFINED
	ldm	r1, {r4-r11}
	adds	r7, r7, r7
	expect_nothing
	adcs	r11, r11, r11
	mov	pc, lr

	/*
	 * A switch that reaches a return only through its jump table. The default is
	 * unreachable.
	 */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	cmp	r0, #1
	bhi	3f
	tbb	[pc, r0]
	expect_nothing
1:	.byte	(2f - 1b) / 2, (2f - 1b) / 2
	expect	sp, 8, -4
2:	pop	{r4, pc}
	expect	sp, 0
3:	push	{r3, r4, r5, lr}
	expect	sp, 16, -4
	pop	{r3, r4, r5, pc}

	/* clang points the entries of unreachable cases at the end of the function. */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	adr	r1, 1f
	ldr	r2, [r1, r0, lsl #2]
	add	pc, r1, r2
	expect_nothing
1:	.long	2f - 1b, 3f - 1b, 3f - 1b
	expect	sp, 8, -4
2:	pop	{r4, pc}
	expect	sp, 0
3:	bx	lr

	/* Without PIE, clang's table holds absolute addresses, small enough to be valid offsets. */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	b	2f
1:	pop	{r4, pc}
2:	adr	r1, 3f
	ldr	pc, [r1, r0, lsl #2]
	expect_nothing
3:	.long	EXAMPLES_BASE + 1b - .Lstart, EXAMPLES_BASE + 1b - .Lstart
	expect	sp, 0
	bx	lr

	/* GCC's jump table of words, with lr as its base register */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	adr	lr, 1f
	ldr	r0, [lr, r0, lsl #2]
	add	lr, r0
	bx	lr
	expect_nothing
	.balign	4
1:	.long	2f - 1b + 1, 2f - 1b + 1
	expect	sp, 8, -4
2:	pop	{r4, pc}

	/* A tail call through a pointer that has just had its Thumb bit set */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	orr	r3, r0, #1
	pop	{r4, lr}
	expect	sp, 0
	bx	r3
	expect	sp, 8, -4
	pop	{r4, pc}

	/* clang -O0 spills the target of a computed goto. */
	thumb_function
	push	{r7, lr}
	expect	sp, 8, -4, -8
	cbz	r1, 1f
	pop	{r7, pc}
1:	ldr	r0, [sp]
	mov	pc, r0

	/* Computed gotos, which are not tail calls */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	ldr	r3, [r1, r0, lsl #2]
	orr	r3, r3, #1
	bx	r3
	pop	{r4, pc}

	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	ldr	r3, [r4], #4
	bx	r3
	pop	{r4, pc}

	/* The jump target is spilled to the stack, from r3 or from lr. */
	.irp	reg, r3, lr
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	sub	sp, #8
	expect	sp, 16, -4
	ldr	\reg, [r0]
	mov	r4, #0
	str	\reg, [sp, #4]
	ldr	pc, [sp, #4]
	add	sp, #8
	expect	sp, 8, -4
	pop	{r4, pc}
	.endr

	/* ldr pc, [sp, #n] is a return if the function has stored its return address there. */
	arm_function
	str	lr, [sp, #440]
	expect	sp, 0, 440
	eor	lr, r0, r1
	ldr	pc, [sp, #440]

	/* GCC 16 puts the jump table elsewhere, and the code after the jump need not be a case. */
	.irp	load, ldrb, ldrsh
	arm_function
	push	{lr}
	expect	sp, 4, -4
	cmp	r3, #10
	bhi	1f
	\load	r3, [r2, r3]
	add	pc, pc, r3, lsl #2
	expect_nothing
	nop
	expect	sp, 0
	bx	lr
	expect	sp, 4, -4
1:	pop	{pc}
	.endr

	/* The same switch in a leaf function, which has no prologue to fall back on */
	arm_function
	cmp	r3, #10
	bhi	1f
	add	r3, r3, r3
	ldrh	r3, [r2, r3]
	add	pc, pc, r3, lsl #2
	expect_nothing
	nop
	udf	#0
1:	bx	lr

	/* memcpy() jumps into an unrolled loop. */
	arm_function
	add	pc, pc, r3, lsl #3
	nop
	ldr	r3, [r1], #4
	bx	lr

	/* __udivsi3() jumps into an unrolled loop too. */
	thumb_function
	adr.w	r2, 1f
	add	r3, r2, r3, lsl #4
	mov	pc, r3
	expect_nothing
	.balign	4
	expect	sp, 0
1:	cmp	r0, r1
	bx	lr

	/* A PLT entry with its Thumb stub, the first PLT entry, and a veneer */
	thumb_function
	bx	pc
	expect_nothing
	nop
	arm_function
	add	r12, pc, #0
	ldr	pc, [r12, #8]!

	arm_function
	push	{lr}
	expect	sp, 4, -4
	ldr	lr, 1f
	add	lr, pc, lr
	ldr	pc, [lr, #8]!
	expect_nothing
1:	.long	0

	arm_function
	ldr	r12, 1f
	add	pc, r12, pc
	expect_nothing
1:	.long	0x100

	/* A call without blx, as used for the kuser helpers */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	mov	lr, pc
	sub	pc, r3, #31
	expect_return sp, 8, -4
	pop	{r4, pc}

	/* Signal trampolines. A sample during the system call has its pc just past the svc. */
	set_isa	thumb, 1
	expect_return_kind SIGNAL, 32
	expect_kind SIGNAL, 32
	mov.w	r7, #119
	svc	#0
	nop
	set_isa	arm, 0
	expect_return_kind SIGNAL, 160
	expect_kind SIGNAL, 160
	mov	r7, #173
	svc	#0
	nop
