/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one walk of a user stack, and the cost of each of its operations. */
#ifndef _ARM_USER_UNWIND_WALKER_H
#define _ARM_USER_UNWIND_WALKER_H

#include <linux/arm32_unwind.h>

/*
 * The architecture provides:
 *
 * arch_user_unwind_is_supported(): whether this CPU can do the following.
 * arch_user_unwind_set_regs(): sets the registers and flags of a walk.
 * arch_user_unwind_is_mm_active(): whether user accesses go to that address space.
 * arch_user_unwind_may_read(): whether user mode may read an address, and it is normal memory.
 *	A read from a device can have side effects, or raise an abort that no fixup handles.
 *	This must work in any context, without locks.
 * arch_user_unwind_begin_loads(), arch_user_unwind_end_loads(): enclose calls of the next two.
 * arch_user_unwind_mask_address(): keeps speculative loads out of kernel memory.
 * arch_user_unwind_load_word(): reads user memory, and returns 0 on a fault.
 *
 * It also has a member user_unwind in mm_context_t and in thread_struct.
 */
#include <asm/user_unwind.h>

#include "regions.h"

/* Each copy from user memory switches PAN off and on, so the windows buffer blocks. */
#define STACK_BLOCK_SIZE	128
#define CODE_BLOCK_SIZE		256

/* These are in the units of analysis/budget.h. */
#define FAST_PATH_COST		8
#define FAST_FRAME_COST		4
#define FLAGGED_FRAME_COST	3	/* in addition */
#define SLOW_FRAME_COST		15
#define PAGE_CHECK_COST		3
#define REGION_SEEK_COST	8
#define BLOCK_READ_COST		9
#define READ_BYTES_PER_UNIT	32
#define HASH_BLOCK_COST		6

#define NR_CODE_EXTENTS		3

/* Identifies a superset of the code that an analysis has read. Unused extents are empty. */
struct code_digest {
	u32 hash;
	struct code_extent {
		u32 start;
		u32 size;
	} extents[NR_CODE_EXTENTS];
};

/**
 * enum miss_policy - what a walk does at an address that has no cached rule
 * @MISS_STOP: stop, as a faultable unwind will follow
 * @MISS_VERIFY: check that it is a return address, and end the chain with it
 * @MISS_ANALYSE: analyse the code that is mapped, within the budget
 * @MISS_FAULT: analyse the code, with page faults. The walk may sleep.
 */
enum miss_policy {
	MISS_STOP,
	MISS_VERIFY,
	MISS_ANALYSE,
	MISS_FAULT,
};

/**
 * struct user_walker - the state of a walk of current's stack
 * @walk: its position
 * @analysis: the means to derive rules. Its budget pays for the whole walk.
 * @region: the region of the last address that was looked up
 * @miss_policy: see &enum miss_policy
 * @packed_rule: the rule of @walk if its pc is in @region and it can be packed, or else 0
 * @saved_run: frames of earlier samples, if the stack is likely to be deep, or else NULL
 * @uretprobe: the innermost hijacked return address that the walk has not passed
 * @probe: the uprobe whose handlers are running, or NULL
 * @probed_pc: its address
 * @stack_page: the last page of stack that was found to be normal memory
 * @code_page: the same for code
 * @digest: the code that an analysis outside any region has read
 * @is_digest_valid: @digest covers every read so far
 * @stack_block: the contents of the stack window
 * @code_block: the contents of the code window
 * @scratch: the working memory of the analysis
 */
struct user_walker {
	struct arm32_walk walk;
	struct arm32_analysis analysis;
	struct region_cursor region;
	enum miss_policy miss_policy;
	u32 packed_rule;
	struct frame_run *saved_run;
	struct return_instance *uretprobe;
	const struct arch_uprobe *probe;
	u32 probed_pc;
	u32 stack_page;
	u32 code_page;
	struct code_digest digest;
	bool is_digest_valid;
	u32 stack_block[STACK_BLOCK_SIZE / 4];
	u32 code_block[CODE_BLOCK_SIZE / 4];
	u64 scratch[];
};

static inline size_t get_walker_size(void)
{
	return sizeof(struct user_walker) + arm32_get_scratch_size();
}

static inline bool is_faultable(const struct user_walker *walker)
{
	return walker->miss_policy == MISS_FAULT;
}

#endif /* _ARM_USER_UNWIND_WALKER_H */
