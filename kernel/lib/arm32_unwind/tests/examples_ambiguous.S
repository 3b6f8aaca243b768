/* SPDX-License-Identifier: GPL-2.0 */
/* Code that resembles a known pattern but must not match it */

	/*
	 * Start code that has no reachable prologue, so that only the epilogue search
	 * gives a rule.
	 */
	.macro	begin_fragment name, thumb
	set_isa	\name, \thumb
	push	{r4, lr}
	pop	{r4, pc}
	bx	lr
	.endm

	/* sp is changed conditionally, and the epilogue does not reveal whether it was. */
	begin_fragment arm, 0
	subeq	sp, sp, #8
	expect_kind NONE
	mov	r0, r1
	expect_nothing
	.rept	4
	mov	r0, r1
	.endr
	addeq	sp, sp, #8
	bx	lr

	/* sp may have been copied from r4, which has since been overwritten. */
	begin_fragment thumb, 1
	it	eq
	moveq	sp, r4
	mov	r4, r0
	expect_kind NONE
	pop	{r4, pc}

	/* The second halfword of this load decodes as "it eq". */
	thumb_function
	push	{r11, lr}
	expect	sp, 8, -4, r11=-8
	sub	sp, #8
	expect	sp, 16, -4, r11=-8
	ldr.w	r11, [r0, #0xf08]
	add	sp, #8
	expect	sp, 8, -4, r11=-8
	pop	{r11, pc}

	/* A branch in an IT block has the encoding of an unconditional one. */
	begin_fragment thumb, 1
	expect	sp, 20, -4
	bl	.Lcallee
	cmp	r0, #0
	it	eq
	expect_nothing
	beq	1f
	pop	{r0-r3, pc}
1:	udf	#0

	/* Frames whose size or address cannot be determined from the code */
	.macro	unknown_frame name, thumb, first, second=nop, third=nop
	begin_fragment \name, \thumb
	expect_kind NONE
	\first
	expect_nothing
	\second
	\third
	pop	{r4, pc}
	.endm

	unknown_frame arm, 0, "movt r3, #2", "add sp, sp, r3"
	unknown_frame thumb, 1, "lsls r3, r3, #3", "add sp, r3"
	unknown_frame arm, 0, "ldr r4, [sp]", "add r4, r4, #0x10000", "mov sp, r4"
	unknown_frame arm, 0, "ldr r4, [sp]", "ldr sp, [r4]", "bx lr"
	unknown_frame arm, 0, "bic sp, sp, #15", "bx lr"
	unknown_frame arm, 0, "pop {lr}", "add lr, lr, #4", "bx lr"
	unknown_frame arm, 0, "pop {lr}", "add sp, sp, #0x10000", "bx lr"
	unknown_frame thumb, 1, "ldr r3, [r7]", "add sp, r3"

	/* A jump through the stack is a tail call, not a return. */
	arm_function
	push	{r0}
	expect_nothing
	pop	{pc}

	/* r7 and sp are stored on the stack and reloaded. */
	begin_fragment thumb, 1
	expect	sp, 0, r7=IN_R4
	mov	r7, r4
	expect_nothing
	push	{r7}
	movs	r7, #0
	pop	{r7}
	bx	lr

	begin_fragment arm, 0
	expect	sp, 0
	mov	r12, sp
	expect_nothing
	str	r12, [sp, #-8]!
	ldr	sp, [sp]
	bx	lr

	/* More stores than the symbolic state has stack slots */
	thumb_function
	push	{r7}
	expect_nothing
	.rept	7
	push	{r7}
	.endr
	add	sp, #32
	bx	lr

	/* More distinct frames on queued paths than there are saved symbolic states */
	begin_fragment thumb, 1
	expect_kind NONE
	nop
	expect_nothing
	.rept	12
	sub	sp, #8
	cbz	r0, 1f
	.endr
	add	sp, #96
	bx	lr
1:	udf	#0

	/* Indirect jumps within a function that has a frame, which resemble tail calls */
	begin_fragment arm, 0
	expect	sp, 0
	push	{r4, lr}
	expect	sp, 8, -4
	add	pc, pc, r3, lsl #3
	nop
	mov	pc, r3
	pop	{r4, pc}

	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	orr	r2, r2, #1
	bx	r2
	pop	{r4, pc}

	/* A tail call to a function that never returns */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	sub	sp, #8
	expect	sp, 16, -4
	add	sp, #8
	expect	sp, 8, -4
	pop	{r4, lr}
	expect_nothing
	push	{r7, lr}
	udf	#0

	/* A landing pad that is connected to its function only by its final branch */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	cbz	r0, 1f
	pop	{r4, pc}
1:	bl	.Lcallee
	expect_nothing
	udf	#0
	guess	PROLOGUE
	expect	sp, 8, -4
	accept_rule sp, 8, -4
	movs	r0, #0
	b	1b

	/* Code that resembles a landing pad follows the end of this leaf function. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	pop	{r4, pc}
	expect	sp, 0
1:	b	1b
	expect_nothing
	mov	r0, r4
	udf	#0

	/* Code after a return gets no rule unless it is a loop. */
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	pop	{r4, pc}
	expect_kind NONE
	movs	r0, #0
	udf	#0

	/* Prologues that misalign sp, contain a breakpoint, or save lr a second time */
	.macro	invalid_prologue first, second
	set_isa	arm, 0
	\first
	\second
	mov	r0, r4
	bl	.Larm
	expect_return_kind NONE
	udf	#0
	.endm

	invalid_prologue "push {r4, r5, lr}", "nop"
	invalid_prologue "push {r4, lr}", "udf #0"
	set_isa	arm, 0
	push	{r4, lr}
	invalid_prologue "bl .Larm", "pushne {r5, lr}"

	/*
	 * Only the range check gives this jump table's size: the next bytes are valid
	 * offsets too.
	 */
	.macro	checked_switch check
	begin_fragment thumb, 1
	expect	sp, 8, -4
	\check
	tbb	[pc, r0]
	expect_nothing
1:	.byte	(2f - 1b) / 2, (2f - 1b) / 2, (3f - 1b) / 2, (3f - 1b) / 2
2:	pop	{r4, pc}
3:	pop	{r4-r6, pc}
	.endm

	checked_switch "cmp r0, #1"
	checked_switch "cmp.w r0, #1"

	/* The system call number of sigreturn, but no svc */
	begin_fragment thumb, 1
	expect	sp, 8, -4, -8
	movw	r7, #119
	movs	r0, #119
	pop	{r7, pc}

	/*
	 * An exception saved a pc that is \saved bytes past \insn. Expect it to be fixed
	 * up to \expected bytes past \insn; \certain is 1 if that result is unambiguous.
	 */
	.macro	expect_trap_fixup name, thumb, saved, certain, expected, insn:vararg
	set_isa	\name, \thumb
	nop
	nop
	emit_note NOTE_TRAP, \certain, 0, \saved, 0, \expected, 0, 0, 0, 0
	\insn
	nop
	nop
	.endm

	expect_trap_fixup thumb, 1, 0, 1, 0, vpush {d8}
	expect_trap_fixup thumb, 1, 2, 1, 0, vpush {d8}
	expect_trap_fixup thumb, 1, 4, 0, 4, vpop {d16-d17}
	expect_trap_fixup thumb, 1, 6, 1, 6, vpop {d16-d17}
	expect_trap_fixup thumb, 1, 2, 0, 2, udf 1
	expect_trap_fixup arm, 0, 4, 0, 4, vpush {d8}
	expect_trap_fixup arm, 0, 4, 0, 4, vpopeq {d8}
	expect_trap_fixup arm, 0, 4, 0, 4, udf 25
	expect_trap_fixup arm, 0, 8, 1, 8, vpush {d8}

	/* Code after exit_group() is unreachable. */
	begin_fragment thumb, 1
	expect_kind OUTERMOST
	movs	r7, #248
	expect_nothing
	svc	#0
	pop	{r4, pc}
