// SPDX-License-Identifier: GPL-2.0
/* Selects the events to unwind while recording, and sets their attributes and ring size. */
#include "events.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <internal/lib.h>
#include <linux/arm32_unwind.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "kernel-features.h"
#include "live.h"
#include "util/callchain.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/evsel_config.h"
#include "util/off_cpu.h"
#include "util/record.h"
#include "util/util.h"

#define DEFAULT_FREQUENCY	1000

/* Below the maximum, so that the other fields cannot overflow the size of the record */
#define DEFAULT_DUMP_SIZE	64000
#define TYPICAL_FIELDS_SIZE	256

/* A sample occupies its whole dump size in the ring, however few bytes are valid. */
#define MAX_RING_SIZE		(8 << 20)
#define MAX_TOTAL_RING_SIZE	(16 << 20)
#define MIN_DEFAULT_DUMPS_PER_RING 32
#define MIN_DUMPS_PER_RING	4
#define WAKEUPS_PER_RING	4
/* Up to half of a ring can stay in use at a wakeup, less this many samples. */
#define PINNING_MARGIN_SAMPLES	4

#define IS_ARM32_PERF		(EHABI_LIVE_SUPPORTED && sizeof(long) == sizeof(u32))

static bool is_default_call_graph;
static bool is_walker_default;

/* Return the recording mode that -g stands for. */
const char *ehabi__get_default_call_graph(void)
{
	is_walker_default = IS_ARM32_PERF && ehabi_kernel__has_walker();
	is_default_call_graph = IS_ARM32_PERF && !is_walker_default;
	return is_default_call_graph ? "ehabi" : "fp";
}

/* The tasks of a 64-bit perf are mostly 64-bit too, and their dumps need no limit. */
u32 ehabi__limit_dwarf_dump_size(u32 dump_size)
{
	return IS_ARM32_PERF ? ehabi_kernel__limit_dump_size(dump_size) : dump_size;
}

/* Return the mode and the dump size that evsel__config() has applied to @evsel. */
static struct callchain_param get_callchain_param(struct evsel *evsel)
{
	struct evsel_config_term *call_graph = evsel__get_config_term(evsel, CALLGRAPH);
	struct evsel_config_term *stack_size = evsel__get_config_term(evsel, STACK_USER);
	struct callchain_param param = callchain_param;

	/*
	 * The kernel completes a call chain through new code when its task returns to user mode,
	 * and does not wait that long for a sleeping one. Off-CPU, those chains weigh the most.
	 */
	if (is_walker_default && param.record_mode == CALLCHAIN_FP && evsel->name &&
	    !strcmp(evsel->name, OFFCPU_EVENT))
		param = (struct callchain_param) { .record_mode = CALLCHAIN_EHABI };

	if (call_graph) {
		param = (struct callchain_param) {};
		if (strstarts(call_graph->val.str, "ehabi"))
			parse_callchain_record(call_graph->val.str, &param);
	}
	if (stack_size && stack_size->val.stack_user)
		param.dump_size = min_t(u64, round_up(stack_size->val.stack_user, sizeof(u64)),
					DEFAULT_DUMP_SIZE);
	return param;
}

static bool needs_unwinding(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return evsel__has_callchain(evsel) && !attr->exclude_callchain_user &&
	       attr->sample_period && !evsel__is_dummy_event(evsel) &&
	       !evsel__is_bpf_output(evsel) &&
	       get_callchain_param(evsel).record_mode == CALLCHAIN_EHABI;
}

/* Return the name of an option that rules out unwinding while recording, or NULL. */
static const char *find_conflicting_option(struct evlist *evlist, const struct record_opts *opts)
{
	struct evsel *evsel;

	if (opts->threads_spec)
		return "--threads";
	if (opts->full_auxtrace)
		return "AUX area tracing";

	evlist__for_each_entry(evlist, evsel) {
		if (evsel->core.attr.write_backward)
			return "--overwrite";
		if (evsel__has_br_stack(evsel))
			return "branch stack sampling";
	}
	return NULL;
}

/* A locked mapping has the limits of a ring buffer, and takes no memory while inaccessible. */
static bool can_lock_memory(size_t size)
{
	void *addr = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);

	return addr != MAP_FAILED && !munmap(addr, size);
}

static unsigned int select_ring_pages(struct evlist *evlist)
{
	struct perf_evlist *core = evlist__core(evlist);
	unsigned int default_pages = perf_event_mlock_kb_in_pages();
	size_t nr_rings = perf_cpu_map__nr(core->all_cpus);
	size_t size = MAX_RING_SIZE;

	/* With --per-thread, "any CPU" stands for one ring buffer for each thread. */
	if (perf_cpu_map__cpu(core->all_cpus, 0).cpu < 0)
		nr_rings += perf_thread_map__nr(core->threads) - 1;

	while (size > default_pages * page_size &&
	       (size > MAX_TOTAL_RING_SIZE / nr_rings ||
		!can_lock_memory(nr_rings * (size + page_size))))
		size /= 2;
	return max_t(size_t, size / page_size, default_pages);
}

static u32 select_dump_size(u32 requested_size, size_t ring_size)
{
	size_t nr_dumps = requested_size ? MIN_DUMPS_PER_RING : MIN_DEFAULT_DUMPS_PER_RING;
	u32 size = min_t(size_t, requested_size ?: DEFAULT_DUMP_SIZE, ring_size / nr_dumps);

	if (size < requested_size)
		pr_warning("Reducing the stack dump from %u to %u bytes, to fit --mmap-pages.\n",
			   requested_size, size);
	return ehabi_kernel__limit_dump_size(size);
}

