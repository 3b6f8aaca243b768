// SPDX-License-Identifier: GPL-2.0
/* Configures the event offcpu-time, and rewrites its samples on their way to the output. */
#include "switches.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <subcmd/parse-options.h>

#include "timeline.h"
#include "util/cgroup.h"
#include "util/clockid.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/mmap.h"
#include "util/off_cpu.h"
#include "util/parse-events.h"
#include "util/record.h"
#include "util/util.h"

#define BTF_PATH	"/sys/kernel/btf/vmlinux"

/**
 * struct off_cpu_switches - the state of --off-cpu without BPF
 * @evlist: all events
 * @evsel: the event offcpu-time
 * @clockid: the clock of all timestamps
 * @output: receives whole records
 * @arg: for @output
 * @map: for @output, which uses its buffer for compression. NULL until the first record.
 * @timeline: the samples of blocked threads
 * @round_time: when the current round began
 * @input_size: the number of valid bytes in @input
 * @buffer_size: the number of valid bytes in @buffer
 * @input: the next record, which arrives in two parts at the end of a ring buffer
 * @buffer: records for @output
 */
struct off_cpu_switches {
	struct evlist *evlist;
	struct evsel *evsel;
	clockid_t clockid;
	off_cpu_output_fn output;
	void *arg;
	struct mmap *map;
	struct off_cpu_timeline timeline;
	u64 round_time;
	size_t input_size;
	size_t buffer_size;
	u64 input[PERF_SAMPLE_MAX_SIZE / sizeof(u64)];
	char buffer[PERF_SAMPLE_MAX_SIZE];
};

/* PERF_SAMPLE_TID and PERF_SAMPLE_TIME, in a sample or in the sample_id of another record */
struct task_and_time {
	u32 pid;
	u32 tid;
	u64 time;
};

/* The start of a sample of offcpu-time */
struct switch_sample {
	struct perf_event_header header;
	u64 identifier;
	u64 ip;
	struct task_and_time task;
};

bool off_cpu__has_bpf(void)
{
#ifdef HAVE_BPF_SKEL
	return !access(BTF_PATH, R_OK);
#else
	return false;
#endif
}

static const char *find_conflicting_option(const struct record_opts *opts)
{
	/* A thread could run unobserved. */
	if (opts->target.cpu_list)
		return "--cpu";
	if (nr_cgroups)
		return "--cgroup";

	/* One reader must see every record, in time. */
	if (opts->overwrite)
		return "--overwrite";
	if (opts->threads_spec)
		return "--threads";
	if (opts->nr_cblocks)
		return "--aio";
	if (opts->mmap_flush > 1)
		return "--mmap-flush";
	return opts->full_auxtrace ? "AUX area tracing" : NULL;
}

/* Add the event to @evlist. On failure, print an error and return NULL. */
struct off_cpu_switches *off_cpu_switches__new(struct evlist *evlist, struct record_opts *opts,
					       off_cpu_output_fn output, void *arg)
{
	const char *conflicting_option = find_conflicting_option(opts);
	struct off_cpu_switches *switches;

	if (conflicting_option) {
		pr_err("Without BPF, --off-cpu cannot be used with %s.\n", conflicting_option);
		return NULL;
	}
	/* perf would fall back to excluding the kernel, where all context switches occur. */
	if (!perf_event_paranoid_check(1)) {
		pr_err("--off-cpu needs CAP_PERFMON, or kernel.perf_event_paranoid of 1 or less.\n");
		return NULL;
	}

	switches = zalloc(sizeof(*switches));
	if (!switches || parse_event(evlist, "context-switches/period=1,name=" OFFCPU_EVENT "/")) {
		pr_err("Cannot create the event " OFFCPU_EVENT ".\n");
		free(switches);
		return NULL;
	}

	/* User space cannot read the default clock, and must know when the recording ends. */
	if (!opts->use_clockid)
		parse_clockid(&(struct option) { .value = opts }, "monotonic", 0);
	opts->sample_time = true;
	opts->sample_time_set = true;
	opts->sample_identifier = true;
	/* The event has its own, which are written to the output. */
	opts->record_switch_events = false;

	switches->evlist = evlist;
	switches->evsel = evlist__last(evlist);
	switches->clockid = opts->clockid;
	switches->output = output;
	switches->arg = arg;
	return switches;
}

