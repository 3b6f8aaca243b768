/* SPDX-License-Identifier: GPL-2.0 */
/* Included by the other assembly files. */

	.section .note.GNU-stack, "", %progbits
	.syntax unified
	.text

	.macro	function name, instruction_set
	.balign	4
	\instruction_set
	.global	\name
	.type	\name, %function
\name:
	.endm

	.macro	arm_function name
	function \name, .arm
	.endm

	.macro	thumb_function name
	function \name, .thumb
	.endm

	.macro	end_function name
	.size	\name, . - \name
	.endm
