// SPDX-License-Identifier: GPL-2.0
/* Finds the code that a direct call can reach without another call, tail calls included. */
#include "call-extent.h"

#include <linux/kernel.h>

#include "../../../lib/arm32_unwind/analysis/fetch.h"
#include "cache.h"
#include "image.h"

/* Beyond these limits, a call counts as reaching any address. */
#define MAX_BLOCKS		64
#define MAX_INSTRUCTIONS	2048

/**
 * struct call_extent - the code that a call reaches
 * @node: the key is the call's return address
 * @nr_blocks: 0 if the call may reach any address
 * @blocks: must be last, as cached copies omit the unused elements. Each runs from the target of a
 *	call or a branch to an instruction that ends a block.
 */
struct call_extent {
	struct ehabi_cache_node node;
	u32 nr_blocks;
	struct {
		u32 start;
		u32 end;
	} blocks[MAX_BLOCKS];
};

struct image_window {
	struct arm32_window window;
	struct ehabi_image *image;
};

static bool fill_window(struct arm32_window *window, u32 addr)
{
	return ehabi_image__fill_window(container_of(window, struct image_window, window)->image,
					addr, PF_X, window);
}

static bool contains_address(const struct call_extent *extent, u32 addr)
{
	for (u32 i = 0; i < extent->nr_blocks; i++) {
		if (addr >= (extent->blocks[i].start & ~ARM32_THUMB) &&
		    addr < (extent->blocks[i].end & ~ARM32_THUMB))
			return true;
	}
	return false;
}

/* Return false if @extent is full. */
static bool add_block(struct call_extent *extent, u32 pc)
{
	if (contains_address(extent, pc & ~ARM32_THUMB))
		return true;
	if (extent->nr_blocks == MAX_BLOCKS)
		return false;
	extent->blocks[extent->nr_blocks].start = pc;
	extent->blocks[extent->nr_blocks++].end = pc + 2;
	return true;
}

/* Add the blocks that follow from those in @extent. Return false if some are unknown. */
static bool follow_branches(struct arm32_window *code, struct call_extent *extent)
{
	int nr_instructions = 0;

	for (u32 i = 0; i < extent->nr_blocks; i++) {
		u32 pc = extent->blocks[i].start;
		struct arm32_insn insn;
		u8 itstate = 0;

		do {
			if (++nr_instructions > MAX_INSTRUCTIONS || !arm32_decode(code, pc, &insn))
				return false;
			apply_itstate(&insn, &itstate);
			pc += insn.size;
			extent->blocks[i].end = pc;
			if (insn.op == OP_BRANCH ? !add_block(extent, insn.imm) :
						   is_computed_jump(&insn) || insn.op == OP_TRAP)
				return false;
		} while (!ends_block(&insn));
	}
	return true;
}

/* Return false if the call before @return_address cannot be the one that has entered @callee. */
bool ehabi_call_may_reach(struct ehabi_image *image, struct ehabi_cache *extents,
			  u32 return_address, u32 callee)
{
	struct call_extent *extent = ehabi_cache__find(extents, return_address), new_extent;
	struct image_window code = { .window.fill = fill_window, .image = image };
	struct arm32_insn call;

	if (!extent) {
		extent = &new_extent;
		extent->nr_blocks = 0;
		if (!arm32_decode_call_before(&code.window, return_address, &call) && call.imm)
			add_block(extent, call.imm);
		if (!follow_branches(&code.window, extent))
			extent->nr_blocks = 0;
		ehabi_cache__add(extents, return_address, &extent->node,
				 offsetof(struct call_extent, blocks) +
				 extent->nr_blocks * sizeof(*extent->blocks));
	}
	return !extent->nr_blocks || contains_address(extent, callee);
}
