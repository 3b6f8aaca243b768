/* SPDX-License-Identifier: GPL-2.0 */
/* Functions whose bounds are easy to miss. Each NAME ends at NAME_end. This code never runs. */
	.syntax unified
#ifdef __thumb__
	.thumb
#else
	.arm
#endif
	.text

	.macro begin name
	.type \name, %function
\name:
	.endm

	.globl exported_without_size
	begin exported_without_size
	push	{r4, lr}
	add	r0, r0, #1
	add	r1, r1, #1
	pop	{r4, pc}
exported_without_size_end:

	begin leaf_after_export
	add	r0, r0, #2
	bx	lr
leaf_after_export_end:

	begin ends_in_noreturn_call
	push	{r4, lr}
	add	r0, r0, #3
	bl	exported_with_size_local
ends_in_noreturn_call_end:

	begin leaf_after_noreturn_call
	cmp	r0, #0
	beq	1f
	bx	lr
1:	mov	r0, #4
	bx	lr
leaf_after_noreturn_call_end:

	begin tail_calls_next
	add	r0, r0, #5
	b	shrink_wrapped
tail_calls_next_end:

	begin shrink_wrapped
	cmp	r0, #0
	bne	1f
	bx	lr
1:	push	{r4, lr}
	blx	r0
	pop	{r4, pc}
shrink_wrapped_end:

	begin loads_before_push
	ldr	r0, 1f
	push	{r4, lr}
	blx	r0
	pop	{r4, pc}
	.balign	4
	/* In Thumb, push {r4, lr} */
1:	.word	0x0000b510
loads_before_push_end:

	begin jumps_into_loop
	b	2f
1:	add	r0, r0, #6
2:	cmp	r0, r1
	bne	1b
	bx	lr
jumps_into_loop_end:

	begin unoptimized_leaf
	sub	sp, sp, #8
	b	1f
1:	add	r0, r0, #9
	b	2f
2:	add	sp, sp, #8
	bx	lr
unoptimized_leaf_end:

	begin computed_goto
	push	{r4, lr}
	ldr	r3, [r0]
	bx	r3
	ldr	r3, [r0, #4]
	bx	r3
	pop	{r4, pc}
computed_goto_end:

	.globl exported_with_size
	begin exported_with_size
	begin exported_with_size_local
	bx	lr
	/* The symbol has precedence over what the code suggests. */
	push	{r4, lr}
	pop	{r4, pc}
	.size exported_with_size, . - exported_with_size
exported_with_size_end:

	begin last_in_section
	add	r0, r0, #7
	add	r0, r0, #8
	bx	lr
last_in_section_end:
