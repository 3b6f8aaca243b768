// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel reports a new mapping only to the events of the thread and the CPU that make it. If
 * the tool samples only some threads or CPUs, open dummy events for all of them. They are not in
 * its evlist, as that would change what the tool shows and records.
 */
#include "side-band.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "perf-sys.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/intlist.h"
#include "util/rlimit.h"
#include "util/target.h"
#include "util/thread_map.h"

/* These rings wake no thread. They hold about 500 records, and are read at least every 50 ms. */
#define MAX_RING_SIZE		(64 << 10)

/* A process that keeps creating threads has new ones in every scan, which inherit the events. */
#define MAX_THREAD_SCANS	8

/**
 * struct open_context - the state of ehabi_side_band__open()
 * @side_band: the result
 * @attr: the attributes of the dummy events
 * @cpus: the online CPUs
 * @ring_fds: for each of @cpus that has a ring buffer, the event that owns it
 * @tids: the threads that have events
 */
struct open_context {
	struct ehabi_side_band *side_band;
	struct perf_event_attr attr;
	struct perf_cpu_map *cpus;
	int *ring_fds;
	struct intlist *tids;
};

static bool has_task_events(struct evlist *evlist, const struct target *target)
{
	return perf_thread_map__pid(evlist__core(evlist)->threads, 0) != -1 && !target->system_wide;
}

/* Return true if @evsel receives the mmap records of every process that the tool samples. */
static bool tracks_all_mappings(struct evlist *evlist, struct evsel *evsel,
				const struct target *target)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (!attr->mmap2 || evsel->cgrp)
		return false;
	if (evsel->core.system_wide)
		return true;
	if (has_task_events(evlist, target))
		return attr->inherit && (target->pid || !target->tid);
	return !target->cpu_list && !target->per_thread;
}

/* Return a file descriptor that @context->side_band owns, or a negative errno. */
static int open_event(struct open_context *context, pid_t tid, int cpu_index)
{
	int cpu = perf_cpu_map__cpu(context->cpus, cpu_index).cpu;
	enum rlimit_action rlimit_action = NO_CHANGE;
	int fd;

	do {
		fd = sys_perf_event_open(&context->attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	} while (fd < 0 && errno == EMFILE && rlimit__increase_nofile(&rlimit_action));
	if (fd < 0)
		return -errno;

	if (fdarray__add(&context->side_band->fds, fd, 0, fdarray_flag__default) >= 0)
		return fd;
	close(fd);
	return -ENOMEM;
}

/* Direct the records of the event @fd to the ring buffer of its CPU. */
static int attach_ring(struct open_context *context, int fd, int cpu_index)
{
	struct ehabi_side_band *side_band = context->side_band;
	int *ring_fd = &context->ring_fds[cpu_index];
	void *base;

	if (side_band->ring_bases[cpu_index])
		return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, *ring_fd) ? -errno : 0;

	base = mmap(NULL, page_size + side_band->ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		    fd, 0);
	if (base == MAP_FAILED)
		return -errno;

	side_band->ring_bases[cpu_index] = base;
	*ring_fd = fd;
	return 0;
}

/* Follow @tid, or all tasks if it is -1, on every CPU. It may have exited. */
static int follow_thread(struct open_context *context, pid_t tid)
{
	int err = 0;

	for (int i = 0; !err && i < context->side_band->nr_rings; i++) {
		int fd = open_event(context, tid, i);

		err = fd < 0 ? fd : attach_ring(context, fd, i);
	}
	return err == -ESRCH ? 0 : err;
}

/*
 * Follow all threads of the process of @tid. A new thread inherits the events only if its creator
 * already had them, so repeat until there is none.
 */
