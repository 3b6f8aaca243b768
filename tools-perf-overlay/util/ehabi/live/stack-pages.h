/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_STACK_PAGES_H
#define __PERF_EHABI_LIVE_STACK_PAGES_H

#include <sys/types.h>
#include <linux/types.h>

#define EHABI_NR_UNMAPPED_PAGES	8

/* A stack page that was missing from @nr_samples dumps */
struct ehabi_unmapped_page {
	u32 addr;
	u32 nr_samples;
};

/**
 * struct ehabi_stack_pages - when to map the stack pages of one program; initially all zeros
 * @nr_samples: the number of its samples
 * @unmapped_pages: indexed by page number
 */
struct ehabi_stack_pages {
	u64 nr_samples;
	struct ehabi_unmapped_page unmapped_pages[EHABI_NR_UNMAPPED_PAGES];
};

void ehabi_stack_pages__add_sample(struct ehabi_stack_pages *pages, pid_t tid, u32 sp,
				   u32 dump_size);
void ehabi_stack_pages__fault_in_frame(struct ehabi_stack_pages *pages, pid_t tid, u32 start,
				       u32 end);

#endif /* __PERF_EHABI_LIVE_STACK_PAGES_H */
