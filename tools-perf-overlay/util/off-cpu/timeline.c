// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the intervals in which threads were blocked. Each is three consecutive entries of one
 * thread: a sample, a switch out and a switch in. They arrive in any order, because a thread can
 * wake up on another CPU, and each CPU has its own ring buffer.
 */
#include "timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#define MIN_CAPACITY		64

/* How long to keep an entry outside any interval, in case its sample is written late */
#define UNMATCHED_ENTRY_TIMEOUT	NSEC_PER_SEC

/* Take ownership of @entry.sample. Return 0 or -ENOMEM. */
int off_cpu_timeline__add(struct off_cpu_timeline *timeline, struct off_cpu_entry entry)
{
	if (timeline->nr_entries == timeline->capacity) {
		size_t capacity = max_t(size_t, 2 * timeline->capacity, MIN_CAPACITY);
		void *entries = realloc(timeline->entries, capacity * sizeof(entry));

		if (!entries) {
			free(entry.sample);
			return -ENOMEM;
		}
		timeline->entries = entries;
		timeline->capacity = capacity;
	}
	timeline->entries[timeline->nr_entries++] = entry;
	return 0;
}

void off_cpu_timeline__exit(struct off_cpu_timeline *timeline)
{
	while (timeline->nr_entries)
		free(timeline->entries[--timeline->nr_entries].sample);
	zfree(&timeline->entries);
	timeline->capacity = 0;
}

static int compare_entries(const void *a, const void *b)
{
	const struct off_cpu_entry *first = a, *second = b;

	if (first->tid != second->tid)
		return first->tid < second->tid ? -1 : 1;
	if (first->time != second->time)
		return first->time < second->time ? -1 : 1;
	return (int)first->type - (int)second->type;
}

/* Return the entry after @entry if it is of the same thread and not later than @now, or NULL. */
static struct off_cpu_entry *get_next_entry(const struct off_cpu_timeline *timeline,
					    struct off_cpu_entry *entry, u64 now)
{
	struct off_cpu_entry *next = entry + 1;

	return next < timeline->entries + timeline->nr_entries && next->tid == entry->tid &&
	       next->time <= now ? next : NULL;
}

/* If @entry is a sample, return its switch out. Otherwise, or if that is missing, NULL. */
static struct off_cpu_entry *find_switch_out(const struct off_cpu_timeline *timeline,
					     struct off_cpu_entry *entry, u64 now)
{
	struct off_cpu_entry *next = get_next_entry(timeline, entry, now);

	return entry->type == OFF_CPU_SAMPLE && next &&
	       (next->type == OFF_CPU_BLOCK || next->type == OFF_CPU_PREEMPT) ? next : NULL;
}

/* @entry is a sample, and its switch out follows it. */
static int end_interval(struct off_cpu_timeline *timeline, struct off_cpu_entry *entry, u64 end,
			off_cpu_interval_fn emit, void *arg)
{
	u64 start = entry[1].time;

	/* Like the BPF program, count only the threads that were not runnable. */
	if (!entry->sample || entry[1].type == OFF_CPU_PREEMPT)
		return 0;

	/* The thread may have run in the meantime, and blocked elsewhere. */
	if (start < timeline->loss_time) {
		timeline->discarded_time += end - start;
		return 0;
	}
	return emit(entry->sample, start, end, arg);
}

/**
 * off_cpu_timeline__flush() - remove the complete intervals
 * @timeline: has every switch record up to @now
 * @now: later entries are left for the next call
 * @is_final: recording has stopped, so end the open intervals at @now
 * @emit: called for each interval, until it fails
 * @arg: for @emit
 *
 * Return: 0, or the error of @emit.
 */
int off_cpu_timeline__flush(struct off_cpu_timeline *timeline, u64 now, bool is_final,
			    off_cpu_interval_fn emit, void *arg)
{
	struct off_cpu_entry *entries = timeline->entries;
	u32 exited_tid = UINT32_MAX;
	size_t nr_kept = 0;
	int err = 0;

	if (!entries)
		return 0;

	qsort(entries, timeline->nr_entries, sizeof(*entries), compare_entries);
	for (size_t i = 0; i < timeline->nr_entries;) {
		struct off_cpu_entry *entry = &entries[i];
		struct off_cpu_entry *out = find_switch_out(timeline, entry, now);
		struct off_cpu_entry *next = out ? get_next_entry(timeline, out, now) : NULL;
		bool is_kept = false;

		if (entry->type == OFF_CPU_EXIT)
			exited_tid = entry->tid;

		if (next && next->type == OFF_CPU_SWITCH_IN) {
			err = err ?: end_interval(timeline, entry, next->time, emit, arg);
			i += 3;
		} else if (out && !next) {
			/* A system-wide recording has the last switch of a thread too. */
			if (is_final && entry->tid != exited_tid)
				err = err ?: end_interval(timeline, entry, now, emit, arg);
			is_kept = !is_final && entry->tid != exited_tid;
			i += 2;
		} else {
			is_kept = !is_final && entry->time + UNMATCHED_ENTRY_TIMEOUT > now;
			i++;
		}

		if (!is_kept)
			free(entry->sample);
		while (is_kept && entry < &entries[i])
			entries[nr_kept++] = *entry++;
	}
	timeline->nr_entries = nr_kept;
	return err;
}
