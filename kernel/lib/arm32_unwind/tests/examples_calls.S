/* SPDX-License-Identifier: GPL-2.0 */
/* Functions, and calls to them, for evidence_kunit.c */

	.macro	label number
	emit_note NOTE_LABEL, \number, 0, 0, 0, 0, 0, 0, 0, 0
	.endm

	set_isa	arm, 0
.Lguessed:
	cmp	r0, #0
	bne	1f
	bx	lr
1:	push	{r4, lr}
	bl	.Larm
	bl	.Larm
	label	LABEL_GUESSED
	udf	#0
.Lwrapper:
	mov	r0, #1
	b	.Lguessed
.Lstub:
	ldr	pc, [r12, #8]!
.Linterpreter:
	push	{r4-r11, lr}
	b	1f
	udf	#0
1:	sub	sp, sp, #4
	movne	r0, #0
	bne	.Larm
	bx	r12

	bl	.Lguessed
	label	LABEL_CALLS_GUESSED
	bl	.Lwrapper
	label	LABEL_CALLS_WRAPPER
	bl	.Lstub
	label	LABEL_CALLS_STUB
	blx	r3
	label	LABEL_CALLS_POINTER
	bl	.Larm
	label	LABEL_CALLS_LEAF
	bl	.Linterpreter
	label	LABEL_CALLS_INTERPRETER
	bl	. + 0x100000
	label	LABEL_CALLS_UNMAPPED

	mov	r0, r0
	label	LABEL_SYNTHETIC_RETURN
	bl	.Larm
	udf	#0

	label	LABEL_SWITCHES_STACK
	ldr	sp, [r0]
	mov	r0, r1
	udf	#0
