/* SPDX-License-Identifier: GPL-2.0 */
/* Code outside the AAPCS: other languages, assembly and generated code */

	/* The return address is in a callee-saved register, and r5 is a global of the runtime. */
	thumb_function
	push	{r0, r1, r2, lr}
	expect_nothing
	pop	{r0, r1, r2, pc}
	expect	sp, 0
	mov	r4, lr
	expect	sp, 0, IN_R4
	accept_rule sp, 0
	blx	r0
	expect_return sp, 0, IN_R4
	expect	sp, 0, IN_R4
	ldr	r1, [r5]
	bx	r4

	/* Not to be mistaken for the target of a computed goto in that function */
	set_isa	thumb, 1
	mov	r7, lr
	expect	sp, 0, IN_R7
	accept_rule sp, 0
	blx	r0
	expect_nothing
	bx	r7

	/* It can also be in ip, if the callees are known to preserve that. */
	arm_function
	vpush	{d8}
	expect	sp, 8
	mov	r12, lr
	expect	sp, 8, IN_R12
	accept_rule sp, 8
	bl	.Larm
	expect_return sp, 8, IN_R12
	expect	sp, 8, IN_R12
	vadd.i16 q4, q12, q13
	bl	.Larm
	expect_return sp, 8, IN_R12
	vpop	{d8}
	expect	sp, 0, IN_R12
	mov	lr, r12
	expect	sp, 0
	b	.Larm

	/* A jump through a register that is no copy of lr is not a return. */
	set_isa	arm, 0
	mov	r4, lr
	mov	r4, r0
	bl	.Larm
	expect_return_kind NONE
	bx	r4
	udf	#0

	/* ip holds the padding that aligns sp. */
	.set	.Lnumber_sp_plus_ip, .Lnumber_sp + 16 * 12
	arm_function
	push	{lr}
	expect_nothing
	and	r12, sp, #15
	add	r12, r12, #32
	sub	sp, sp, r12
	sub	sp, sp, #32
	expect	sp_plus_ip, 36, -4
	vadd.i16 q4, q12, q13
	vld1.64	{d8-d11}, [sp:128]!
	expect	sp_plus_ip, 4, -4
	vld1.64	{d12-d15}, [sp:128], r12
	expect	sp, 4, -4
	pop	{pc}

	/* Before the register is loaded, the size is a constant. */
	arm_function
	push	{lr}
	expect	sp, 4, -4
	sub	sp, sp, #8
	expect	sp, 12, -4
	mov	r12, #8
	expect	sp_plus_ip, 4, -4
	accept_rule sp, 12, -4
	b	1f
1:	add	sp, sp, r12
	expect	sp, 4, -4
	pop	{pc}

	/* A part of such a frame is released earlier. */
	set_isa	arm, 0
	expect	sp_plus_ip, 12, -4
	add	sp, sp, #8
	expect	sp_plus_ip, 4, -4
	b	1f
1:	add	sp, sp, r12
	expect	sp, 4, -4
	pop	{pc}

	/* After such a frame, a tail call pushes its own. */
	arm_function
	sub	sp, sp, r12
	expect	sp_plus_ip, 0
	add	sp, sp, r12
	expect_nothing
	b	1f
