// SPDX-License-Identifier: GPL-2.0
/* Sleeps periodically at real-time priority. On SIGTERM, prints its maximum latency in ns. */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

/* A prime, so that wakeups do not synchronise with samples */
#define PERIOD_NS	500009
#define NSEC_PER_SEC	1000000000LL

static sig_atomic_t is_terminated;

static void on_signal(int signal)
{
	is_terminated = 1;
}

static long long get_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

int main(void)
{
	struct sched_param parameters = { .sched_priority = 99 };
	long long max_latency = 0;

	signal(SIGTERM, on_signal);
	if (sched_setscheduler(0, SCHED_FIFO, &parameters))
		err(1, "sched_setscheduler");
	while (!is_terminated) {
		long long deadline = get_time_ns() + PERIOD_NS, latency;
		struct timespec time = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC };

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
		latency = get_time_ns() - deadline;
		if (latency > max_latency)
			max_latency = latency;
	}
	printf("%lld\n", max_latency);
	return 0;
}
