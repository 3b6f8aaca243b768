/* SPDX-License-Identifier: GPL-2.0 */
/* Code that never returns, and what follows it */

	/* A literal pool after the last call, whose first word decodes as an epilogue */
	thumb_function
	push	{r4, r7, lr}
	expect	sp, 12, -4, -8
	sub	sp, #20
	expect	sp, 32, -4, -8
	ldr	r0, 1f
	bl	.Lcallee
	expect_return sp, 32, -4, -8
	expect_nothing
	.balign	4
1:	pop	{r4, pc}
	.short	0

	/* A pool of doubles after padding, whose first word decodes as typical code after a call */
	thumb_function
	push	{r4, r7, lr}
	expect	sp, 12, -4, -8
	sub	sp, #20
	expect	sp, 32, -4, -8
	vldr	d0, 1f
	bl	.Lcallee
	expect_return sp, 32, -4, -8
	expect_nothing
	nop.w
1:	mov	r4, r0
	pop	{r4, pc}
	.long	0

	/* A store that is meant to fault, then a literal pool whose offsets decode as branches */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	ldr	r0, 2f
	ldr	r1, 3f
	cbnz	r0, 1f
	pop	{r4, pc}
1:	movs	r4, #0
	adds	r0, r1
	strb	r0, [r4]
	expect_nothing
2:	bne	4f
	.short	8
3:	b	4f
	.short	8
	expect	sp, 0
	push	{r4, r5, r6, lr}
	expect	sp, 16, -4
4:	pop	{r4, r5, r6, pc}

	/* Calls that the prefilter skips, except the last, which a literal pool follows */
	.macro	consecutive_calls
	push	{r3, lr}
	expect	sp, 8, -4
	.rept	3
	movw	r0, #1
	bl	.Larm
	guess	PROLOGUE
	expect	sp, 8, -4
	.endr
	it	eq
	bleq	.Larm
	ldr	r0, 1f
	bl	.Larm
	guess	PROLOGUE
	expect_return sp, 8, -4
	expect_nothing
	.balign	4
1:	pop	{r4, r5, r6, pc}
	.long	0
	.endm

	thumb_function
	consecutive_calls
	arm_function
	consecutive_calls

	/* The next function starts immediately after the last call. */
	thumb_function
	push	{r3, lr}
	expect	sp, 8, -4
	bl	.Lcallee
	expect_return sp, 8, -4
	expect	sp, 0
	push	{r4, r5, r6, lr}
	expect	sp, 16, -4
	pop	{r4, r5, r6, pc}

	/* A main loop that is long enough for the rules along the search path to be cached */
	thumb_function
	push	{r4, r7, r11, lr}
	expect	sp, 16, -4, -12, -8
1:	.rept	24
	cbz	r0, 2f
	bl	.Lcallee
	expect_return sp, 16, -4, -12, -8
2:
	.endr
	b	1b

	/* An endless loop with a frame pointer and alloca() */
	thumb_function
	push	{r7, lr}
	expect	sp, 8, -4, -8
	sub	sp, #8
	expect	sp, 16, -4, -8
	add	r7, sp, #0
	expect	r7, 16, -4, -8
1:	sub	sp, sp, r0
	bl	.Lcallee
	expect_return r7, 16, -4, -8
	b	1b

	/* r7 points at a local variable, and has been incremented when the stack check fails. */
	thumb_function
	push	{r7, lr}
	expect	sp, 8, -4, -8
	sub	sp, #8
	expect	sp, 16, -4, -8
	add	r7, sp, #4
	cbnz	r0, 2f
	add	sp, #8
	expect	sp, 8, -4, -8
	pop	{r7, pc}
	expect	sp, 16, -4, -8
1:	bl	.Lcallee
	expect_return sp, 16, -4, -8
	expect_nothing
	udf	#0
2:	adds	r7, #4
	b	1b

	/* Variadic, and r7 is clobbered without being saved, as GCC does in noreturn functions. */
	thumb_function
	push	{r0, r1, r2, r3}
	expect	sp, 16
	push	{r4, lr}
	expect	sp, 24, -20
	movs	r7, #0
	expect	sp, 24, -20, UNDEFINED
	bl	.Lcallee
	expect_return sp, 24, -20, UNDEFINED
	expect_nothing
	udf	#0

	/* Data that decodes as push: in a literal pool, a jump table and a second halfword */
	thumb_function
	push	{r4, r5, r6, lr}
	expect	sp, 16, -4
	ldr	r0, 1f
	cmp	r0, #0
	tbb	[pc, r0]
	expect_nothing
