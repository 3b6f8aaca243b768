// SPDX-License-Identifier: GPL-2.0
/*
 * One function for each frame layout. The bodies are minimal, so that the
 * samples fall on every instruction of their prologues and epilogues.
 */
#include <stdarg.h>

#include "workload.h"

#define NR_ITERATIONS 4000

KEEP_FRAME int leaf(int n)
{
	ESCAPE(n);
	return n + 1;
}

KEEP_FRAME int leaf_using_lr(int n)
{
	asm volatile("mov lr, %0" : : "r"(n) : "lr");
	return n;
}

KEEP_FRAME int with_alloca(int n)
{
	ESCAPE(__builtin_alloca(n));
	return leaf(n) + 1;
}

KEEP_FRAME int with_vla(int n)
{
	int array[n];

	ESCAPE(array);
	return leaf(n) + 1;
}

KEEP_FRAME int realigned(int n)
{
	char line[64] __aligned(64);

	ESCAPE(line);
	return leaf(n) + 1;
}

KEEP_FRAME int over_4k(int n)
{
	char buffer[5000];

	ESCAPE(buffer);
	return leaf(n) + 1;
}

KEEP_FRAME int with_vpush(int n)
{
#ifdef __ARM_FP
	asm volatile("" : : : "d8", "d9");
#endif
	return leaf(n) + 1;
}

KEEP_FRAME int variadic(int n, ...)
{
	va_list arguments;

	va_start(arguments, n);
	n += leaf(va_arg(arguments, int));
	va_end(arguments);
	return n;
}

KEEP_FRAME int shrink_wrapped(int n)
{
	if (n & 1)
		return n;
	return leaf(n) + leaf(n + 1);
}

KEEP_FRAME int tail_callee(int n)
{
	return leaf(n) + 1;
}

KEEP_FRAME int tail_caller(int n)
{
	return tail_callee(leaf(n));
}

/* A stack dump ends at the first unpopulated page, and over_4k() would leave one. */
KEEP_FRAME void touch_stack(void)
{
	char pages[8192] = {};

	ESCAPE(pages);
}

int main(void)
{
	int sum = 0;

	touch_stack();
	for (int i = 0; i < NR_ITERATIONS; i++) {
		sum += leaf_using_lr(8);
		sum += with_alloca(24);
		sum += with_vla(6);
		sum += realigned(0);
		sum += over_4k(0);
		sum += with_vpush(0);
		sum += variadic(0, 1);
		sum += shrink_wrapped(0);
		sum += shrink_wrapped(1);
		sum += tail_caller(0);
	}
	ESCAPE(sum);
	return 0;
}
