/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_WALK_H
#define __PERF_EHABI_WALK_H

#include <linux/arm32_unwind.h>
#include <linux/types.h>

#include "binary.h"

/**
 * struct ehabi_mapping - a range of a process's address space
 * @start: its first address
 * @size: its length in bytes
 * @offset_bias: an address plus this is its file offset
 * @binary: NULL if the range is not executable
 */
struct ehabi_mapping {
	u32 start;
	u32 size;
	u32 offset_bias;
	struct ehabi_binary *binary;
};

/**
 * struct ehabi_walk - the state of unwinding one sample
 * @core: the caller sets its registers, its stack and its frames_left
 * @find_mapping: sets @mapping if the address is mapped; set by the caller
 * @first_pc_type: EHABI_PC_USER_SAMPLE or EHABI_PC_KERNEL_ENTRY
 * @mapping: that of the last address looked up, or all zeros. After a successful step,
 *	that is the address of the current frame.
 * @info: the data for the last address looked up; valid until the next lookup
 * @uncached_info: storage for an @info that is not in a cache
 * @source: the source of the rule that the last step applied
 * @crossed_signal_frame: the walk has unwound a signal frame
 * @status: why the walk ended
 * @rules_conflict: the walk ended because two rules led to different callers
 */
struct ehabi_walk {
	struct arm32_walk core;
	void (*find_mapping)(struct ehabi_walk *walk, u32 addr);
	enum ehabi_pc_type first_pc_type;
	struct ehabi_mapping mapping;
	struct ehabi_frame_info *info;
	struct ehabi_frame_info uncached_info;
	enum ehabi_source source;
	bool crossed_signal_frame;
	enum arm32_unwind_status status;
	bool rules_conflict;
};

/* Make walk->mapping that of @addr. Consecutive frames are usually in the same one. */
static inline struct ehabi_binary *ehabi_walk__find_binary(struct ehabi_walk *walk, u32 addr)
{
	if (addr - walk->mapping.start >= walk->mapping.size) {
		walk->mapping = (struct ehabi_mapping) {};
		walk->find_mapping(walk, addr);
	}
	return walk->mapping.binary;
}

#define NR_EXECVE	11
#define NR_EXECVEAT	387

static inline bool ehabi_is_exec_call(u32 r7)
{
	return r7 == NR_EXECVE || r7 == NR_EXECVEAT;
}

const struct ehabi_rules *ehabi_walk__find_rules(struct ehabi_walk *walk, u32 pc,
						 enum ehabi_pc_type pc_type);
void ehabi_walk__start(struct ehabi_walk *walk, bool in_kernel);
bool ehabi_walk__step(struct ehabi_walk *walk);
void ehabi_walk__debug_print(const struct ehabi_walk *walk, u32 addr, const char *function);

#endif /* __PERF_EHABI_WALK_H */
