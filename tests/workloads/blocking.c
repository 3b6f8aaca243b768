// SPDX-License-Identifier: GPL-2.0
/*
 * The main thread blocks in three ways, and prints for how many nanoseconds. The fewer switches
 * one takes, the longer it lasts. It then computes in a long function and in a short loop.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

#define MUTEX_HOLD_US		400000
#define NR_PIPE_WRITES		8
#define PIPE_INTERVAL_US	25000
#define NR_SLEEPS		100
#define SLEEP_US		1000
#define NR_BATCHES		400

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static int pipe_fds[2];
static unsigned int state = 1;

KEEP_FRAME void *run_producer(void *unused)
{
	pthread_setname_np(pthread_self(), "producer");
	pthread_mutex_lock(&mutex);
	pthread_barrier_wait(&barrier);
	usleep(MUTEX_HOLD_US);
	pthread_mutex_unlock(&mutex);

	for (int i = 0; i < NR_PIPE_WRITES; i++) {
		usleep(PIPE_INTERVAL_US);
		if (write(pipe_fds[1], "", 1) != 1)
			_exit(1);
	}
	return NULL;
}

KEEP_FRAME void wait_for_mutex(void)
{
	if (pthread_mutex_lock(&mutex))
		_exit(1);
}

KEEP_FRAME void read_pipe(void)
{
	char byte;

	for (int i = 0; i < NR_PIPE_WRITES; i++) {
		if (read(pipe_fds[0], &byte, 1) != 1)
			_exit(1);
	}
}

KEEP_FRAME void sleep_briefly(void)
{
	for (int i = 0; i < NR_SLEEPS; i++)
		usleep(SLEEP_US);
}

static inline void update_state(void)
{
	state ^= state << 13;
	ESCAPE(&state);
}

KEEP_FRAME void run_long_body(void)
{
	for (int i = 0; i < 50; i++) {
#pragma GCC unroll 512
		for (int j = 0; j < 512; j++)
			update_state();
	}
}

KEEP_FRAME void run_short_loop(void)
{
	for (int i = 0; i < 8000; i++)
		update_state();
}

static long long read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long read_off_cpu_time(void)
{
	return read_clock(CLOCK_MONOTONIC) - read_clock(CLOCK_THREAD_CPUTIME_ID);
}

int main(void)
{
	long long times[4];
	pthread_t producer;

	if (pipe(pipe_fds) || pthread_barrier_init(&barrier, NULL, 2) ||
	    pthread_create(&producer, NULL, run_producer, NULL))
		return 1;
	pthread_barrier_wait(&barrier);

	times[0] = read_off_cpu_time();
	wait_for_mutex();
	times[1] = read_off_cpu_time();
	read_pipe();
	times[2] = read_off_cpu_time();
	sleep_briefly();
	times[3] = read_off_cpu_time();
	printf("wait_for_mutex %lld\nread_pipe %lld\nsleep_briefly %lld\n", times[1] - times[0],
	       times[2] - times[1], times[3] - times[2]);

	for (int i = 0; i < NR_BATCHES; i++) {
		run_long_body();
		run_short_loop();
	}
	return pthread_join(producer, NULL);
}
