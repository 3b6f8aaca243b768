/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of frame_run.c. */
#ifndef _ARM_USER_UNWIND_FRAME_RUN_H
#define _ARM_USER_UNWIND_FRAME_RUN_H

#include <linux/perf_event.h>

#include "fast_step.h"

#define MAX_RUN_LENGTH	PERF_MAX_STACK_DEPTH

/**
 * struct saved_frame - a frame of a run
 * @slot: the address of the stack word from which @pc was read
 * @pc: its return address
 * @sp: its sp
 */
struct saved_frame {
	u32 slot;
	u32 pc;
	u32 sp;
};

/**
 * struct frame_run - consecutive frames in one region, whose packed rules have no flags
 * @epoch: the user_unwind_regions_epoch in which the keys of the region are valid
 * @outermost: the region, and the rule and sp of the last frame
 * @r7_slot: the highest address from which the run restores r7, or 0
 * @r11_slot: the same for r11
 * @length: the number of frames
 * @frames: ends with those frames, innermost first
 */
struct frame_run {
	unsigned long epoch;
	struct fast_frame outermost;
	u32 r7_slot;
	u32 r11_slot;
	u32 length;
	struct saved_frame frames[MAX_RUN_LENGTH];
};

u64 *user_unwind_frame_run(struct user_walker *walker, struct fast_frame *frame, u64 *caller,
			   u64 *end);

#endif /* _ARM_USER_UNWIND_FRAME_RUN_H */
