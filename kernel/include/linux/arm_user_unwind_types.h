/* SPDX-License-Identifier: GPL-2.0 */
/* The state that lib/arm32_unwind/walker keeps in mm_context_t and thread_struct */
#ifndef _LINUX_ARM_USER_UNWIND_TYPES_H
#define _LINUX_ARM_USER_UNWIND_TYPES_H

#include <linux/types.h>

struct code_region_table;

/**
 * struct arm_user_unwind_mm - the files whose code a process maps
 * @regions: their addresses, or NULL
 * @generation: incremented whenever @regions or the mappings that it describes change
 * @scan_generation: the generation after the last scan of the VMAs
 * @scan_time: the time of that scan, in jiffies
 * @private_id: identifies a non-dumpable process and its forks, or is 0 until it is needed
 */
struct arm_user_unwind_mm {
	struct code_region_table __rcu *regions;
	unsigned long generation;
	unsigned long scan_generation;
	unsigned long scan_time;
	u32 private_id;
};

/**
 * struct arm_user_unwind_task - a task's request for a faultable unwind
 * @work: runs the unwind
 * @is_queued: @work is on the task's list
 * @is_pending: the unwind has been requested and has not finished
 * @last_time: when the last unwind finished, in jiffies
 * @last_pc: its user pc
 * @last_regs_hash: a hash of its user registers
 */
struct arm_user_unwind_task {
	struct callback_head work;
	unsigned long is_queued;
	unsigned long is_pending;
	unsigned long last_time;
	u32 last_pc;
	u32 last_regs_hash;
};

#endif /* _LINUX_ARM_USER_UNWIND_TYPES_H */
