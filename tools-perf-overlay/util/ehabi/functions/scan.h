/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_FUNCTIONS_SCAN_H
#define __PERF_EHABI_FUNCTIONS_SCAN_H

#include <linux/types.h>

struct ehabi_image;

/* Link-time addresses, without the Thumb bit. @end is exclusive. */
struct ehabi_range {
	u32 start;
	u32 end;
};

/**
 * enum ehabi_lr_use - what a block first does with lr
 * @EHABI_LR_UNUSED: nothing
 * @EHABI_LR_LIVE: it returns to lr, or has the prologue of a leaf
 * @EHABI_LR_PUSHED: it saves lr, as a prologue does
 * @EHABI_LR_CLOBBERED: it overwrites lr, so lr was saved earlier or the function is noreturn
 * @EHABI_LR_POPPED: it restores lr, or the pc, from a frame that it did not allocate
 */
enum ehabi_lr_use {
	EHABI_LR_UNUSED,
	EHABI_LR_LIVE,
	EHABI_LR_PUSHED,
	EHABI_LR_CLOBBERED,
	EHABI_LR_POPPED,
};

/**
 * struct ehabi_code_block - instructions up to a call or an unconditional jump
 * @start: the address of the first instruction
 * @jump_target: where an unconditional branch at the end leads, or 0
 * @min_target: the lowest target of a conditional branch or a jump table, or @start
 * @max_target: the highest such target, or @start
 * @lr_use: an &enum ehabi_lr_use
 * @follows_call: execution continues here if the previous block's call returns
 * @is_called: a call leads here
 * @starts_with_push: its first instruction saves lr
 * @creates_frame: it allocates stack space before it calls or pops anything
 * @needs_frame: it releases stack space that it did not allocate
 * @has_indirect_jump: the block ends in a jump to a register other than lr
 */
struct ehabi_code_block {
	u32 start;
	u32 jump_target;
	u32 min_target;
	u32 max_target;
	u8 lr_use;
	bool follows_call;
	bool is_called;
	bool starts_with_push;
	bool creates_frame;
	bool needs_frame;
	bool has_indirect_jump;
};

/**
 * struct ehabi_scan - the blocks from one prologue to the next
 * @blocks: sorted by address. The caller frees them.
 * @nr_blocks: the number of @blocks
 * @end: the end of the last block, including its data and padding
 * @nr_prologues: how many the scan has passed. If any, the first block is the last of them.
 */
struct ehabi_scan {
	struct ehabi_code_block *blocks;
	u32 nr_blocks;
	u32 end;
	u32 nr_prologues;
};

u32 ehabi_scan__find_push(struct ehabi_image *image, struct ehabi_range range);
int ehabi_scan__run(struct ehabi_scan *scan, struct ehabi_image *image, u32 pc, u32 addr, u32 end);

#endif /* __PERF_EHABI_FUNCTIONS_SCAN_H */
