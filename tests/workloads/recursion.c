// SPDX-License-Identifier: GPL-2.0
/* A fixed amount of work, DEPTH calls below main(). */
#include "workload.h"

#ifndef NR_ITERATIONS
#define NR_ITERATIONS 500000000
#endif

KEEP_FRAME void recurse(int depth)
{
	int local[4];

	ESCAPE(local);
	if (depth > 1) {
		recurse(depth - 1);
	} else {
		for (int i = 0; i < NR_ITERATIONS; i++)
			ESCAPE(local);
	}
	ESCAPE(local);
}

int main(void)
{
	recurse(DEPTH);
	return 0;
}
