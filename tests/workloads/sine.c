// SPDX-License-Identifier: GPL-2.0
/*
 * Four call paths whose run times are in the ratio 3:2:1:1: foo, foo > bar,
 * foo > bar > baz and foo > baz. Most of it is spent in libm.
 */
#include <math.h>

#define NR_ITERATIONS	1000
#define NR_STEPS	1000

static double sum;

#define SUM_SINES(weight)						\
	do {								\
		for (int i = 0; i < (weight) * NR_STEPS; i++)		\
			sum += sin(i % NR_STEPS);			\
	} while (0)

static void baz(void)
{
	SUM_SINES(1);
}

static void bar(void)
{
	SUM_SINES(2);
	baz();
}

static void foo(void)
{
	SUM_SINES(3);
	bar();
	baz();
}

int main(void)
{
	for (int i = 0; i < NR_ITERATIONS; i++)
		foo();
	return 0;
}
