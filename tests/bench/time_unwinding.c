// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: time_unwinding PERF_DATA UNWIND_STYLE|none [SYMFS]
 *
 * Puts a recording's samples through perf's unwind__get_entries(), and times that call alone.
 * It prints the samples, the frames, the nanoseconds of CPU time and the bytes of heap so far,
 * after each power of ten of samples and at the end.
 */
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <sys/mman.h>
#include <internal/lib.h>
#include <linux/err.h>
#include <linux/time64.h>

#include "util/data.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/tool.h"
#include "util/unwind.h"

static long long nr_samples, nr_frames, unwind_ns, next_report = 10;
static bool unwind_enabled;

static long long get_cpu_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * (long long)NSEC_PER_SEC + now.tv_nsec;
}

static void print_totals(void)
{
	struct mallinfo2 heap = mallinfo2();

	printf("%lld %lld %lld %zu\n", nr_samples, nr_frames, unwind_ns,
	       heap.uordblks + heap.hblkhd);
}

static int count_frame(struct unwind_entry *entry __maybe_unused, void *arg __maybe_unused)
{
	nr_frames++;
	return 0;
}

static int unwind_sample(const struct perf_tool *tool __maybe_unused,
			 union perf_event *event __maybe_unused, struct perf_sample *sample,
			 struct machine *machine)
{
	struct thread *thread = machine__findnew_thread(machine, sample->pid, sample->tid);
	long long calibration_start = get_cpu_time_ns(), start = get_cpu_time_ns();
	int err = 0;

	if (unwind_enabled)
		err = unwind__get_entries(count_frame, NULL, thread, sample, PERF_MAX_STACK_DEPTH,
					  false);

	/* Subtract the overhead of one clock reading. */
	unwind_ns += get_cpu_time_ns() - start - (start - calibration_start);
	thread__put(thread);
	if (++nr_samples == next_report) {
		print_totals();
		next_report *= 10;
	}
	return err;
}

/* Every unwinder needs the symbols, so load them outside the timed call. */
static int load_symbols(const struct perf_tool *tool, union perf_event *event,
			struct perf_sample *sample, struct machine *machine)
{
	const struct perf_record_mmap2 *record = &event->mmap2;
	int err = perf_event__process_mmap2(tool, event, sample, machine);
	struct thread *thread = machine__findnew_thread(machine, record->pid, record->tid);
	struct map *map = maps__find(thread__maps(thread), record->start);

	if (map && map__prot(map) & PROT_EXEC)
		map__load(map);
	map__put(map);
	thread__put(thread);
	return err;
}

int main(int argc, char **argv)
{
	struct perf_data data = { .path = argv[1], .mode = PERF_DATA_MODE_READ, .force = true };
	struct perf_session *session;
	struct perf_tool tool;

	if (argc < 3 || (argc > 3 && symbol__config_symfs(NULL, argv[3], 0)))
		return 2;

	unwind_enabled = strcmp(argv[2], "none");
	if (unwind_enabled)
		unwind__configure("unwind.style", argv[2], NULL);

	page_size = sysconf(_SC_PAGE_SIZE);
	perf_debug_setup();
	perf_tool__init(&tool, true);
	tool.sample = unwind_sample;
	tool.mmap2 = load_symbols;
	tool.comm = perf_event__process_comm;
	tool.fork = perf_event__process_fork;
	tool.exit = perf_event__process_exit;

	session = perf_session__new(&data, &tool);
	if (IS_ERR(session) || symbol__init(perf_session__env(session)) ||
	    perf_session__process_events(session))
		return 1;
	print_totals();
	return 0;
}
