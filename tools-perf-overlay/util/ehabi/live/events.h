/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_EVENTS_H
#define __PERF_EHABI_LIVE_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct evsel;
struct record_opts;

/**
 * struct ehabi_event - an event whose stack dumps are unwound
 * @evsel: its attributes are the kernel's until ehabi_events__restore_attrs()
 * @regs_mask: the user registers that the kernel samples
 * @output_regs_mask: those that the user has asked for
 * @regs_size: the size of the values of @regs_mask in a sample
 * @fixed_size: the size of the fields from PERF_SAMPLE_IDENTIFIER to PERF_SAMPLE_PERIOD
 * @dump_size: the requested size of a stack dump
 * @max_stack: the maximum number of kernel and user frames
 * @excludes_perf: its filter omits the samples of perf's main thread
 */
struct ehabi_event {
	struct evsel *evsel;
	u64 regs_mask;
	u64 output_regs_mask;
	u32 regs_size;
	u32 fixed_size;
	u32 dump_size;
	u32 max_stack;
	bool excludes_perf;
};

/**
 * struct ehabi_events - the events of an evlist that use --call-graph ehabi
 * @entries: sorted by the address of the evsel
 * @nr_entries: the number of @entries
 * @nr_samples_per_wakeup: the smallest number of samples that wakes the reader
 * @max_pinned_size: the number of bytes that may stay in a ring buffer after they have been read
 * @ring_size: the size of each ring buffer in bytes
 */
struct ehabi_events {
	struct ehabi_event *entries;
	size_t nr_entries;
	unsigned int nr_samples_per_wakeup;
	size_t max_pinned_size;
	size_t ring_size;
};

int ehabi_events__configure(struct ehabi_events *events, struct evlist *evlist,
			    struct record_opts *opts);
void ehabi_events__restore_attrs(struct ehabi_events *events, struct evlist *evlist);
struct ehabi_event *ehabi_events__find(const struct ehabi_events *events, struct evsel *evsel);

#endif /* __PERF_EHABI_LIVE_EVENTS_H */
