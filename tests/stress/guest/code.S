/* SPDX-License-Identifier: GPL-2.0 */
/* Code to be copied and analysed. Only run_syscall_burst(), calls_r1 and long_loop run. */
#include <asm/unistd.h>

	.syntax	unified
	.section .note.GNU-stack, ""
	.text

	.macro	label name
	.globl	\name
\name:
	.endm

	/* Start a snippet of SNIPPET_SIZE bytes. */
	.macro	snippet name
	.balign	8
	.ifnb	\name
	label	\name
	.endif
	.endm

	.arm
	snippet	returns_to_first_word
	mov	r0, r1
	pop	{pc}

	snippet	returns_to_second_word
	mov	r0, r1
	pop	{r4, pc}

	snippet	sigreturn_trampoline
	mov	r7, #119
	svc	#0

	snippet	arm_call
	blx	r3
	pop	{r4, pc}

	/* At most FRAME_CODE_SIZE bytes each. These two pop one and two pages. */
	label	large_frame
	blx	r3
	add	sp, #4080
	pop	{r4, r7, r11, pc}

	label	two_page_frame
	blx	r3
	add	sp, #4096
	add	sp, #4080
	pop	{r4, r7, r11, pc}

	/* These three pop 4 words. The rule of indirect_frame cannot be packed. */
	label	apcs_frame
	blx	r3
	ldmdb	r11, {r11, sp, pc}

	label	small_frame
	blx	r3
	pop	{r4, r5, r7, lr}
	eor	r11, r11
	bx	lr

	label	indirect_frame
	blx	r3
	ldr	sp, [sp]
	pop	{r7, r11, pc}

	label	calls_r1
	push	{r4, lr}
	blx	r1
	pop	{r4, pc}

	blx	r3
	label	after_first_call
	pop	{r4, pc}
	blx	r3
	label	after_second_call
	pop	{r4, pc}

	blx	r3
	label	restores_r11
	pop	{r11, pc}
	blx	r3
	label	pops_frame_at_r11
	mov	sp, r11
	pop	{r11, pc}

	/* void long_loop(int iterations): a loop that is far from its function's return */
	label	long_loop
	subs	r0, #1
	bne	long_loop
	.rept	330
	adds	r0, #1
	.endr
	bx	lr
	label	long_loop_end

	.thumb
	snippet	thumb_call
	mov	r3, r4
	blx	r3
	pop	{r4, pc}

/*
 * An epilogue that follows 4 bytes ending in a call, first in ARM and then in Thumb state.
 * The pair takes EPILOGUE_PAIR_SIZE bytes.
 */
	.macro	epilogue_pair first, second=nop
	snippet
	.arm
	blx	r3
	\first
	\second
	bx	lr
	snippet
	.thumb
	mov	r3, r4
	blx	r3
	\first
	\second
	bx	lr
	.balign	16
	.endm

	.balign	16
	label	epilogues
	epilogue_pair	"pop {r7, r11, pc}"
	epilogue_pair	"mov sp, r7", "pop {r7, pc}"
	epilogue_pair	"mov sp, r11", "pop {r11, pc}"
	epilogue_pair	"add sp, #4096", "pop {r7, pc}"
	epilogue_pair	"ldr sp, [r7]", "pop {r7, pc}"
	epilogue_pair	"ldr sp, [sp]", "pop {r11, pc}"
	epilogue_pair	"mov r7, #119", "svc #0"
	epilogue_pair	"nop"
	.arm
	blx	r3
	ldmdb	r11, {r11, sp, pc}
	.balign	16
	label	epilogues_end

/*
 * void run_syscall_burst(const struct syscall_regs *calls, int count)
 *
 * Make a system call with each set of registers, which is much faster than inject_registers().
 * The analysis searches forwards first, so it treats the stub's dead code as the epilogue.
 */
	.type	run_syscall_burst, %function
	label	run_syscall_burst
	push	{r4-r11, lr}
	mov	r4, r0
	mov	r5, r1
	mov	r6, sp
	mov	r7, #__NR_getppid
.Lnext_syscall:
	subs	r5, #1
	movmi	sp, r6
	popmi	{r4-r11, pc}
	ldm	r4!, {r2, r3, r11, ip, lr}
	mov	sp, r2
	bx	r3

	.macro	syscall_stub first, second=nop
	svc	#0
	cmp	r0, r0
	beq	.Lnext_syscall
	\first
	\second
	bx	lr
	.endm

	label	syscall_stubs
	syscall_stub	"nop"
	syscall_stub	"pop {r7, r11, pc}"
	syscall_stub	"mov sp, r11", "pop {r7, r11, pc}"
	syscall_stub	"mov sp, ip", "pop {r7, pc}"
	syscall_stub	"ldr sp, [sp]", "pop {r11, pc}"
	syscall_stub	"ldmdb r11, {r11, sp, pc}"
	label	syscall_stubs_end

/* When repeated to fill a mapping, each filler maximizes the cost of one part of the analysis. */
	.macro	filler first, second
	snippet
	\first
	\second
	.endm

	.macro	fillers
	filler	"bne . + 8", "bne . - 60"
	filler	"bne . + 1024", "bne . - 1024"
	filler	"b . + 264", "b . + 264"
	filler	"bl . - 1024", "bl . + 1024"
	filler	"push {r0-r12, lr}", "pop {r0-r12, lr}"
	filler	"push {r4-r11, lr}", "b ."
	filler	"push {r4-r11, lr}", "bl . + 64"
	filler	"ldm r0, {r0-r12}", "stm sp, {r0-r12}"
	filler	"ldr r0, [pc, #1020]", "ldr r1, [pc, #-1020]"
	filler	"sub sp, #4096", "str lr, [sp, #-4]!"
	filler	"movt r0, #1", "add r0, r0, r1"
	filler	"vldr d0, [sp, #8]", "dmb ish"
	filler	"ldrd r0, r1, [sp, #8]", "ldr r7, [r0, #-4]!"
	filler	"add r7, sp, #8", "bl . + 64"
	.endm

	.arm
	snippet	arm_fillers
	fillers
	filler	"popne {r4-r11, pc}", "bxeq r3"
	filler	"addls pc, pc, r0, lsl #2", "b . + 512"
	filler	"ldrne pc, [sp, #8]", "ldr pc, [sp, #12]"

	.thumb
	snippet	thumb_fillers
	fillers
	filler	"tbb [pc, r0]", "tbh [pc, r0, lsl #1]"
	snippet
	.rept	4
	push	{r0-r7, lr}
	.endr
	.rept	4
	cbz	r0, . + 6
	.endr
	.rept	4
	adds	r0, #1
	.endr
	ittt	ne
	addne	sp, #4
	addne	sp, #4
	popne	{r0-r7}
	filler	"subw r0, r0, #1", "add.w r1, r1, #0x11001100"
	filler	"beq.w . + 4", "bhi.w . + 4"
	filler	"bl . + 64", "vldr d0, [r0]"
	snippet	fillers_end
