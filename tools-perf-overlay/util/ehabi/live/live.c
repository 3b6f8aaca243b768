// SPDX-License-Identifier: GPL-2.0
/* Unwinds the samples that the reader has queued, and passes all records on to the tool. */
#include "live.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <perf/threadmap.h>

#include "../backend.h"
#include "../registers.h"
#include "../truncation-cause.h"
#include "../walk.h"
#include "files.h"
#include "reader.h"
#include "sample.h"
#include "side-band.h"
#include "step-cache.h"
#include "tracker.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/mmap.h"
#include "util/namespaces.h"
#include "util/record.h"
#include "util/sample.h"

struct process_walk {
	struct ehabi_walk walk;
	struct ehabi_process *process;
};

/**
 * struct ehabi_live - the state of --call-graph ehabi
 * @evlist: all events of the tool
 * @opts: the tool's options
 * @events: those events whose samples are unwound
 * @side_band: the events that supplement those of @evlist
 * @reader: NULL until ehabi_live__start()
 * @tracker: valid with @reader
 * @are_targets_scanned: the processes that the tool has attached to have been read from /proc
 * @was_enabled: the events were enabled at the last read. Disabled ones miss side-band records.
 * @initial_walk: the state before each sample. On arm, copying it is faster than memset().
 * @step_cache: for all processes
 * @push_size: the number of bytes in @output that ehabi_live__push() has yet to pass on
 * @output: those bytes, and then the current unwound sample
 */
struct ehabi_live {
	struct evlist *evlist;
	const struct record_opts *opts;
	struct ehabi_events events;
	struct ehabi_side_band side_band;
	struct ehabi_reader *reader;
	struct ehabi_tracker tracker;
	bool are_targets_scanned;
	bool was_enabled;
	struct process_walk initial_walk;
	struct ehabi_step_cache step_cache;
	size_t push_size;
	u64 output[2 * PERF_SAMPLE_MAX_SIZE / sizeof(u64)];
};

static void find_mapping(struct ehabi_walk *walk, u32 addr)
{
	struct ehabi_process *process = container_of(walk, struct process_walk, walk)->process;
	const struct ehabi_region *region = ehabi_process__find_region(process, addr);

	if (region) {
		walk->mapping = (struct ehabi_mapping) {
			.start = region->start,
			.size = region->end - region->start,
			.offset_bias = region->offset_bias,
			.binary = ehabi_file__load(region->file),
		};
	}
}

/* Set @result to NULL if no event is to be unwound while recording. */
int ehabi_live__new(struct ehabi_live **result, struct evlist *evlist, struct record_opts *opts)
{
	struct ehabi_events events = {};
	int err = ehabi_events__configure(&events, evlist, opts);

	*result = events.nr_entries ? zalloc(sizeof(**result)) : NULL;
	if (*result) {
		(*result)->evlist = evlist;
		(*result)->opts = opts;
		(*result)->events = events;
		(*result)->initial_walk.walk.find_mapping = find_mapping;
	} else if (err || events.nr_entries) {
		pr_err("Cannot allocate the state of --call-graph ehabi.\n");
		free(events.entries);
		return -ENOMEM;
	}
	return 0;
}

int ehabi_live__start(struct ehabi_live *live)
{
	int err;

	if (!live)
		return 0;

	err = ehabi_side_band__open(&live->side_band, live->evlist, &live->opts->target);
	if (err) {
		errno = -err;
		pr_warning("Cannot follow the mappings of the other threads or CPUs: %m\n"
			   "Call chains will have one user frame. For complete ones, use --call-graph dwarf.\n");
	}

	ehabi_events__restore_attrs(&live->events, live->evlist);
	live->reader = ehabi_reader__new(live->evlist, &live->events, &live->side_band,
					 live->opts->no_buffering);
	if (!live->reader) {
		err = -errno;
		pr_err("Cannot start the reader thread of --call-graph ehabi: %m\n");
		return err;
	}
	ehabi_tracker__init(&live->tracker, live->reader, err);
	return 0;
}

/* Call before the ring buffers are unmapped. Warns about truncated call chains. */
void ehabi_live__delete(struct ehabi_live *live)
{
	if (!live)
		return;

	if (live->reader)
		ehabi_tracker__exit(&live->tracker);
	ehabi_reader__delete(live->reader);
	ehabi_side_band__close(&live->side_band);
	free(live->events.entries);
	free(live);
	ehabi__warn_truncated_chains();
}

