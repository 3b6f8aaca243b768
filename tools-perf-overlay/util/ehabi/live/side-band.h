/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_SIDE_BAND_H
#define __PERF_EHABI_LIVE_SIDE_BAND_H

#include <api/fd/array.h>
#include <linux/types.h>

struct evlist;
struct target;

/**
 * struct ehabi_side_band - events for the mmap, exec and fork records that the tool's events miss
 * @fds: the events
 * @ring_bases: the mapping of each CPU's ring buffer, or NULL. Its records end in a timestamp.
 * @nr_rings: the number of @ring_bases, which is 0 if the tool's events suffice
 * @ring_size: the number of bytes of data in each ring buffer
 */
struct ehabi_side_band {
	struct fdarray fds;
	void **ring_bases;
	int nr_rings;
	u32 ring_size;
};

int ehabi_side_band__open(struct ehabi_side_band *side_band, struct evlist *evlist,
			  const struct target *target);
void ehabi_side_band__close(struct ehabi_side_band *side_band);

#endif /* __PERF_EHABI_LIVE_SIDE_BAND_H */
