// SPDX-License-Identifier: GPL-2.0
/*
 * Removes the stack dump from a sample, and inserts the user call chain. It finds the fields
 * itself, as evsel__parse_sample() knows only the attributes of the output.
 */
#include "sample.h"

#include <limits.h>
#include <string.h>
#include <linux/kernel.h>

#include "ring.h"
#include "util/event.h"
#include "util/evsel.h"

static __always_inline u64 read_u64(const struct ehabi_ring *ring, u32 offset)
{
	u64 value;

	ehabi_ring__copy(ring, offset, &value, sizeof(value));
	return value;
}

/* Return the offset of the field after the PERF_SAMPLE_READ values at @offset. */
static u32 skip_read_values(const struct ehabi_ring *ring, u32 offset, u64 read_format)
{
	u32 nr_times = !!(read_format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
		       !!(read_format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	u32 nr_words = 1 + !!(read_format & PERF_FORMAT_ID) + !!(read_format & PERF_FORMAT_LOST);

	if (read_format & PERF_FORMAT_GROUP)
		nr_words = 1 + read_u64(ring, offset) * nr_words;
	return offset + (nr_times + nr_words) * sizeof(u64);
}

static u32 skip_raw_data(const struct ehabi_ring *ring, u32 offset)
{
	u32 raw_size;

	ehabi_ring__copy(ring, offset, &raw_size, sizeof(raw_size));
	return offset + sizeof(raw_size) + raw_size;
}

/*
 * Queue the current record of @ring, a sample, and leave its dump in the ring. @prefix has its
 * fields up to the timestamp. Return NULL on allocation failure.
 */
struct ehabi_record *ehabi_sample__enqueue(struct ehabi_ring *ring, const union perf_event *prefix,
					   const struct ehabi_event *event,
					   struct ehabi_queue *queue)
{
	const struct perf_event_attr *attr = &event->evsel->core.attr;
	bool has_identifier = attr->sample_type & PERF_SAMPLE_IDENTIFIER;
	/* PERF_SAMPLE_IP, PERF_SAMPLE_TID and PERF_SAMPLE_TIME are always set. */
	const void *task = &prefix->sample.array[has_identifier + 1];
	u32 chain = sizeof(struct perf_event_header) + event->fixed_size, regs, dump, tail;
	u32 size = prefix->header.size, dump_size = 0, valid_size = 0;
	struct ehabi_record *record;
	union perf_event *copy;
	u64 time;

	if (attr->sample_type & PERF_SAMPLE_READ)
		chain = skip_read_values(ring, chain, attr->read_format);
	regs = chain + (1 + read_u64(ring, chain)) * sizeof(u64);
	if (attr->sample_type & PERF_SAMPLE_RAW)
		regs = skip_raw_data(ring, regs);
	dump = regs + sizeof(u64) + (read_u64(ring, regs) ? event->regs_size : 0);

	/* A dump that the kernel has clipped at TASK_SIZE may be a multiple of 4 bytes only. */
	tail = dump;
	if (event->dump_size) {
		dump_size = read_u64(ring, dump);
		tail += sizeof(u64) + dump_size;
	}
	if (dump_size) {
		valid_size = read_u64(ring, tail);
		tail += sizeof(u64);
	}

	memcpy(&time, task + sizeof(record->task), sizeof(time));
	record = ehabi_queue__insert(queue, time, dump + size - tail + valid_size);
	if (!record)
		return NULL;

	copy = (void *)record->data;
	ehabi_ring__copy(ring, 0, copy, dump);
	if (tail != size)
		ehabi_ring__copy(ring, tail, (void *)copy + dump, size - tail);
	copy->header.size = dump + size - tail;

	memcpy(&record->task, task, sizeof(record->task));
	record->event = event;
	record->chain_offset = chain;
	record->regs_offset = regs;
	record->tail_offset = dump;
	record->stack_size = valid_size;
	ehabi_ring__set_stack(ring, dump + sizeof(u64), record);
	return record;
}

/* Copy the bytes from @start to @end, of which there are usually none, and return the end. */
static void *append_bytes(void *output, const void *start, const void *end)
{
	return start == end ? output : mempcpy(output, start, end - start);
}

/*
 * Copy the fields of a sample up to the end of its call chain, and return the end of the copy.
 * If the task is 32-bit, omit the kernel's own user frames. @max_frames receives the number of
 * frames that can be appended after a PERF_CONTEXT_USER.
 */
u64 *ehabi_sample__begin_output(const struct ehabi_record *record, union perf_event *output,
				u32 *max_frames)
{
	const union perf_event *sample = (const void *)record->data;
	const struct ip_callchain *chain = (const void *)sample + record->chain_offset;
	const u64 *abi = (const void *)sample + record->regs_offset;
	u32 nr_free_words = (USHRT_MAX - sample->header.size) / sizeof(u64);
	u32 nr_entries = chain->nr, nr_frames = 0, max_stack = record->event->max_stack;
	u64 *entry = mempcpy(output, sample, record->chain_offset + sizeof(chain->nr));

	for (u32 i = 0; i < nr_entries; i++) {
		if (chain->ips[i] == PERF_CONTEXT_USER && *abi == PERF_SAMPLE_REGS_ABI_32)
			break;
		nr_frames += chain->ips[i] < PERF_CONTEXT_MAX;
		*entry++ = chain->ips[i];
	}

	*max_frames = max_stack > nr_frames ? max_stack - nr_frames : 0;
	if (*max_frames >= nr_free_words)
		*max_frames = nr_free_words ? nr_free_words - 1 : 0;
	return entry;
}

static void *copy_requested_regs(u64 *output, const u64 *abi, const struct ehabi_event *event)
{
	const u64 *value = abi + 1;

	*output++ = *abi;
	for (u64 mask = *abi ? event->regs_mask : 0; mask; mask &= mask - 1, value++) {
		if (mask & -mask & event->output_regs_mask)
			*output++ = *value;
	}
	return output;
}

/* Complete @output, whose call chain ends at @chain_end. */
void ehabi_sample__end_output(const struct ehabi_record *record, union perf_event *output,
			      u64 *chain_end)
{
	const union perf_event *sample = (const void *)record->data;
	const struct ip_callchain *old_chain = (const void *)sample + record->chain_offset;
	struct ip_callchain *chain = (void *)output + record->chain_offset;
	const void *raw = old_chain->ips + old_chain->nr;
	const void *regs = (const void *)sample + record->regs_offset;
	const void *tail = (const void *)sample + record->tail_offset;
	void *end = append_bytes(chain_end, raw, regs);

	if (record->event->output_regs_mask)
		end = copy_requested_regs(end, regs, record->event);
	end = append_bytes(end, tail, (const void *)sample + sample->header.size);

	chain->nr = chain_end - chain->ips;
	output->header.size = end - (void *)output;
}
