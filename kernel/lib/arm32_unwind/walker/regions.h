/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of regions.c. */
#ifndef _ARM_USER_UNWIND_REGIONS_H
#define _ARM_USER_UNWIND_REGIONS_H

#include <linux/mm_types.h>
#include <linux/sched.h>

/**
 * struct region_cursor - a walk's position in the region table of current
 * @start: the first address of the region that was last found
 * @size: its size, or 0
 * @key_offset: an address in it plus this is a key of the rule cache
 * @generation: the generation of the table at that time
 * @owner: identifies the processes with which current shares rules
 * @needs_scan: an address was in no region, and a new scan of the VMAs could find one
 */
struct region_cursor {
	u32 start;
	u32 size;
	u32 key_offset;
	unsigned long generation;
	u64 owner;
	bool needs_scan;
};

extern unsigned long user_unwind_regions_epoch;

void user_unwind_enable_regions(void);
void user_unwind_disable_regions(void);
void user_unwind_scan_regions(void);
bool user_unwind_are_regions_outdated(void);
void user_unwind_invalidate_vma(struct vm_area_struct *vma);
void user_unwind_invalidate_range(struct mm_struct *mm, unsigned long start, unsigned long end);
void user_unwind_init_cursor(struct region_cursor *cursor);
bool user_unwind_seek_region(struct region_cursor *cursor, u32 addr);

/* Both counts only increase, so their sum changes when either does. */
static inline unsigned long get_region_generation(struct mm_struct *mm)
{
	return READ_ONCE(mm->context.user_unwind.generation) + READ_ONCE(user_unwind_regions_epoch);
}

/*
 * Returns true if the region of @cursor has mapped the same code since it was found. Its keys
 * can then be used until preemption is enabled.
 */
static inline bool is_cursor_valid(const struct region_cursor *cursor)
{
	/* If an earlier read saw new code, this one sees the new generation. */
	smp_rmb();
	return cursor->generation == get_region_generation(current->mm);
}

#endif /* _ARM_USER_UNWIND_REGIONS_H */
