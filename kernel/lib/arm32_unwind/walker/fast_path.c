// SPDX-License-Identifier: GPL-2.0
/* Unwinds consecutive frames that have packed rules. */
#include <linux/perf_event.h>

#include "../regs.h"
#include "fast_path.h"
#include "frame_run.h"

/* The innermost frames differ between samples, so they are not worth saving. */
#define NR_INNER_FRAMES		8

static __always_inline bool unwind_any_frame(struct user_walker *walker, struct fast_frame *frame,
					     u64 *caller)
{
	u32 packed = frame->packed;

	if (likely(!(packed & PACKED_FLAGS)))
		return unwind_frame(walker, frame, packed, 0, true, caller);

	walker->analysis.budget -= FLAGGED_FRAME_COST;
	if (walker->analysis.budget <= 0)
		return false;
	/* Sharing subexpressions between the two cases would slow down the first. */
	OPTIMIZER_HIDE_VAR(packed);
	return unwind_frame(walker, frame, packed, packed, true, caller);
}

static __always_inline u64 *unwind_frames(struct user_walker *walker, u64 *first, u64 *end)
{
	struct arm32_walk *walk = &walker->walk;
	struct fast_frame frame = {
		.sets = user_unwind_packed_sets,
		.packed = walker->packed_rule,
		.sp = walk->regs[ARM32_SP],
		.r7 = walk->known & REG(ARM32_R7) ? walk->regs[ARM32_R7] : 0,
		.r11 = walk->known & REG(ARM32_R11) ? walk->regs[ARM32_R11] : 0,
	};
	u64 *caller = first, *stop = end;

	if (walker->stack_page == (frame.sp & PAGE_MASK))
		frame.checked_end = walker->stack_page + PAGE_SIZE;
	load_region(&frame, &walker->region);

	if (walker->saved_run && end - first > NR_INNER_FRAMES)
		stop = first + NR_INNER_FRAMES;
	while (unwind_any_frame(walker, &frame, caller)) {
		struct fast_frame copy;

		if (likely(++caller != stop))
			continue;
		if (stop == end)
			break;
		/* Passing a copy lets @frame stay in registers. */
		copy = frame;
		caller = user_unwind_frame_run(walker, &copy, caller, end);
		frame = copy;
		stop = end;
		if (caller == end)
			break;
	}
	if (caller == first)
		return caller;

	walk->regs[ARM32_SP] = frame.sp;
	walk->regs[ARM32_R7] = frame.r7;
	walk->regs[ARM32_R11] = frame.r11;
	walk->known = REG(ARM32_SP) | REG(ARM32_PC) | (frame.r7 ? REG(ARM32_R7) : 0) |
		      (frame.r11 ? REG(ARM32_R11) : 0);
	walk->is_return_address = true;
	/* Otherwise the fields stay live in the loop, in case it ends. */
	OPTIMIZER_HIDE_VAR(frame.packed);
	unpack_rule(frame.packed, &walk->rule);
	return caller;
}

/**
 * user_unwind_cached_frames() - advance a walk through frames that have packed rules
 * @walker: a walker with a packed_rule
 * @callers: receives the address of each new frame
 *
 * Return: the entry of @callers after the last one that was stored.
 */
u64 *user_unwind_cached_frames(struct user_walker *walker, u64 *callers)
{
	/* The second bound limits how long a faultable unwind disables preemption. */
	s32 max_frames = min3((s32)walker->walk.frames_left, PERF_MAX_STACK_DEPTH,
			      (walker->analysis.budget - FAST_PATH_COST) / FAST_FRAME_COST);
	u32 sp = walker->walk.regs[ARM32_SP];
	unsigned int load_flags;
	u64 *end = callers;

	if (max_frames <= 0 || sp % 4 || sp >= MAX_STACK_ADDRESS)
		return callers;

	/* Charge in advance, so that page checks and seeks can use only what the frames leave. */
	walker->analysis.budget -= FAST_PATH_COST + max_frames * FAST_FRAME_COST;
	rcu_read_lock_sched();
	if (is_cursor_valid(&walker->region)) {
		pagefault_disable();
		load_flags = arch_user_unwind_begin_loads();
		end = unwind_frames(walker, callers, callers + max_frames);
		arch_user_unwind_end_loads(load_flags);
		pagefault_enable();
	}
	rcu_read_unlock_sched();

	walker->packed_rule = 0;
	walker->walk.frames_left -= end - callers;
	walker->analysis.budget += (max_frames - (end - callers)) * FAST_FRAME_COST;
	return end;
}
