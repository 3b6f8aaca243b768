/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_STEP_CACHE_H
#define __PERF_EHABI_LIVE_STEP_CACHE_H

#include <linux/types.h>

struct ehabi_walk;

#define EHABI_STEP_CACHE_BITS	12

/**
 * struct ehabi_step - the only rule for a return address
 * @pc: the return address
 * @generation: that of the process, or 0 if the entry is unused
 * @offset: the CFA, which is the caller's sp, is register @base plus this
 * @base: sp, r7 or r11, or pc if the frame is the outermost
 * @pc_depth: the caller's pc is saved this many bytes below the CFA
 * @r7_depth: likewise, or 0 if r7 is unchanged
 * @r11_depth: likewise, or 0 if r11 is unchanged
 */
struct ehabi_step {
	u32 pc;
	u32 generation;
	s32 offset;
	u8 base;
	u8 pc_depth;
	u8 r7_depth;
	u8 r11_depth;
};

/* Direct-mapped. A zero-initialized cache is empty. */
struct ehabi_step_cache {
	struct ehabi_step steps[1 << EHABI_STEP_CACHE_BITS];
};

u64 *ehabi_step_cache__store_callers(struct ehabi_step_cache *cache, u32 generation,
				     struct ehabi_walk *walk, u64 *entry);

#endif /* __PERF_EHABI_LIVE_STEP_CACHE_H */
