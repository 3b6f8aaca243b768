// SPDX-License-Identifier: GPL-2.0
/*
 * One link of a call chain, compiled once for each compiler and set of options.
 * LINK_NAME is the function's name and CALLEE the function that it calls. It has locals
 * and saved registers, so that a frame pointer does not simply point at the return address.
 */
#include "workload.h"

void LINK_NAME(void)
{
	int locals[11];

	asm volatile("" : : "r"(locals) : "r4", "r5", "memory");
	CALLEE();
	ESCAPE(locals);
}
