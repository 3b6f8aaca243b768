// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: stages DEPTH
 *
 * Runs five stages of equal length in every 10 ms, DEPTH calls below main(). That is the period
 * of the timer tick, so throttling would hide the same stages each time.
 */
#include <stdlib.h>
#include <time.h>

#include "workload.h"

#define STAGE_NS	2000000
#define NR_STAGES	5
#define NR_CYCLES	80

static long get_current_stage(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_nsec / STAGE_NS % NR_STAGES;
}

#define DEFINE_STAGE(index)				\
KEEP_FRAME void stage##index(void)			\
{							\
	while (get_current_stage() == (index))		\
		for (int i = 0; i < 2500; i++)		\
			ESCAPE(i);			\
}

DEFINE_STAGE(0)
DEFINE_STAGE(1)
DEFINE_STAGE(2)
DEFINE_STAGE(3)
DEFINE_STAGE(4)

KEEP_FRAME void recurse(int depth)
{
	static void (*const stages[NR_STAGES])(void) = { stage0, stage1, stage2, stage3, stage4 };
	char locals[48];

	ESCAPE(locals);
	if (depth > 1) {
		recurse(depth - 1);
	} else {
		for (int i = 0; i < NR_CYCLES * NR_STAGES; i++)
			stages[get_current_stage()]();
	}
	ESCAPE(locals);
}

int main(int argc, char **argv)
{
	recurse(atoi(argv[1]));
	return 0;
}
