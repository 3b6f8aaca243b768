// SPDX-License-Identifier: GPL-2.0
/* Alternates between two loops that do the same work, one of them 100 calls below main(). */
#include "workload.h"

#define NR_ITERATIONS 1234567

KEEP_FRAME void shallow_loop(void)
{
	for (int i = 0; i < NR_ITERATIONS; i++)
		ESCAPE(i);
}

KEEP_FRAME void deep_loop(void)
{
	for (int i = 0; i < NR_ITERATIONS; i++)
		ESCAPE(i);
}

KEEP_FRAME void recurse(int depth)
{
	char locals[48];

	ESCAPE(locals);
	if (depth > 1)
		recurse(depth - 1);
	else
		deep_loop();
	ESCAPE(locals);
}

int main(void)
{
	for (int i = 0; i < 30; i++) {
		shallow_loop();
		recurse(100);
	}
	return 0;
}
