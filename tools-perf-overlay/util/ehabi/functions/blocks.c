// SPDX-License-Identifier: GPL-2.0
/*
 * Groups the blocks between two prologues into functions. Those after the first are leaves,
 * wrappers, noreturn or shrink-wrapped.
 *
 * Functions are contiguous, so a branch joins all blocks from its source to its target, unless
 * it is a tail call. An unconditional branch is one if its target starts a function.
 */
#include "blocks.h"

#include <stdlib.h>
#include <linux/kernel.h>

/**
 * struct block_state - what is known about the block with the same index
 * @last_joined: the blocks from this one to that index are in one function
 * @jump_idx: the block that contains the jump_target, or NO_BLOCK
 * @is_start: the block may start a function
 */
struct block_state {
	u32 last_joined;
	u32 jump_idx;
	bool is_start;
};

#define NO_BLOCK		UINT32_MAX

/* Somewhat below the 1020 bytes of vldr and of the 16-bit ldr */
#define MIN_LITERAL_REACH	900

/* Return the index of the block that contains @addr, or NO_BLOCK. */
static u32 find_block(const struct ehabi_scan *scan, u32 addr)
{
	u32 low = 0, high = scan->nr_blocks;

	if (addr < scan->blocks[0].start || addr >= scan->end)
		return NO_BLOCK;

	while (high - low > 1) {
		u32 middle = low + (high - low) / 2;

		if (scan->blocks[middle].start <= addr)
			low = middle;
		else
			high = middle;
	}
	return low;
}

static void join_blocks(struct block_state *states, u32 a, u32 b)
{
	u32 first = min(a, b), last = max(a, b);

	if (last != NO_BLOCK)
		states[first].last_joined = max(states[first].last_joined, last);
}

/* Judge by the first block from index @first to @last that uses lr. */
static bool is_lr_live(const struct ehabi_scan *scan, u32 first, u32 last)
{
	while (first < last && scan->blocks[first].lr_use == EHABI_LR_UNUSED)
		first++;
	return scan->blocks[first].lr_use == EHABI_LR_LIVE ||
	       scan->blocks[first].lr_use == EHABI_LR_PUSHED;
}

/* The blocks from index @idx to @last_joined are in one function. */
static bool can_start_function(const struct ehabi_scan *scan, u32 idx, u32 last_joined)
{
	const struct ehabi_code_block *block = &scan->blocks[idx];

	if (block->needs_frame)
		return false;

	switch (block->lr_use) {
	case EHABI_LR_UNUSED:
		return !block->follows_call || block->jump_target ||
		       is_lr_live(scan, idx, last_joined);
	case EHABI_LR_CLOBBERED:
		return !block->follows_call;
	default:
		return block->lr_use != EHABI_LR_POPPED;
	}
}

static void init_states(const struct ehabi_scan *scan, struct block_state *states)
{
	u32 last_push = NO_BLOCK, last_frame = NO_BLOCK, last_goto = NO_BLOCK;

	for (u32 i = 0; i < scan->nr_blocks; i++) {
		const struct ehabi_code_block *block = &scan->blocks[i];

		states[i].jump_idx = find_block(scan, block->jump_target);
		if (block->min_target < block->start)
			join_blocks(states, i, find_block(scan, block->min_target));
		if (block->max_target > block->start)
			join_blocks(states, i, find_block(scan, block->max_target));
		states[i].is_start = !i || can_start_function(scan, i, states[i].last_joined);

		/* Without optimization, clang's leaves have jumps that look like tail calls. */
		if (block->needs_frame)
			join_blocks(states, i, last_frame);
		if (block->creates_frame)
			last_frame = i;

		/* No branch leads to the targets of a computed goto, but they need its frame. */
		if (block->lr_use == EHABI_LR_PUSHED) {
			last_push = i;
			last_goto = NO_BLOCK;
		} else if (block->lr_use == EHABI_LR_POPPED) {
			join_blocks(states, i, last_push);
		} else if (block->lr_use == EHABI_LR_CLOBBERED && last_goto != NO_BLOCK) {
			join_blocks(states, i, last_push);
		}
		if (block->has_indirect_jump)
			last_goto = i;
	}
}

static u32 get_block_end(const struct ehabi_scan *scan, u32 idx)
{
	return idx + 1 < scan->nr_blocks ? scan->blocks[idx + 1].start : scan->end;
}

/* A compiler branches around a literal pool if the code has no gap within a load's reach. */
static bool skips_literal_pool(const struct ehabi_scan *scan, u32 idx, u32 target_idx)
{
	return target_idx == idx + 1 && scan->blocks[target_idx].lr_use != EHABI_LR_PUSHED &&
	       get_block_end(scan, target_idx) - scan->blocks[idx].start > MIN_LITERAL_REACH;
}

/* Return true if the jump at the end of block @idx is known to stay in its function. */
static bool is_local_jump(const struct ehabi_scan *scan, const struct block_state *states, u32 idx)
{
	u32 target_idx = states[idx].jump_idx;
	const struct ehabi_code_block *target = &scan->blocks[target_idx];

	return !states[target_idx].is_start || target->lr_use == EHABI_LR_CLOBBERED ||
	       scan->blocks[idx].jump_target != target->start ||
	       skips_literal_pool(scan, idx, target_idx);
}

/* Return true if a jump has joined blocks, which can show that other jumps are local too. */
static bool update_starts(const struct ehabi_scan *scan, struct block_state *states)
{
	bool has_changed = false;
	u32 last_joined = 0;

	for (u32 i = 1; i < scan->nr_blocks; i++) {
		last_joined = max(last_joined, states[i - 1].last_joined);
		if (i <= last_joined)
			states[i].is_start = false;
	}

	for (u32 i = 0; i < scan->nr_blocks; i++) {
		const struct ehabi_code_block *block = &scan->blocks[i];

		if (states[i].jump_idx == NO_BLOCK || !is_local_jump(scan, states, i))
			continue;

		join_blocks(states, i, states[i].jump_idx);
		if (block->follows_call && !is_lr_live(scan, i, states[i].last_joined))
			states[i].is_start = false;
		states[i].jump_idx = NO_BLOCK;
		has_changed = true;
	}
	return has_changed;
}

/* Return false if @addr is not in a block of @scan, or on allocation failure. */
bool ehabi_scan__find_function(const struct ehabi_scan *scan, u32 addr,
			       struct ehabi_range *function)
{
	u32 first = scan->nr_blocks ? find_block(scan, addr) : NO_BLOCK, next = first + 1;
	struct block_state *states;

	states = first == NO_BLOCK ? NULL : calloc(scan->nr_blocks, sizeof(*states));
	if (!states)
		return false;

	init_states(scan, states);
	while (update_starts(scan, states))
		;

	while (!states[first].is_start && !scan->blocks[first].is_called)
		first--;
	while (next < scan->nr_blocks && !states[next].is_start && !scan->blocks[next].is_called)
		next++;
	function->start = scan->blocks[first].start;
	function->end = get_block_end(scan, next - 1);
	free(states);
	return true;
}
