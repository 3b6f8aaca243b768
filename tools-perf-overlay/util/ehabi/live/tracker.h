/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_TRACKER_H
#define __PERF_EHABI_LIVE_TRACKER_H

#include <linux/hashtable.h>
#include <linux/types.h>

#include "process.h"
#include "queue.h"

struct ehabi_reader;

/**
 * struct ehabi_tracker - the address spaces of all processes at the time of the current record
 * @reader: has the records after the current one
 * @processes: &struct ehabi_process by pid
 * @files: the list of &struct ehabi_file
 * @time: the timestamp of the current record
 * @batch: the number of the current batch, from 1
 * @batch_end_time: the timestamp of the last record of the current batch
 * @batch_realtime: a CLOCK_REALTIME after @batch_end_time
 * @next_sweep_time: when to look for processes and files to free
 * @is_in_loss: side-band records may have been lost up to the current record
 * @lacks_records: the events miss side-band records, so @is_in_loss never ends
 */
struct ehabi_tracker {
	struct ehabi_reader *reader;
	DECLARE_HASHTABLE(processes, 8);
	struct list_head files;
	u64 time;
	u64 batch;
	u64 batch_end_time;
	u64 batch_realtime;
	u64 next_sweep_time;
	bool is_in_loss;
	bool lacks_records;
};

void ehabi_tracker__init(struct ehabi_tracker *tracker, struct ehabi_reader *reader,
			 bool lacks_records);
void ehabi_tracker__exit(struct ehabi_tracker *tracker);
void ehabi_tracker__advance(struct ehabi_tracker *tracker, const struct ehabi_record *record);
void ehabi_tracker__invalidate(struct ehabi_tracker *tracker);
struct ehabi_process *ehabi_tracker__get_process(struct ehabi_tracker *tracker,
						 struct ehabi_task_id task);
void ehabi_tracker__rescan(struct ehabi_tracker *tracker, struct ehabi_process *process, pid_t tid);
void ehabi_tracker__sweep(struct ehabi_tracker *tracker);

#endif /* __PERF_EHABI_LIVE_TRACKER_H */
