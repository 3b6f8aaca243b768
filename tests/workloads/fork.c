// SPDX-License-Identifier: GPL-2.0
/*
 * Workers that never return to the frames they inherit. After fork(), the child's stack
 * PTEs are not young and its code is not mapped, so a nofault read of either fails.
 */
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

#ifndef NR_WORKERS
#define NR_WORKERS 3
#endif

#ifndef WORK
#define WORK spin
#endif

KEEP_FRAME void run_worker(void)
{
#ifdef ONE_CALL_SITE
#pragma GCC unroll 1
#endif
	for (int i = 0; i < 5; i++)
		WORK();
	_exit(0);
}

KEEP_FRAME int start_worker(void)
{
	int status;

	if (!fork())
		run_worker();
	return wait(&status) < 0 || status;
}

/* Each frame fills a page of stack, and the function starts on a new page of code. */
KEEP_FRAME __aligned(4096) int recurse(int depth)
{
	char page[4096];

	ESCAPE(page);
	return depth ? recurse(depth - 1) : start_worker();
}

int main(void)
{
	for (int i = 0; i < NR_WORKERS; i++) {
		if (recurse(3))
			return 1;
	}
	return 0;
}