static void configure_event(struct ehabi_event *event, struct record_opts *opts, size_t ring_size)
{
	struct evsel *evsel = event->evsel;
	struct perf_event_attr *attr = &evsel->core.attr;

	event->output_regs_mask = attr->sample_regs_user;
	event->regs_mask = attr->sample_regs_user | ARM32_KNOWN_REGS;
	event->regs_size = hweight64(event->regs_mask) * sizeof(u64);
	event->dump_size = select_dump_size(get_callchain_param(evsel).dump_size, ring_size);
	event->max_stack = attr->sample_max_stack ?: sysctl__max_stack();

	attr->sample_type |= PERF_SAMPLE_REGS_USER;
	/* For a dump size of 0, the kernel would write 8 bytes more than it reserves. */
	if (event->dump_size)
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = event->regs_mask;
	attr->sample_stack_user = event->dump_size;
	/* A 64-bit task keeps the call chain that the kernel gives it. */
	attr->exclude_callchain_user = !ehabi_kernel__is_64_bit();

	if (attr->freq && attr->sample_freq > DEFAULT_FREQUENCY && opts->user_freq == UINT_MAX &&
	    !evsel__get_config_term(evsel, FREQ)) {
		attr->sample_freq = DEFAULT_FREQUENCY;
		opts->freq = DEFAULT_FREQUENCY;
	}
}

static void configure_rings(struct ehabi_events *events, struct evlist *evlist,
			    struct record_opts *opts)
{
	struct evsel *evsel;

	if (opts->mmap_pages == UINT_MAX)
		opts->mmap_pages = select_ring_pages(evlist);
	events->ring_size = (size_t)opts->mmap_pages * page_size;

	evlist__for_each_entry(evlist, evsel) {
		/* A sample must be unwound after the mmap records that precede it in any ring. */
		evsel__set_sample_bit(evsel, TIME);
		/* Were each sample to wake the reader, tracing the reader would keep it busy. */
		evsel->core.attr.watermark = 1;
		evsel->core.attr.wakeup_watermark = events->ring_size / WAKEUPS_PER_RING;
	}
	evlist__set_id_pos(evlist);

	if (opts->nr_cblocks)
		pr_warning("Ignoring --aio: writes do not block --call-graph ehabi, so call chains are unaffected.\n");
	opts->nr_cblocks = 0;
}

static void set_reader_limits(struct ehabi_events *events, size_t sample_size)
{
	size_t half_size = events->ring_size / 2;

	events->nr_samples_per_wakeup = events->ring_size / WAKEUPS_PER_RING / sample_size ?: 1;
	events->max_pinned_size = half_size - min(half_size, PINNING_MARGIN_SAMPLES * sample_size);
}

static int compare_events(const void *a, const void *b)
{
	const struct ehabi_event *first = a, *second = b;

	return (first->evsel > second->evsel) - (first->evsel < second->evsel);
}

/* Call after evlist__config(). If no event is to be unwound, events->nr_entries stays 0. */
int ehabi_events__configure(struct ehabi_events *events, struct evlist *evlist,
			    struct record_opts *opts)
{
	const char *conflicting_option = find_conflicting_option(evlist, opts);
	struct evsel *evsel;
	size_t nr_entries = 0;
	u32 max_dump_size = 0;

	evlist__for_each_entry(evlist, evsel)
		nr_entries += needs_unwinding(evsel);
	if (!nr_entries)
		return 0;

	if (conflicting_option) {
		pr_warning("Cannot unwind while recording with %s. Call chains will be the kernel's,\n"
			   "as with --call-graph fp. For complete ones, use --call-graph dwarf.\n",
			   conflicting_option);
		return 0;
	}
	if (is_default_call_graph)
		pr_info("This kernel cannot unwind ARM programs, so perf does: --call-graph ehabi.\n");

	events->entries = calloc(nr_entries, sizeof(*events->entries));
	if (!events->entries)
		return -ENOMEM;

	configure_rings(events, evlist, opts);
	evlist__for_each_entry(evlist, evsel) {
		if (needs_unwinding(evsel)) {
			struct ehabi_event *event = &events->entries[events->nr_entries++];

			event->evsel = evsel;
			configure_event(event, opts, events->ring_size);
			max_dump_size = max(max_dump_size, event->dump_size);
		}
	}
	set_reader_limits(events, max_dump_size + TYPICAL_FIELDS_SIZE);
	qsort(events->entries, nr_entries, sizeof(*events->entries), compare_events);
	return 0;
}

/* Return NULL if the samples of @evsel are not unwound. */
struct ehabi_event *ehabi_events__find(const struct ehabi_events *events, struct evsel *evsel)
{
	return bsearch(&(struct ehabi_event) { .evsel = evsel }, events->entries,
		       events->nr_entries, sizeof(*events->entries), compare_events);
}

/* Once the events are open, make their attributes describe the unwound samples. */
void ehabi_events__restore_attrs(struct ehabi_events *events, struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		struct ehabi_event *event = ehabi_events__find(events, evsel);
		struct perf_event_attr *attr = &evsel->core.attr;

		if (!event)
			continue;

		attr->sample_type &= ~PERF_SAMPLE_STACK_USER;
		if (!event->output_regs_mask)
			attr->sample_type &= ~PERF_SAMPLE_REGS_USER;
		attr->sample_regs_user = event->output_regs_mask;
		attr->sample_stack_user = 0;
		attr->exclude_callchain_user = 0;
		event->fixed_size = __evsel__sample_size(attr->sample_type);
		event->excludes_perf = evsel->filter && strstr(evsel->filter, "common_pid != ");
	}
}
