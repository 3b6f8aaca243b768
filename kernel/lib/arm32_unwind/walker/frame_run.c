// SPDX-License-Identifier: GPL-2.0
/*
 * The outer frames of a deep stack are mostly those of the previous sample, so each CPU saves a
 * run of them. If a walk reaches the pc and sp of a saved frame, the same rule applies and reads
 * the same slot. If that slot has the saved value, the next frame is the saved one too, and so on.
 * Comparing the slots costs a third of unwinding the frames.
 */
#include "frame_run.h"

static bool has_same_region(const struct fast_frame *a, const struct fast_frame *b)
{
	return a->region_start == b->region_start && a->region_size == b->region_size &&
	       a->key_offset == b->key_offset;
}

/* Reads @reg from @slot, unless that belongs to a callee of the frame at @sp. */
static bool restore_reg(struct user_walker *walker, u32 *reg, u32 slot, u32 sp)
{
	if (slot < sp)
		return true;
	if (!user_unwind_check_stack(walker, slot, slot + 4, 0))
		return false;
	*reg = arch_user_unwind_load_word(slot);
	return true;
}

/* Moves @frame past the frames of the run from @saved on, if all of them are on the stack. */
static noinline bool replay_run(struct user_walker *walker, struct fast_frame *frame,
				const struct saved_frame *saved, u64 *caller)
{
	const struct frame_run *run = walker->saved_run;
	const struct saved_frame *end = run->frames + MAX_RUN_LENGTH;
	u32 checked_end = frame->checked_end, r7 = frame->r7, r11 = frame->r11;

	for (; saved != end; saved++) {
		u32 slot = saved->slot, pc = saved->pc;

		if (unlikely(slot >= checked_end)) {
			checked_end = user_unwind_check_stack(walker, slot, slot + 4, 0);
			if (!checked_end)
				return false;
		}
		if (arch_user_unwind_load_word(slot) != pc)
			return false;
		*caller++ = get_call_address(pc);
	}
	if (!restore_reg(walker, &r7, run->r7_slot, frame->sp) ||
	    !restore_reg(walker, &r11, run->r11_slot, frame->sp))
		return false;

	*frame = run->outermost;
	frame->r7 = r7;
	frame->r11 = r11;
	frame->checked_end = checked_end;
	walker->walk.regs[ARM32_PC] = end[-1].pc;
	return true;
}

/* Makes the saved run @nr_inner frames from @inner, and then those that it has from @outer on. */
static void save_frames(struct frame_run *run, const struct saved_frame *inner, u32 nr_inner,
			struct saved_frame *outer)
{
	memcpy(outer - nr_inner, inner, nr_inner * sizeof(*inner));
	run->length = run->frames + MAX_RUN_LENGTH - outer + nr_inner;
}

static __always_inline void update_slot(u32 *slot, u32 cfa, u32 field, u32 packed)
{
	if (packed & field)
		*slot = cfa - get_packed_bytes(field, packed);
}

/**
 * user_unwind_frame_run() - unwind a run of frames, reusing and updating the saved run
 * @walker: the walker of a sample, in the fast path
 * @position: the current frame, which is updated
 * @caller: receives the address of each new frame
 * @end: the end of the space at @caller, at most MAX_RUN_LENGTH entries away
 *
 * Return: the entry after the last one that was stored.
 */
u64 *user_unwind_frame_run(struct user_walker *walker, struct fast_frame *position, u64 *caller,
			   u64 *end)
{
	struct frame_run *run = walker->saved_run;
	struct saved_frame *run_end = run->frames + MAX_RUN_LENGTH, *saved = run_end;
	/* The scratch memory is unused between analyses. */
	struct saved_frame *inner = (struct saved_frame *)walker->scratch, *next = inner;
	unsigned long epoch = READ_ONCE(user_unwind_regions_epoch);
	u32 r7_slot = 0, r11_slot = 0, packed, sp;
	struct fast_frame frame = *position;

	if (run->epoch == epoch && has_same_region(&run->outermost, &frame))
		saved -= run->length;

	while (caller != end && !(frame.packed & PACKED_FLAGS)) {
		packed = frame.packed;
		if (!unwind_frame(walker, &frame, packed, 0, false, caller))
			break;
		caller++;
		sp = frame.sp;
		update_slot(&r7_slot, sp, PACKED_R7_SLOT, packed);
		update_slot(&r11_slot, sp, PACKED_R11_SLOT, packed);
		*next++ = (struct saved_frame){
			.slot = sp - get_packed_bytes(PACKED_PC_SLOT, packed),
			.pc = walker->walk.regs[ARM32_PC],
			.sp = sp,
		};

		while (saved != run_end && saved->sp < sp)
			saved++;
		if (saved == run_end || saved->sp != sp || saved->pc != next[-1].pc)
			continue;

		*position = frame;
		saved++;
		if (run_end - saved <= end - caller &&
		    replay_run(walker, position, saved, caller)) {
			save_frames(run, inner, next - inner, saved);
			if (run->r7_slot < sp)
				run->r7_slot = r7_slot;
			if (run->r11_slot < sp)
				run->r11_slot = r11_slot;
			return caller + (run_end - saved);
		}
		/* One attempt bounds the wasted work. */
		saved = run_end;
	}

	*position = frame;
	save_frames(run, inner, next - inner, run_end);
	run->epoch = epoch;
	run->outermost = frame;
	run->r7_slot = r7_slot;
	run->r11_slot = r11_slot;
	return caller;
}
