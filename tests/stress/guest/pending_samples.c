// SPDX-License-Identifier: GPL-2.0
/* Triggers pending samples: page faults in a function whose caller's code is not present. */
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "stress.h"

__attribute__((noipa)) static void touch_page(int *page)
{
	*page = 1;
}

static void discard_caller_and_fault(void *caller)
{
	static int *page;

	page = map_anonymous(page, PAGE_SIZE, PROT_DATA);
	CHECK_SYSCALL(madvise(caller, PAGE_SIZE, MADV_DONTNEED));
	touch_page(page);
	/* Prevent a tail call: the call chain needs this frame. */
	asm volatile("");
}

void trigger_pending_samples(void)
{
	static void *caller;

	if (!caller)
		caller = map_shared_caller();
	for (int i = 0; i < 8; i++)
		((void (*)(void *, void *))caller)(caller, discard_caller_and_fault);
}

/*
 * At sample time, the unwind stops at the caller of discard_caller_and_fault(), whose code is
 * not present. A longer chain was therefore completed by the faultable unwind.
 */
bool is_completed_sample(const struct sample *sample)
{
	return sample->ips[1] - (ADDRESS(touch_page) & ~THUMB) < 4 && count_callers(sample) > 2;
}

/* Pending samples of an inherited event outlive it, because they belong to the parent event. */
void close_inherited_event(void)
{
	struct perf_event_mmap_page *ring;
	struct perf_event_attr attr;
	pid_t child;
	int event;

	attr = make_sampling_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 1);
	attr.inherit = 1;
	event = CHECK_SYSCALL(open_event(attr, 0, get_random_below(GUEST_CPUS)));
	ring = map_ring(event);
	child = fork_with_pdeathsig();
	if (!child) {
		close(event);
		for (;;)
			trigger_pending_samples();
	}

	usleep(get_random_below(100000));
	if (get_random_below(2))
		CHECK_SYSCALL(kill(child, SIGKILL));
	unmap_ring(ring);
	close(event);
	CHECK_SYSCALL(kill(child, SIGKILL));
	CHECK_SYSCALL(waitpid(child, NULL, 0));
}

static int open_per_thread_event(pid_t pid)
{
	return CHECK_SYSCALL(open_event(make_sampling_attr(PERF_TYPE_SOFTWARE,
							   PERF_COUNT_SW_PAGE_FAULTS, 1), pid, -1));
}

/* Return the number of completed samples in @ring, which must all belong to @tid. */
static long close_per_thread_event(int event, struct perf_event_mmap_page *ring, pid_t tid)
{
	struct sample sample;
	long count = 0;

	while (read_next_sample(ring, &sample)) {
		if (sample.tid != tid)
			errx(1, "expected a sample of thread %d, got one of %d", tid, sample.tid);
		count += is_completed_sample(&sample);
	}
	unmap_ring(ring);
	close(event);
	return count;
}

/* The ring buffer of a per-thread event follows its thread from one CPU to the other. */
long sample_own_thread(void)
{
	int event = open_per_thread_event(0);
	struct perf_event_mmap_page *ring = map_ring(event);

	for (int i = 0; i < 8; i++) {
		pin_to_cpu(get_random_below(GUEST_CPUS));
		trigger_pending_samples();
	}
	return close_per_thread_event(event, ring, gettid());
}

/* Stop a per-thread event from another task, at any point of a pending sample's lifetime. */
long sample_child_thread(void)
{
	pid_t child = fork_with_pdeathsig();
	struct perf_event_mmap_page *ring;
	long count;
	int event;

	while (!child)
		trigger_pending_samples();
	event = open_per_thread_event(child);
	ring = map_ring(event);
	for (int remaining = get_random_below(8); remaining--;) {
		usleep(get_random_below(20000));
		CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_DISABLE, 0));
		CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_ENABLE, 0));
	}
	if (get_random_below(2))
		CHECK_SYSCALL(kill(child, SIGKILL));
	count = close_per_thread_event(event, ring, child);
	CHECK_SYSCALL(kill(child, SIGKILL));
	CHECK_SYSCALL(waitpid(child, NULL, 0));
	return count;
}