/*
 * Late in an exec, the registers are still those of the previous program's system call. The
 * events of a command start there, before the record of the exec makes its process known.
 */
static bool has_stale_registers(struct process_walk *process_walk)
{
	struct ehabi_walk *walk = &process_walk->walk;
	u32 pc = walk->core.regs[ARM32_PC], r7 = walk->core.regs[ARM32_R7];
	struct ehabi_binary *binary;

	if (!process_walk->process)
		return ehabi_is_exec_call(r7);
	if (!process_walk->process->is_in_exec)
		return false;

	binary = ehabi_walk__find_binary(walk, pc);
	return !binary || (ehabi_is_exec_call(r7) &&
			   !ehabi_binary__follows_svc(binary, pc + walk->mapping.offset_bias));
}

/* Let later dumps reach the end of the frame at which @walk has stopped. */
static void fault_in_frame(struct process_walk *process_walk, pid_t tid, u32 dump_size)
{
	const struct arm32_walk *core = &process_walk->walk.core;
	u32 frame_end = core->regs[core->rule.base] + core->rule.offset +
			(core->rule.index ? core->regs[core->rule.index] : 0);

	if (frame_end - core->stack.start <= dump_size)
		ehabi_stack_pages__fault_in_frame(&process_walk->process->stack_pages, tid,
						  core->stack.start + core->stack.size, frame_end);
}

/* Set the registers and the stack of @process_walk to those of the sample in @record. */
static void init_walk(struct process_walk *process_walk, const struct ehabi_live *live,
		      struct ehabi_process *process, struct ehabi_record *record)
{
	struct arm32_walk *core = &process_walk->walk.core;
	struct regs_dump regs;

	*process_walk = live->initial_walk;
	process_walk->process = process;

	regs.mask = record->event->regs_mask;
	regs.regs = ehabi_sample__get_regs(record) + 1;
	ehabi__set_registers(core, &regs);
	core->stack.start = core->regs[ARM32_SP];
	core->stack.data = ehabi_record__load_stack(record);
	core->stack.size = core->stack.start % sizeof(u32) ? 0 : record->stack_size;
}

/* Count the chain of @process_walk, and prevent the truncation of later ones. */
static void finish_chain(struct ehabi_tracker *tracker, struct process_walk *process_walk,
			 const struct ehabi_record *record)
{
	struct ehabi_cause cause = { .kind = EHABI_CAUSE_UNKNOWN_MAPPINGS };
	struct ehabi_process *process = process_walk->process;
	u32 dump_size = record->event->dump_size;

	if (process) {
		cause = ehabi_walk__classify_stop(&process_walk->walk, dump_size);
		ehabi_stack_pages__add_sample(&process->stack_pages, record->task.tid,
					      process_walk->walk.core.stack.start, dump_size);
	}
	cause.is_live = true;
	ehabi_truncation_stats__add_chain(&cause);

	if (cause.kind == EHABI_CAUSE_PARTIAL_DUMP)
		fault_in_frame(process_walk, record->task.tid, dump_size);
	else if (cause.kind == EHABI_CAUSE_INVALID_ADDRESS)
		ehabi_tracker__rescan(tracker, process, record->task.tid);
}

/* Write up to @max_frames user frames and their context marker to @entry, and return the end. */
static u64 *append_user_frames(struct ehabi_live *live, struct ehabi_record *record, u64 *entry,
			       u32 max_frames)
{
	const union perf_event *sample = (void *)record->data;
	u16 cpumode = sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	bool in_kernel = cpumode == PERF_RECORD_MISC_KERNEL;
	struct ehabi_process *process = ehabi_tracker__get_process(&live->tracker, record->task);
	struct process_walk process_walk;
	struct ehabi_walk *walk = &process_walk.walk;
	u64 *end;

	init_walk(&process_walk, live, process, record);
	if (in_kernel && has_stale_registers(&process_walk))
		return entry;
	if (process)
		process->is_in_exec = false;

	*entry++ = PERF_CONTEXT_USER;
	*entry++ = walk->core.regs[ARM32_PC];
	for (end = entry; process; init_walk(&process_walk, live, process, record)) {
		walk->core.frames_left = max_frames - 1;
		ehabi_walk__start(walk, in_kernel);
		end = ehabi_step_cache__store_callers(&live->step_cache, process->generation, walk,
						      entry);
		/* A dump moves at most once. */
		if (!ehabi_record__has_stack_moved(record, walk->core.stack.data))
			break;
	}
	finish_chain(&live->tracker, &process_walk, record);
	return end;
}