1:	push	{r4, lr}
	pop	{r4, pc}

	/* The frame base is r9. */
	set_isa	thumb, 1
	push	{r9, lr}
	mov	r9, sp
	expect	r9, 8, -4
	sub	r12, sp, r0
	mov	sp, r12
	bl	.Lcallee
	expect_return r9, 8, -4
	mov	sp, r9
	expect	sp, 8, -4
	pop	{r9, pc}

	/* Where the callee keeps its caller's r4 */
	set_isa	thumb, 1
	track	r4
	expect	sp, 0, IN_R4, IN_R4
	strd	r4, r5, [sp, #-16]!
	expect	sp, 16, -16, -16
	str	lr, [sp, #12]
	movs	r4, #0
	bl	.Lcallee
	expect_return sp, 16, -16, -16
	ldrd	r4, r5, [sp]
	expect	sp, 16, IN_R4, IN_R4
	add	sp, #12
	expect_nothing
	pop	{pc}
	track	r7

	/* Raising an exception resembles a return from such a frame, so the other path decides. */
	thumb_function
	sub	sp, #8
	expect	sp, 8
	str	lr, [sp, #4]
	expect	sp, 8, -4
	cbz	r0, 1f
	/* Entering and leaving a try block: lr holds the address of the handler. */
	add	lr, r1, r2
	push	{r8, lr}
	expect	sp, 16, -4
	bl	.Lcallee
	expect_return sp, 16, -4
	pop	{r8, lr}
	expect	sp, 8, -4
	add	sp, #8
	expect	sp, 0, -4
	ldr	lr, [sp, #-4]
	expect	sp, 0
	bx	r4
	expect_nothing
1:	mov	sp, r8
	pop	{r8, pc}

	/* A prologue without a push, in a function that never returns */
	thumb_function
	sub	sp, #16
	expect	sp, 16
	str	lr, [sp, #12]
	expect	sp, 16, -4
1:	bl	.Lcallee
	expect_return sp, 16, -4
	b	1b

	/*
	 * A stack check precedes the prologue, r11 is a scratch register, sp is aligned to 4 bytes,
	 * and zero is a nop.
	 */
	set_isa	arm, 0
	expect	sp, 0, r11=UNDEFINED
1:	ldr	r1, [r10, #8]
	cmp	sp, r1
	bls	2f
	str	lr, [sp, #-12]!
	expect	sp, 12, -12, r11=UNDEFINED
	bl	.Larm
	expect_return sp, 12, -12, r11=UNDEFINED
	.long	0
	ldr	r11, 3f
	expect	sp, 12, -12
	ldr	pc, [sp], #12
	expect_kind NONE
2:	mov	r3, lr
	bl	.Larm
	expect_nothing
	b	1b
3:	.long	0x12345678

	set_isa	arm, 0
	expect	sp, 0, r11=UNDEFINED
	ldr	r11, 1f
	expect_nothing
	add	pc, lr, #0
1:	.long	0x12345678

	/* An endless loop in such code */
	set_isa	arm, 0
	str	lr, [sp, #-12]!
	expect	sp, 12, -12
1:	bl	.Larm
	expect_return sp, 12, -12
	b	1b

	/* A frame size that is no immediate */
	set_isa	arm, 0
	ldr	r11, 1f
	expect	sp, 0, r11=UNDEFINED
	str	lr, [sp, r11]!
	expect	sp, 6004, -6004, r11=UNDEFINED
	bl	.Larm
	expect_return sp, 6004, -6004, r11=UNDEFINED
	movw	r11, #6004
	expect	sp, 6004, -6004
	ldr	pc, [sp], r11
	expect_nothing
1:	.long	-6004

	/* A call on another stack is that stack's outermost frame. */
	.macro	call_on_stack first, second
	set_isa	arm, 0
	push	{lr}
	\first
	\second
	sub	sp, sp, #8
	expect_kind NONE
	blx	r1
	expect_return_kind OUTERMOST
	expect_nothing
	ldr	sp, [r10, #28]
	pop	{pc}
	.endm

	call_on_stack "ldr sp, [r2, #28]", "bic sp, sp, #7"
	call_on_stack "ldr r3, [r2, #28]", "mov sp, r3"

	/* The jump of an exception unwinder to a landing pad */
	set_isa	thumb, 1
	ldm	r0, {r0-r11}
	expect_kind NONE
	mov	sp, r12
	pop	{pc}

	/* A computed goto whose target was spilled, in Thumb code and through lr */
	.macro	spilled_goto first, second
	thumb_function
	push	{r4, lr}
	expect	sp, 8, -4
	sub	sp, #8
	expect	sp, 16, -4
	\first
	expect_nothing
	\second
	add	sp, #8
	pop	{r4, pc}
	.endm

	spilled_goto "ldr pc, [sp, #4]", nop
	spilled_goto "ldr lr, [sp, #4]", "bx lr"

	/* An ARM function that never returns, after an odd number of PLT entries */
	set_isa	arm, 0
	.rept	3
	add	r12, pc, #0, 12
	add	r12, r12, #0x1000
	ldr	pc, [r12, #8]!
	.endr
	expect	sp, 0
	push	{r4, lr}
	expect	sp, 8, -4
1:	bl	.Larm
	expect_return sp, 8, -4
	b	1b

	/* A threaded interpreter whose handlers use lr for data, and do not lead to its return */
	arm_function
	push	{r4-r11, lr}
	expect	sp, 36, -4, -24, -8
	ldr	lr, [r6], #4
	expect_nothing
	bx	r12
	expect	sp, 36, -4, -24, -8
1:	ldr	lr, [r6], #4
	lsr	r11, lr, #16
	bx	r12
	b	1b
	pop	{r4-r11, pc}

	/* A function that pops a variable number of arguments */
	set_isa	arm, 0
	expect	sp, 0, sp=UNDEFINED
	push	{r11, lr}
	expect	sp, 8, -4, r11=-8, sp=UNDEFINED
	mov	r11, sp
	expect	r11, 8, -4, r11=-8, sp=UNDEFINED
	bl	.Larm
	expect_return r11, 8, -4, r11=-8, sp=UNDEFINED
	mov	sp, r11
	expect	sp, 8, -4, r11=-8, sp=UNDEFINED
	pop	{r11, lr}
	expect	sp, 0, sp=UNDEFINED
	add	sp, sp, r3, lsl #2
	expect	sp, 0
	bx	lr

	/* Its caller's sp does not show where its frame record is. */
	set_isa	arm, 0
	expect	r11, 8, -4, r11=-8, sp=UNDEFINED
	ldm	r11, {r11, lr}
	expect	sp, 28
	add	sp, sp, #28
	expect_nothing
	bx	r2

	/* The remaining examples are generated code. */
	.set	.Lis_generated, 1

	.macro	expect_frame_record
	guess	FRAME_RECORD
	expect	r11, 8, -4, UNDEFINED, -8, -12
	.endm

	/* A method's entry into a bytecode interpreter, a handler, and the return from a call */
	set_isa	arm, 0
	expect	sp, 0, r7=UNDEFINED, sp=UNDEFINED
	push	{r11, lr}
	expect	sp, 8, -4, UNDEFINED, -8, UNDEFINED
	mov	r11, sp
	expect_frame_record
	ldr	pc, [r6, r3, lsl #2]
	str	sp, [r11, #-8]
	ldr	lr, [r2, r3, lsl #2]
	ldr	pc, [r9, #40]
	expect_nothing
	.long	0xffffffff
	guess	FRAME_RECORD
	emit_rule_note NOTE_CONTINUATION, CALL, r11, 8, -4, UNDEFINED, -8, -12
	ldr	sp, [r11, #-8]
	ldr	pc, [r6, r3, lsl #2]

	/* A stub that dispatches a virtual call */
	arm_function
	ldr	r9, [r0, #4]
	ldr	pc, [r9, #40]

	/* A method that leaves through a shared stub, after two conditional blocks */
	set_isa	arm, 0
	ldr	r0, [r11, #-4]
	bne	1f
	bkpt	#0
1:	beq	2f
	b	3f
2:	mov	r0, #1
3:	expect_frame_record
	ldr	r12, [r10, #8]
	bx	r12

	/* A write barrier saves lr, which is not the method's return address. */
	set_isa	arm, 0
	str	r0, [r11, #-4]
	push	{lr}
	expect_frame_record
	blx	r12
	pop	{lr}
	ldr	r12, [r10, #8]
	bx	r12

	/* A stub without a frame does the same. */
	arm_function
	push	{lr}
	expect	sp, 4, -4
	blx	r12
	pop	{lr}
	expect	sp, 0
	ldr	r12, [r10, #8]
	bx	r12

	/* Neither an argument above r11 nor a push through it shows that the frame is its own. */
	set_isa	arm, 0
	ldr	r0, [r11, #8]
	str	r0, [r11, #-4]!
	str	r0, [sp]
	ldr	lr, [r0]
	ldr	lr, [r11, #4]
	expect	sp, 0
	bx	r12

	/* The frame can be released without a pop. */
	set_isa	arm, 0
	str	r0, [r11, #-4]
	ldm	r11, {r11, lr}
	expect	sp, 0
	bx	r12

	/* The saved lr is left over from a call. */
	set_isa	arm, 0
	blx	r12
	push	{lr}
	blx	r12
	pop	{lr}
	expect_kind NONE
	ldr	r12, [r10, #8]
	bx	r12

	/* A stub that reads its caller's frame */
	arm_function
	push	{lr}
	expect	sp, 4, -4
	ldr	r0, [r11, #-4]
	pop	{lr}
	expect	sp, 0
	accept_rule sp, 0, -4
	ldr	r12, [r10, #8]
	bx	r12

	/* A method that has released its frame, and jumps to the runtime */
	set_isa	arm, 0
	str	r0, [r11, #-8]
	pop	{r11, lr}
	expect	sp, 0
	bne	. + 0x100000
	b	. + 0x100000

	/* In a trace, lr is left over from a call. */
	set_isa	arm, 0
	udf	#0
	blne	.Larm
	expect_kind NONE
	add	sp, sp, #8
	b	. + 0x100000

	.set	.Lis_generated, 0
