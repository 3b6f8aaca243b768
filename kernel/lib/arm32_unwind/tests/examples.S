/* SPDX-License-Identifier: GPL-2.0 */
/* Macros that annotate example code with expected results, and the blob that holds both. */
#include "examples.h"

	.syntax	unified
	.arch	armv7-a
	.arch_extension idiv
	.fpu	neon-vfpv4

	/* These mirror <linux/arm32_unwind.h>. The tests fail if the values differ. */
	.equ	NONE, 0
	.equ	CALL, 1
	.equ	SIGNAL, 2
	.equ	OUTERMOST, 3
	.equ	PROLOGUE, 1
	.equ	FRAME_RECORD, 2
	.equ	CFA, 2
	.equ	UNDEFINED, 3
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	.equ	.Lnumber_r\n, \n
	.equ	IN_R\n, \n * 4 + 1
	.endr
	.equ	.Lnumber_sp, 13
	.equ	.Lnumber_lr, 14
	.equ	.Lnumber_pc, 15
	.equ	IN_LR, 14 * 4 + 1

	/* Append a struct example_note for the current address to the table after the code. */
	.macro	emit_note type, values:vararg
.Lnote\@:
	.subsection 1
	.long	\type, .Lnote\@ - .Lstart + .Lthumb, \values
	.long	.Lguess, .Ltracked_reg, .Lis_generated
	.subsection 0
	.set	.Lguess, 0
	.set	.Lnote_count, .Lnote_count + 1
	.endm

	.macro	emit_rule_note type, kind, base, offset, pc, r7, r11, sp=CFA, indirect=0, skip=0
	emit_note \type, \kind, .Lnumber_\base, \offset, \sp, \pc, \r7, \r11, \indirect, \skip
	.endm

	/*
	 * Expect this rule from here on: the CFA is \base + \offset. \pc, \r7, \r11 and
	 * \sp locate the caller's registers, as an offset from the CFA, IN_<register>, CFA
	 * or UNDEFINED.
	 */
	.macro	expect base, offset, pc=IN_LR, r7=IN_R7, r11=IN_R11, sp=CFA, indirect=0, skip=0
	emit_rule_note NOTE_RULE, CALL, \base, \offset, \pc, \r7, \r11, \sp, \indirect, \skip
	.endm

	/* The next expected rule is a guess of this type. */
	.macro	guess type
	.set	.Lguess, \type
	.endm

	/* In the following notes, both \pc and \r7 locate the caller's \reg, unless that is r7. */
	.macro	track reg
	.set	.Ltracked_reg, .Lnumber_\reg
	.endm

	/* Also accept this rule, which is equivalent to the preceding one. */
	.macro	accept_rule base, offset, pc=IN_LR, r7=IN_R7, r11=IN_R11
	emit_rule_note NOTE_OR, CALL, \base, \offset, \pc, \r7, \r11
	.endm

	.macro	expect_kind kind, offset=0
	emit_rule_note NOTE_RULE, \kind, sp, \offset, 0, 0, 0
	.endm

	/* Like "expect", for the return address of the preceding call. */
	.macro	expect_return base, offset, pc, r7=IN_R7, r11=IN_R11, sp=CFA
	emit_rule_note NOTE_RETURN, CALL, \base, \offset, \pc, \r7, \r11, \sp
	.endm

	.macro	expect_return_kind kind, offset=0
	emit_rule_note NOTE_RETURN, \kind, sp, \offset, 0, 0, 0
	.endm

	/* Do not check the following instructions. */
	.macro	expect_nothing
	emit_rule_note NOTE_SKIP, NONE, sp, 0, 0, 0, 0
	.endm

	/* Assemble \insn, and expect it to write exactly the registers in \regs. */
	.macro	expect_writes regs, insn:vararg
	.set	.Lmask, 0
	.irp	reg, \regs
	.ifnb	\reg
	.set	.Lmask, .Lmask | 1 << .Lnumber_\reg
	.endif
	.endr
	emit_note NOTE_WRITES, 0, 0, .Lmask, 0, 0, 0, 0, 0, 0
	\insn
	.endm

	.macro	set_isa name, thumb
	expect_nothing
	.balign	4
	.\name
	.set	.Lthumb, \thumb
	.endm

	.macro	thumb_function
	set_isa	thumb, 1
	expect	sp, 0
	.endm

	.macro	arm_function
	set_isa	arm, 0
	expect	sp, 0
	.endm

	.section .rodata.arm32_examples, "a"
	.balign	4
	.set	.Lnote_count, 0
	.set	.Lthumb, 0
	.set	.Lis_generated, 0
	guess	0
	track	r7
	.globl	arm32_examples
arm32_examples:
.Lstart:
	.long	.Lcode_end - .Lstart, .Lnr_notes

	/* Call targets for the examples */
	.arm
.Larm:
	bx	lr
	.thumb
.Lcallee:
	bx	lr

#include "examples_frames.S"
#include "examples_flow.S"
#include "examples_noreturn.S"
#include "examples_ambiguous.S"
#include "examples_runtimes.S"
#include "examples_calls.S"
#include "examples_writes.S"

	expect_nothing
	.balign	4
.Lcode_end:
	.equ	.Lnr_notes, .Lnote_count