static union perf_event *unwind_sample(struct ehabi_live *live, struct ehabi_record *record)
{
	union perf_event *output = (void *)live->output + live->push_size;
	u32 max_frames;
	u64 *chain_end = ehabi_sample__begin_output(record, output, &max_frames);

	if (max_frames && *ehabi_sample__get_regs(record) == PERF_SAMPLE_REGS_ABI_32)
		chain_end = append_user_frames(live, record, chain_end, max_frames);
	ehabi_sample__end_output(record, output, chain_end);
	return output;
}

/* The events are enabled by now. A process could exit before its first sample is processed. */
static void scan_targets(struct ehabi_live *live)
{
	struct perf_thread_map *threads = evlist__core(live->evlist)->threads;

	live->are_targets_scanned = true;
	if (!target__has_task((struct target *)&live->opts->target))
		return;

	for (int i = 0; i < perf_thread_map__nr(threads); i++) {
		struct ehabi_task_id task = { .tid = perf_thread_map__pid(threads, i) };
		struct nsinfo *ns = nsinfo__new(task.tid);

		if (ns) {
			task.pid = nsinfo__tgid(ns);
			ehabi_tracker__get_process(&live->tracker, task);
		}
		nsinfo__put(ns);
	}
}

/* Pass every record that the kernel has written so far to @deliver, in the order of time. */
int ehabi_live__read(struct ehabi_live *live, ehabi_live_event_fn deliver, void *arg)
{
	struct ehabi_tracker *tracker = &live->tracker;
	struct ehabi_record *record;
	int err;

	if (!live->are_targets_scanned)
		scan_targets(live);
	else if (evlist__enabled(live->evlist) && !live->was_enabled)
		ehabi_tracker__invalidate(tracker);
	live->was_enabled = evlist__enabled(live->evlist);

	err = ehabi_reader__begin_batch(live->reader, &tracker->batch_end_time);
	if (err)
		pr_err("Cannot allocate %d bytes to queue records.\n", EHABI_CHUNK_SIZE);
	tracker->batch++;
	tracker->batch_realtime = ehabi__get_realtime_ns();

	while (!err &&
	       (record = ehabi_reader__take_record(live->reader, tracker->batch_end_time))) {
		ehabi_tracker__advance(tracker, record);
		if (!record->is_excluded)
			err = deliver(record->event ? unwind_sample(live, record) :
						      (void *)record->data, arg);
		if (record->precedes_loss)
			ehabi_tracker__invalidate(tracker);
	}
	if (!err)
		ehabi_tracker__sweep(tracker);
	return err;
}

struct push_context {
	struct ehabi_live *live;
	ehabi_live_push_fn push;
	void *arg;
};

static int flush_records(struct push_context *context)
{
	struct ehabi_live *live = context->live;
	size_t size = live->push_size;

	live->push_size = 0;
	return size ? context->push(evlist__mmap(live->evlist), context->arg, live->output, size) :
		      0;
}

static int buffer_record(union perf_event *event, void *arg)
{
	struct push_context *context = arg;
	struct ehabi_live *live = context->live;
	/* The buffers for compression have the size of a ring. */
	size_t capacity = min_t(size_t, PERF_SAMPLE_MAX_SIZE, live->events.ring_size / 2);
	size_t size = event->header.size;
	int err = live->push_size + size > capacity ? flush_records(context) : 0;
	void *end = (void *)live->output + live->push_size;

	if (end != event)
		memmove(end, event, size);
	live->push_size += size;
	return err;
}

/* As ehabi_live__read(), but pass whole records in blocks to a callback of perf_mmap__push(). */
int ehabi_live__push(struct ehabi_live *live, ehabi_live_push_fn push, void *arg)
{
	struct push_context context = { .live = live, .push = push, .arg = arg };

	live->push_size = 0;
	return ehabi_live__read(live, buffer_record, &context) ?: flush_records(&context);
}
