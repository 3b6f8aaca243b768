// SPDX-License-Identifier: GPL-2.0
/*
 * Loops below frames that frame pointers cannot unwind: a frameless leaf, a signal
 * handler, a callback from libc and a frame of variable size.
 */
#include <alloca.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/compiler.h>

#include "../tests.h"

static sig_atomic_t done;

static void set_done(int sig __maybe_unused)
{
	WRITE_ONCE(done, 1);
}

static noinline void varied_frames_leaf(void)
{
	while (!READ_ONCE(done))
		;
}

static void varied_frames_handler(int sig __maybe_unused)
{
	varied_frames_leaf();
}

static int varied_frames_compare(const void *a __maybe_unused, const void *b __maybe_unused)
{
	raise(SIGUSR1);
	return 0;
}

static noinline void varied_frames_alloca(size_t count)
{
	qsort(alloca(count), count, 1, varied_frames_compare);
}

static int varied_frames(int argc, const char **argv)
{
	signal(SIGINT, set_done);
	signal(SIGALRM, set_done);
	signal(SIGUSR1, varied_frames_handler);
	alarm(argc > 0 ? atoi(argv[0]) : 1);

	varied_frames_alloca(2 + argc);
	return 0;
}

DEFINE_WORKLOAD(varied_frames);
