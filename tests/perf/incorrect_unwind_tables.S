/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that only a table can unwind, and functions with incorrect tables. */
	.syntax	unified
	.thumb
	.cfi_sections .debug_frame

	.macro	begin name
	.type	\name, %function
\name:
	.endm

	.macro	end name
	.size	\name, . - \name
	.endm

	/* Adjusts sp by 16, loaded from memory so that code analysis cannot determine it. */
	.macro	move_sp operation
	ldr	r4, =sixteen
	ldr	r4, [r4]
	\operation	sp, sp, r4
	.endm

	/* Stores the return address of a completed call in the two words at sp. */
	.macro	store_stale_address
	bl	empty_function
	str	lr, [sp]
	str	lr, [sp, #4]
	.endm

	.data
sixteen:
	.word	16

	.text
	.global	main
begin	main
	push	{r4, lr}
	bl	only_debug_frame
	bl	no_pad
	bl	no_pad_and_stale
	bl	no_index_entry
	bl	incomplete_cfi
	movs	r0, #0
	pop	{r4, pc}
end	main

begin	empty_function
	bx	lr
end	empty_function

begin	only_debug_frame
	.fnstart
	.cantunwind
	.cfi_startproc
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	move_sp	sub
	.cfi_def_cfa_offset 24
	bl	only_exidx
	move_sp	add
	.cfi_def_cfa_offset 8
	pop	{r4, pc}
	.cfi_endproc
	.fnend
end	only_debug_frame

begin	only_exidx
	.fnstart
	push	{r4, lr}
	.save	{r4, lr}
	move_sp	sub
	.pad	#16
	bl	spin
	move_sp	add
	pop	{r4, pc}
	.fnend
end	only_exidx

begin	no_pad
	.fnstart
	push	{r4, lr}
	.save	{r4, lr}
	sub	sp, #8
	movs	r0, #0
	str	r0, [sp, #4]
	bl	spin
	add	sp, #8
	pop	{r4, pc}
	.fnend
end	no_pad

begin	no_pad_and_stale
	.fnstart
	push	{r4, lr}
	.save	{r4, lr}
	sub	sp, #8
	store_stale_address
	bl	spin
	add	sp, #8
	pop	{r4, pc}
	.fnend
end	no_pad_and_stale

/* The next two functions have no index entry, so the previous entry covers them. */
begin	no_index_entry
	push	{r4-r6, lr}
	mov	r4, sp
	str	r4, [sp, #-8]!
	str	r4, [sp, #4]
	bl	spin
	add	sp, #8
	pop	{r4-r6, pc}
end	no_index_entry

/* The index entry and .debug_frame agree, and both are incorrect. */
begin	incomplete_cfi
	.cfi_startproc
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	sub	sp, #8
	store_stale_address
	bl	spin
	add	sp, #8
	pop	{r4, pc}
	.cfi_endproc
end	incomplete_cfi

	.section .note.GNU-stack, "", %progbits
