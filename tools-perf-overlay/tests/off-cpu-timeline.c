// SPDX-License-Identifier: GPL-2.0
/* Matches the samples and switch records of threads, in the orders that ring buffers give. */
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "debug.h"
#include "off-cpu/timeline.h"
#include "tests.h"

#define MAX_STEPS	8

/* Steps other than one entry. SLEEP is a sample and its switch out. FINISH must be last. */
enum { SLEEP = -1, FLUSH = -2, FINISH = -3, LOSS = -4 };

/* Times are in milliseconds. */
struct step {
	int type;
	u32 time;
	u32 tid;
};

static const struct scenario {
	const char *description;
	u32 expected_time;
	struct step steps[MAX_STEPS];
} scenarios[] = {
	{ "two threads", 10 + 30, {
		{ SLEEP, 10, 1 }, { SLEEP, 15, 2 }, { OFF_CPU_SWITCH_IN, 20, 1 },
		{ OFF_CPU_SWITCH_IN, 45, 2 }, { FINISH, 100, 0 },
	} },
	{ "two CPUs", 10 + 5, {
		{ SLEEP, 10, 1 }, { OFF_CPU_SWITCH_IN, 35, 1 }, { OFF_CPU_SWITCH_IN, 20, 1 },
		{ SLEEP, 30, 1 }, { FINISH, 100, 0 },
	} },
	{ "a ring buffer that is read in the next round", 10 + 5, {
		{ SLEEP, 10, 1 }, { OFF_CPU_SWITCH_IN, 35, 1 }, { FLUSH, 15, 0 },
		{ OFF_CPU_SWITCH_IN, 20, 1 }, { SLEEP, 30, 1 }, { FINISH, 100, 0 },
	} },
	{ "a late sample", 10, {
		{ OFF_CPU_BLOCK, 10, 1 }, { OFF_CPU_SWITCH_IN, 20, 1 }, { FLUSH, 30, 0 },
		{ OFF_CPU_SAMPLE, 10, 1 }, { FINISH, 100, 0 },
	} },
	{ "a sleep of several rounds", 5000, {
		{ SLEEP, 10, 1 }, { FLUSH, 4000, 0 }, { OFF_CPU_SWITCH_IN, 5010, 1 },
		{ FINISH, 6000, 0 },
	} },
	{ "a sleep until the end", 90, {
		{ SLEEP, 10, 1 }, { FINISH, 100, 0 },
	} },
	{ "a sleep from before the start", 0, {
		{ OFF_CPU_SWITCH_IN, 10, 1 }, { FINISH, 100, 0 },
	} },
	{ "preemption", 0, {
		{ OFF_CPU_SAMPLE, 10, 1 }, { OFF_CPU_PREEMPT, 10, 1 }, { OFF_CPU_SWITCH_IN, 20, 1 },
		{ FINISH, 100, 0 },
	} },
	{ "the last switch of a thread", 0, {
		{ OFF_CPU_EXIT, 5, 1 }, { SLEEP, 10, 1 }, { FLUSH, 4000, 0 },
		{ FINISH, 6000, 0 },
	} },
	{ "lost records", 5, {
		{ SLEEP, 10, 1 }, { LOSS, 15, 0 }, { OFF_CPU_SWITCH_IN, 20, 1 },
		{ SLEEP, 30, 1 }, { OFF_CPU_SWITCH_IN, 35, 1 }, { FINISH, 100, 0 },
	} },
};

static int add_interval(void *sample __maybe_unused, u64 start, u64 end, void *total_time)
{
	*(u64 *)total_time += end - start;
	return 0;
}

static int add_entry(struct off_cpu_timeline *timeline, u64 time, u32 tid, int type)
{
	struct off_cpu_entry entry = { time, tid, type, type == OFF_CPU_SAMPLE ? malloc(1) : NULL };

	return off_cpu_timeline__add(timeline, entry);
}

static int run_step(struct off_cpu_timeline *timeline, const struct step *step, u64 *total_time)
{
	u64 time = (u64)step->time * NSEC_PER_MSEC;

	switch (step->type) {
	case SLEEP:
		return add_entry(timeline, time, step->tid, OFF_CPU_SAMPLE) ?:
		       add_entry(timeline, time, step->tid, OFF_CPU_BLOCK);
	case FLUSH:
	case FINISH:
		return off_cpu_timeline__flush(timeline, time, step->type == FINISH, add_interval,
					       total_time);
	case LOSS:
		timeline->loss_time = time;
		return 0;
	default:
		return add_entry(timeline, time, step->tid, step->type);
	}
}

static int test__off_cpu_timeline(struct test_suite *test __maybe_unused,
				  int subtest __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		const struct step *step = scenarios[i].steps;
		struct off_cpu_timeline timeline = {};
		u64 total_time = 0;
		int err;

		do {
			err = run_step(&timeline, step, &total_time);
		} while (!err && step++->type != FINISH);
		off_cpu_timeline__exit(&timeline);
		TEST_ASSERT_VAL(scenarios[i].description, !err &&
				total_time == (u64)scenarios[i].expected_time * NSEC_PER_MSEC);
	}
	return TEST_OK;
}

DEFINE_SUITE("Off-CPU time from context switches", off_cpu_timeline);