2:	.byte	(3f - 2b) / 2, 0xb5
	expect	sp, 16, -4
3:	b	4f
	expect_nothing
	.balign	4
1:	push	{r4, lr}
	.short	0
	expect	sp, 16, -4
4:	ldr.w	r11, [r0, #0x510]
	expect_nothing
	bl	.Lcallee
	expect_return sp, 16, -4, r11=UNDEFINED
	udf	#0

	/* A landing pad, which no instruction refers to */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	mov	r4, r0
	bl	.Lcallee
	expect_return sp, 8, -4
	pop	{r4, pc}
	guess	PROLOGUE
	expect	sp, 8, -4
	mov	r0, r4
	bl	.Lcallee
	guess	PROLOGUE
	expect_return sp, 8, -4
	expect_nothing
	udf	#0

	/* clang saves no registers in a noreturn function. This one follows another's last call. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	cbz	r0, 1f
	pop	{r4, pc}
1:	bl	.Lcallee
	expect_return sp, 8, -4
	expect_kind NONE
	mov	r4, r2
	bl	.Lcallee
	expect_return_kind NONE
	expect_nothing
	udf	#0

	/* The same after another noreturn function: only a call to it marks its start. */
	thumb_function
	push	{r7, lr}
	expect	sp, 8, -4, -8
	bl	1f
	expect_return sp, 8, -4, -8
	expect_kind NONE
1:	bl	.Lcallee
	expect_return_kind NONE
	expect_nothing
	udf	#0

	/* Two consecutive leaf functions that loop forever */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	pop	{r4, pc}
	expect	sp, 0
1:	b	1b
	push	{r4, r7}
	expect	sp, 8, r7=-4
2:	adds	r7, #1
	b	2b

	/* A long search caches rules for the calls on its path, but not for the early return. */
	thumb_function
	cmp	r0, #0
	beq	2f
	push	{r4, r7, r11, lr}
	expect	sp, 16, -4, -12, -8
	cmp	r1, #0
	beq	3f
	.rept	40
	bl	.Lcallee
	expect_return sp, 16, -4, -12, -8
	mov	r0, r4
	.endr
	bl	.Lcallee
	expect	sp, 0
2:	movs	r0, #1
	bx	lr
	expect_nothing
3:	bl	.Lcallee
	udf	#0

	/*
	 * A literal pool in mid-function. The word that decodes as "andeq sp" is loaded by
	 * later code.
	 */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	ldr	r0, 1f
	b	3f
	expect_nothing
1:	.long	0x1dd54
2:	.long	0x1d5d4
	expect	sp, 8, -4
3:	ldr	r1, 2b
	bl	.Larm
	expect_return sp, 8, -4
	b	3b

	/* Only the conditional returns show that the function continues after a call. */
	arm_function
	push	{r4, lr}
	expect	sp, 8, -4
	popeq	{r4, pc}
	bl	.Larm
	cmp	r0, #0
	popne	{r4, pc}
	bl	.Larm
	expect_return sp, 8, -4
	expect_nothing
	udf	#0

	/*
	 * clang's noreturn function saves no registers, and its literal decodes as subs
	 * r6, #0x87.
	 */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	pop	{r4, pc}
	expect_kind NONE
	ldr	r1, 1f
	add	r1, pc
	bl	.Lcallee
	expect_nothing
	.balign	4
1:	.long	0x13e87

	/* _start */
	set_isa	thumb, 1
	mov	r11, #0
	mov	lr, #0
	expect_kind OUTERMOST
	pop	{r1}
	bl	.Lcallee
	expect_return_kind OUTERMOST
	expect_nothing
	udf	#0

	/* ld.so's entry point: a jump through a callee-saved register is not a tail call. */
	set_isa	arm, 0
	bl	.Larm
	expect_kind NONE
	bx	r6
	expect_nothing
	udf	#0

	/* The child's side of clone() */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	pop	{r4, pc}
	expect_nothing
	ldr	r12, [sp], #8
	blx	r12
	expect_return_kind OUTERMOST
	movs	r7, #1
	svc	#0

	/* A breakpoint may have replaced any instruction. */
	set_isa	arm, 0
	expect_kind NONE
	udf	#25
