/* SPDX-License-Identifier: GPL-2.0 */
/* Calls the core as the walker does, but with an unbounded cache and no per-sample budget. */
#ifndef UNWINDER_H
#define UNWINDER_H

#include <linux/arm32_unwind.h>

/* With @uncached, the rule for the pc is derived as if nothing had been cached. */
void unwinder_start(struct arm32_walk *walk, const u32 *regs, u32 cpsr, bool uncached);

#endif /* UNWINDER_H */
