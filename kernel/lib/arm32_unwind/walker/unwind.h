/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of unwind.c. */
#ifndef _ARM_USER_UNWIND_UNWIND_H
#define _ARM_USER_UNWIND_UNWIND_H

#include <linux/perf_event.h>

#include "walker.h"

/* Limits a sample to under 25,000 instructions. */
#define SAMPLE_BUDGET		1010

/**
 * struct sample_unwind - the parameters and results of the unwind within a sample
 * @budget: the work that it may do
 * @miss_policy: any but MISS_FAULT
 * @needs_scan: set if a scan of the VMAs could make later samples cheaper
 */
struct sample_unwind {
	s32 budget;
	enum miss_policy miss_policy;
	bool needs_scan;
};

int user_unwind_alloc_walkers(void);
void user_unwind_free_walkers(void);
struct user_walker *user_unwind_get_cpu_walker(void);
void user_unwind_put_cpu_walker(struct user_walker *walker);
enum arm32_unwind_status user_unwind_sample(struct perf_callchain_entry_ctx *entry,
					    struct pt_regs *regs, struct sample_unwind *unwind);
enum arm32_unwind_status user_unwind_faultable(struct pt_regs *regs,
					       const struct arch_uprobe *probe, u64 *callers,
					       u32 *nr_callers);

#endif /* _ARM_USER_UNWIND_UNWIND_H */
