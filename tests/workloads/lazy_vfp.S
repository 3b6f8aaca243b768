/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Two processes yield to each other. After each context switch the vpush traps, so that the
 * kernel can enable the VFP. An unwinder that assumes that the vpush has executed skips the
 * caller, call_vfp_user(). Define FUNCTION as arm_function or thumb_function.
 */
#include "macros.S"

FUNCTION use_vfp
	push	{r4, lr}
	vpush	{d8}
	vpop	{d8}
	pop	{r4, pc}
end_function use_vfp

FUNCTION call_vfp_user
	push	{r4, lr}
	bl	use_vfp
	pop	{r4, pc}
end_function call_vfp_user

FUNCTION main
	push	{r4, lr}
	bl	fork
	mov	r4, #0x10000
1:	bl	sched_yield
	bl	call_vfp_user
	subs	r4, #1
	bne	1b
	movs	r0, #0
	pop	{r4, pc}
end_function main
