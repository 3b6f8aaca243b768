/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The step from a frame that has a packed rule to a caller that has one, with the state of the
 * walk in registers. It never ends a chain: if it is not certain to succeed, it changes nothing,
 * and arm32_walk_step() then takes that step with all of its checks.
 */
#ifndef _ARM_USER_UNWIND_FAST_STEP_H
#define _ARM_USER_UNWIND_FAST_STEP_H

#include "packed_rule.h"
#include "rule_cache.h"
#include "uaccess.h"

/**
 * struct fast_frame - the registers and the rule of a frame
 * @packed: its rule
 * @sp: its sp
 * @r7: its r7, or 0 if that is unknown. No frame can be at that address.
 * @r11: likewise
 * @checked_end: the stack from @sp to this address is normal memory
 * @region_start: the start of the cursor's region
 * @region_size: its size
 * @key_offset: its key offset
 * @sets: user_unwind_packed_sets
 */
struct fast_frame {
	u32 packed;
	u32 sp;
	u32 r7;
	u32 r11;
	u32 checked_end;
	u32 region_start;
	u32 region_size;
	u32 key_offset;
	const struct packed_set *sets;
};

/* As in arm32_walk_get_address() */
static __always_inline u32 get_call_address(u32 return_address)
{
	return (return_address & ~ARM32_THUMB) - 1;
}

static __always_inline void load_region(struct fast_frame *frame,
					const struct region_cursor *region)
{
	frame->region_start = region->start;
	frame->region_size = region->size;
	frame->key_offset = region->key_offset;
}

static __always_inline void load_optional_reg(u32 *reg, u32 cfa, u32 field, u32 packed)
{
	if (packed & field)
		*reg = arch_user_unwind_load_word(cfa - get_packed_bytes(field, packed));
}

/*
 * Moves @frame to its caller and stores that, or returns false. @packed is the rule of @frame, and
 * @flags is the constant 0 if that has none. Without @may_seek, the region stays the same.
 */
static __always_inline bool unwind_frame(struct user_walker *walker, struct fast_frame *frame,
					 u32 packed, u32 flags, bool may_seek, u64 *caller)
{
	u32 cfa = get_packed_bytes(PACKED_OFFSET, packed);
	u32 pc, sp, slot, caller_packed;

	if (flags & PACKED_NO_CALLER) {
		if ((flags & PACKED_NO_CALLER) == PACKED_NO_CALLER)
			return false;
		cfa += flags & PACKED_BASE_R7 ? frame->r7 : frame->r11;
		if (cfa % 4 || cfa < frame->sp + get_packed_depth(packed) ||
		    !(flags & PACKED_BASE_R7 ? frame->r7 : frame->r11))
			return false;
	} else {
		cfa += frame->sp;
	}
	if (unlikely(cfa > frame->checked_end)) {
		frame->checked_end =
			user_unwind_check_stack(walker, cfa - min(cfa - frame->sp, MAX_SLOT_DEPTH),
						cfa, frame->checked_end);
		if (!frame->checked_end)
			return false;
	}

	cfa = arch_user_unwind_mask_address(cfa);
	slot = cfa - get_packed_bytes(PACKED_PC_SLOT, packed);
	pc = arch_user_unwind_load_word(slot);
	sp = cfa;
	if (flags & PACKED_SP_SAVED) {
		sp = arch_user_unwind_load_word(slot - 4);
		if (sp % 4 || sp < cfa || sp > MAX_STACK_ADDRESS)
			return false;
	}

	if (unlikely(pc - frame->region_start >= frame->region_size)) {
		if (!may_seek)
			return false;
		walker->analysis.budget -= REGION_SEEK_COST;
		if (walker->analysis.budget <= 0 || !user_unwind_seek_region(&walker->region, pc))
			return false;
		load_region(frame, &walker->region);
	}
	if (unlikely(!lookup_packed_rule(frame->sets, pc + frame->key_offset, &caller_packed)))
		return false;

	load_optional_reg(&frame->r7, cfa, PACKED_R7_SLOT, packed);
	load_optional_reg(&frame->r11, cfa, PACKED_R11_SLOT, packed);
	if (flags & PACKED_R7_UNDEFINED)
		frame->r7 = 0;
	if (flags & PACKED_R11_UNDEFINED)
		frame->r11 = 0;
	frame->packed = caller_packed;
	frame->sp = sp;
	walker->walk.regs[ARM32_PC] = pc;
	*caller = get_call_address(pc);
	return true;
}

#endif /* _ARM_USER_UNWIND_FAST_STEP_H */
