/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_READER_H
#define __PERF_EHABI_LIVE_READER_H

#include <stdbool.h>
#include <linux/types.h>

struct ehabi_events;
struct ehabi_reader;
struct ehabi_record;
struct ehabi_side_band;
struct evlist;

struct ehabi_reader *ehabi_reader__new(struct evlist *evlist, const struct ehabi_events *events,
				       const struct ehabi_side_band *side_band, bool low_latency);
void ehabi_reader__delete(struct ehabi_reader *reader);

int ehabi_reader__begin_batch(struct ehabi_reader *reader, u64 *end_time);
struct ehabi_record *ehabi_reader__take_record(struct ehabi_reader *reader, u64 end_time);
u64 ehabi_reader__get_loss_time(struct ehabi_reader *reader);
bool ehabi_reader__visit_backlog(struct ehabi_reader *reader,
				 bool (*visit)(const struct ehabi_record *record, void *arg),
				 void *arg);

#endif /* __PERF_EHABI_LIVE_READER_H */
