/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_OFF_CPU_TIMELINE_H
#define __PERF_OFF_CPU_TIMELINE_H

#include <stddef.h>
#include <linux/types.h>

/* Entries with equal times sort in this order. */
enum off_cpu_entry_type {
	OFF_CPU_SWITCH_IN,
	OFF_CPU_SAMPLE,
	OFF_CPU_BLOCK,
	OFF_CPU_PREEMPT,
	OFF_CPU_EXIT,
};

/**
 * struct off_cpu_entry - a record about one thread
 * @time: its timestamp
 * @tid: the thread
 * @type: what happened
 * @sample: for OFF_CPU_SAMPLE, a copy from malloc(), or NULL to ignore the interval
 */
struct off_cpu_entry {
	u64 time;
	u32 tid;
	enum off_cpu_entry_type type;
	void *sample;
};

/**
 * struct off_cpu_timeline - the records that are not part of a complete interval yet
 * @entries: in any order
 * @nr_entries: the number of @entries
 * @capacity: the number of allocated @entries
 * @loss_time: records from before this time have been lost
 * @discarded_time: the total length of the intervals that were discarded because of that
 *
 * A zero-initialized timeline is empty.
 */
struct off_cpu_timeline {
	struct off_cpu_entry *entries;
	size_t nr_entries;
	size_t capacity;
	u64 loss_time;
	u64 discarded_time;
};

/* Receives the sample of a thread that was blocked from @start to @end. Returns 0 or an error. */
typedef int (*off_cpu_interval_fn)(void *sample, u64 start, u64 end, void *arg);

int off_cpu_timeline__add(struct off_cpu_timeline *timeline, struct off_cpu_entry entry);
int off_cpu_timeline__flush(struct off_cpu_timeline *timeline, u64 now, bool is_final,
			    off_cpu_interval_fn emit, void *arg);
void off_cpu_timeline__exit(struct off_cpu_timeline *timeline);

#endif /* __PERF_OFF_CPU_TIMELINE_H */