/* Override what the options for the other events have set. */
void off_cpu_switches__config(struct off_cpu_switches *switches)
{
	if (!switches)
		return;

	switches->evsel->core.attr.context_switch = 1;
	switches->evsel->core.attr.exclude_kernel = 0;
	switches->evsel->core.attr.exclude_callchain_kernel = 1;
	evsel__set_sample_bit(switches->evsel, PERIOD);
	evsel__reset_sample_bit(switches->evsel, RAW);
}

void off_cpu_switches__delete(struct off_cpu_switches *switches)
{
	if (!switches)
		return;

	if (switches->timeline.discarded_time)
		pr_warning("Records were lost, so at least %.3f s of off-CPU time is missing. Increase --mmap-pages.\n",
			   (double)switches->timeline.discarded_time / NSEC_PER_SEC);
	off_cpu_timeline__exit(&switches->timeline);
	free(switches);
}

static u64 read_clock(const struct off_cpu_switches *switches)
{
	struct timespec now = {};

	clock_gettime(switches->clockid, &now);
	return (u64)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static int flush_buffer(struct off_cpu_switches *switches)
{
	size_t size = switches->buffer_size;

	switches->buffer_size = 0;
	return size ? switches->output(switches->map, switches->arg, switches->buffer, size) : 0;
}

static int write_record(struct off_cpu_switches *switches, const struct perf_event_header *header)
{
	/* The buffer for compression has the size of a ring buffer. */
	size_t capacity = min(sizeof(switches->buffer), mmap__mmap_len(switches->map) / 2);
	int err = switches->buffer_size + header->size > capacity ? flush_buffer(switches) : 0;

	memcpy(switches->buffer + switches->buffer_size, header, header->size);
	switches->buffer_size += header->size;
	return err;
}

/* The period is the last field of a fixed size, and the call chain follows it. */
static u64 *find_period(const struct off_cpu_switches *switches, union perf_event *event)
{
	size_t fixed_size = __evsel__sample_size(switches->evsel->core.attr.sample_type);

	return (u64 *)event->sample.array + fixed_size / sizeof(u64) - 1;
}

/* As with BPF, the sample gets the time at which its thread ran again, and a user-mode ip. */
static int write_interval(void *record, u64 start, u64 end, void *arg)
{
	struct off_cpu_switches *switches = arg;
	struct switch_sample *sample = record;
	u64 *period = find_period(switches, record);
	struct ip_callchain *chain = (void *)(period + 1);

	*period = end - start;
	sample->task.time = end;
	if (chain->nr > 1 && chain->ips[0] == PERF_CONTEXT_USER) {
		sample->ip = chain->ips[1];
		sample->header.misc &= ~PERF_RECORD_MISC_CPUMODE_MASK;
		sample->header.misc |= PERF_RECORD_MISC_USER;
	}
	return write_record(switches, record);
}

static bool is_kernel_thread(const struct off_cpu_switches *switches, union perf_event *sample)
{
	bool has_regs = switches->evsel->core.attr.sample_type & PERF_SAMPLE_REGS_USER;
	const u64 *chain_length = find_period(switches, sample) + 1;

	/* With --call-graph dwarf, the ABI of the user registers follows an empty chain. */
	return !*chain_length && (!has_regs || chain_length[1] == PERF_SAMPLE_REGS_ABI_NONE);
}

static int add_sample(struct off_cpu_switches *switches, union perf_event *event)
{
	const struct task_and_time *task = &((struct switch_sample *)event)->task;
	struct off_cpu_entry entry = { task->time, task->tid, OFF_CPU_SAMPLE, NULL };

	/* A thread that has been reaped has no tid. */
	if (task->tid != UINT32_MAX && !is_kernel_thread(switches, event)) {
		entry.sample = memdup(event, event->header.size);
		if (!entry.sample)
			return -ENOMEM;
	}
	return off_cpu_timeline__add(&switches->timeline, entry);
}

static int add_switch(struct off_cpu_switches *switches, union perf_event *event)
{
	const struct task_and_time *task = (void *)event +
		(event->header.type == PERF_RECORD_SWITCH ? sizeof(event->header) :
							    sizeof(event->context_switch));
	struct off_cpu_entry entry = { task->time, task->tid, OFF_CPU_SWITCH_IN, NULL };

	if (event->header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
		entry.type = OFF_CPU_PREEMPT;
	else if (event->header.misc & PERF_RECORD_MISC_SWITCH_OUT)
		entry.type = OFF_CPU_BLOCK;
	return off_cpu_timeline__add(&switches->timeline, entry);
}

/* The kernel writes @event as soon as there is space again, so the loss precedes its time. */
static void record_loss(struct off_cpu_switches *switches, union perf_event *event)
{
	u64 time;

	if (evlist__parse_sample_timestamp(switches->evlist, event, &time))
		time = read_clock(switches);
	switches->timeline.loss_time = max(switches->timeline.loss_time, time);
}

static int process_record(struct off_cpu_switches *switches, union perf_event *event)
{
	int err = 0;

	switch (event->header.type) {
	case PERF_RECORD_SAMPLE:
		if (evlist__event2evsel(switches->evlist, event) == switches->evsel)
			return add_sample(switches, event);
		break;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		err = add_switch(switches, event);
		break;
	case PERF_RECORD_EXIT:
		err = off_cpu_timeline__add(&switches->timeline, (struct off_cpu_entry) {
			event->fork.time, event->fork.tid, OFF_CPU_EXIT, NULL
		});
		break;
	case PERF_RECORD_LOST:
		record_loss(switches, event);
		break;
	default:
		break;
	}
	return err ?: write_record(switches, &event->header);
}

/* Take @size bytes of records from the ring buffer of @map. Return 0 or a negative error. */
int off_cpu_switches__push(struct off_cpu_switches *switches, struct mmap *map, const void *data,
			   size_t size)
{
	union perf_event *event = (void *)switches->input;
	int err = 0;

	/* Keep @map until the evlist unmaps it: there is output after its tasks have exited. */
	if (!switches->map) {
		perf_mmap__get(&map->core);
		switches->map = map;
	}

	while (!err && size) {
		size_t expected_size = switches->input_size < sizeof(event->header) ?
				       sizeof(event->header) : event->header.size;
		size_t part_size = min(size, expected_size - switches->input_size);

		memcpy((void *)event + switches->input_size, data, part_size);
		switches->input_size += part_size;
		data += part_size;
		size -= part_size;
		if (switches->input_size < sizeof(event->header))
			continue;

		if (event->header.size < sizeof(event->header)) {
			err = -EINVAL;
		} else if (switches->input_size == event->header.size) {
			switches->input_size = 0;
			err = process_record(switches, event);
		}
	}
	if (err == -ENOMEM || err == -EINVAL)
		pr_err("Cannot process a record for --off-cpu: %s\n", strerror(-err));
	return err;
}

void off_cpu_switches__begin_round(struct off_cpu_switches *switches)
{
	if (switches)
		switches->round_time = read_clock(switches);
}

/* Call before writing PERF_RECORD_FINISHED_ROUND. Return 0 or a negative error. */
int off_cpu_switches__end_round(struct off_cpu_switches *switches, bool is_last)
{
	if (!switches)
		return 0;

	return off_cpu_timeline__flush(&switches->timeline, switches->round_time,
				       is_last || switches->evsel->disabled, write_interval,
				       switches) ?: flush_buffer(switches);
}
