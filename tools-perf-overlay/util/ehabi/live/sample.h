/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_SAMPLE_H
#define __PERF_EHABI_LIVE_SAMPLE_H

#include <linux/perf_event.h>

#include "events.h"
#include "queue.h"

struct ehabi_ring;
union perf_event;

struct ehabi_record *ehabi_sample__enqueue(struct ehabi_ring *ring, const union perf_event *prefix,
					   const struct ehabi_event *event,
					   struct ehabi_queue *queue);
u64 *ehabi_sample__begin_output(const struct ehabi_record *record, union perf_event *output,
				u32 *max_frames);
void ehabi_sample__end_output(const struct ehabi_record *record, union perf_event *output,
			      u64 *chain_end);

/* Return the ABI of the user registers, followed by their values unless it is ABI_NONE. */
static inline u64 *ehabi_sample__get_regs(struct ehabi_record *record)
{
	return (void *)record->data + record->regs_offset;
}

#endif /* __PERF_EHABI_LIVE_SAMPLE_H */