static int follow_process(struct open_context *context, pid_t tid)
{
	bool has_new_threads = !intlist__has_entry(context->tids, tid);
	int err = 0;

	for (int i = 0; i < MAX_THREAD_SCANS && has_new_threads && !err; i++) {
		struct perf_thread_map *threads = thread_map__new_by_pid(tid);

		has_new_threads = false;
		for (int j = 0; threads && !err && j < perf_thread_map__nr(threads); j++) {
			pid_t sibling = perf_thread_map__pid(threads, j);

			if (!intlist__has_entry(context->tids, sibling)) {
				has_new_threads = true;
				err = intlist__add(context->tids, sibling) ?:
				      follow_thread(context, sibling);
			}
		}
		perf_thread_map__put(threads);
	}
	return err;
}

static int follow_targets(struct open_context *context, struct evlist *evlist)
{
	struct perf_thread_map *threads = evlist__core(evlist)->threads;
	int err = 0;

	if (!context->attr.inherit)
		return follow_thread(context, -1);

	context->tids = intlist__new(NULL);
	if (!context->tids)
		return -ENOMEM;

	for (int i = 0; !err && i < perf_thread_map__nr(threads); i++)
		err = follow_process(context, perf_thread_map__pid(threads, i));
	intlist__delete(context->tids);
	return err;
}

static int open_events(struct ehabi_side_band *side_band, struct evlist *evlist,
		       const struct target *target, u32 ring_size)
{
	const struct perf_event_attr *tool_attr = &evlist__first(evlist)->core.attr;
	struct open_context context = {
		.side_band = side_band,
		.attr = {
			.type = PERF_TYPE_SOFTWARE,
			.size = PERF_ATTR_SIZE_VER3,
			.config = PERF_COUNT_SW_DUMMY,
			.sample_type = PERF_SAMPLE_TIME,
			.sample_id_all = 1,
			.use_clockid = tool_attr->use_clockid,
			.clockid = tool_attr->clockid,
			.inherit = has_task_events(evlist, target),
			.exclude_kernel = 1,
			.exclude_hv = 1,
			.mmap = 1,
			.mmap2 = 1,
			.comm = 1,
			.task = 1,
		},
		.cpus = perf_cpu_map__new(NULL),
	};
	int nr_cpus = perf_cpu_map__nr(context.cpus), err = -ENOMEM;

	fdarray__init(&side_band->fds, 64);
	side_band->ring_size = ring_size;
	side_band->ring_bases = calloc(nr_cpus, sizeof(*side_band->ring_bases));
	context.ring_fds = calloc(nr_cpus, sizeof(*context.ring_fds));
	if (context.cpus && side_band->ring_bases && context.ring_fds) {
		side_band->nr_rings = nr_cpus;
		err = follow_targets(&context, evlist);
	}
	free(context.ring_fds);
	perf_cpu_map__put(context.cpus);
	if (err)
		ehabi_side_band__close(side_band);
	return err;
}

/* Set up the zero-initialized @side_band. Return 0 or a negative errno. */
int ehabi_side_band__open(struct ehabi_side_band *side_band, struct evlist *evlist,
			  const struct target *target)
{
	u32 ring_size = MAX_RING_SIZE;
	struct evsel *evsel;
	int err;

	evlist__for_each_entry(evlist, evsel) {
		if (tracks_all_mappings(evlist, evsel, target))
			return 0;
	}

	/* The tool's rings may have left little of the limit on locked memory. */
	do {
		err = open_events(side_band, evlist, target, ring_size);
		ring_size /= 2;
	} while (err == -EPERM && ring_size >= page_size);
	return err;
}

void ehabi_side_band__close(struct ehabi_side_band *side_band)
{
	for (int i = 0; i < side_band->nr_rings; i++) {
		if (side_band->ring_bases[i])
			munmap(side_band->ring_bases[i], page_size + side_band->ring_size);
	}
	for (int i = 0; i < side_band->fds.nr; i++)
		close(side_band->fds.entries[i].fd);
	fdarray__exit(&side_band->fds);
	free(side_band->ring_bases);
	*side_band = (struct ehabi_side_band) {};
}
