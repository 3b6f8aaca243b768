// SPDX-License-Identifier: GPL-2.0
/* In a Thumb-1 build, the arithmetic and (at -Os) the switch call libgcc's assembly helpers. */
#include "workload.h"

KEEP_FRAME double compute_step(double x, int step)
{
	switch (step % 5) {
	case 0:
		return x * 1.0001;
	case 1:
		return x / 1.0003;
	case 2:
		return x + 0.25;
	case 3:
		return x < 9 ? x : 1;
	default:
		return x;
	}
}

int main(void)
{
	double x = 1;

	for (int step = 0; step < 20000; step++)
		x = compute_step(x, step);
	return 0;
}
