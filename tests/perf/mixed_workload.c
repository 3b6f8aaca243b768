// SPDX-License-Identifier: GPL-2.0
/* Loops over a libc callback, a vDSO call, a system call and a sleep, argv[1] times. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "../workloads/workload.h"

static inline ATTRIBUTE(always_inline) void inlined_step(void)
{
	spin(); /* call of spin */
	ESCAPE(0);
}

KEEP_FRAME int compare(const void *a, const void *b)
{
	inlined_step();
	return 0;
}

KEEP_FRAME void sort(void)
{
	/* Makes the frame too large for a small stack dump. */
	char items[1024];

	qsort(items, 2, 1, compare); /* call of qsort */
}

KEEP_FRAME void read_clock(void)
{
	struct timespec now;

	for (int i = 0; i < 2000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

KEEP_FRAME void call_getppid(void)
{
	ESCAPE(getppid());
}

KEEP_FRAME void sleep_20ms(void)
{
	ESCAPE(usleep(20000));
}

int main(int argc, char **argv)
{
	puts("started");
	fflush(stdout);
	for (int rounds = atoi(argv[1]); rounds; rounds--) {
		sort();
		read_clock();
		call_getppid();
		sleep_20ms();
	}
	return 0;
}
