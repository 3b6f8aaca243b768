/* SPDX-License-Identifier: GPL-2.0 */
/* Iteration over the code just before an instruction, from the nearest address downwards. */
#ifndef _ARM32_UNWIND_SCAN_H
#define _ARM32_UNWIND_SCAN_H

#include "budget.h"

/**
 * struct backward_scan - an iterator over addresses
 * @analysis: the code, and the budget to charge
 * @addr: the address of the item that was read last
 * @last_addr: the address of the last item to read
 * @step: the distance in bytes between items
 *
 * The scan_prev_*() functions return false after @last_addr and at unreadable code.
 */
struct backward_scan {
	struct arm32_analysis *analysis;
	u32 addr;
	u32 last_addr;
	u32 step;
};

/* Scans from @min_distance to @max_distance bytes before @pc. Both are multiples of @step. */
static __always_inline struct backward_scan begin_scan(struct arm32_analysis *analysis, u32 pc,
						       u32 min_distance, u32 max_distance, u32 step)
{
	return (struct backward_scan){
		.analysis = analysis,
		.addr = pc - min_distance + step,
		.last_addr = pc - max_distance,
		.step = step,
	};
}

/* Like begin_scan(), and charges the whole range in advance for scan_prev_halfword(). */
static __always_inline struct backward_scan
begin_prepaid_scan(struct arm32_analysis *analysis, u32 pc, u32 min_distance, u32 max_distance,
		   u32 step)
{
	charge_budget(analysis, max_distance / 2 * HALFWORD_COST);
	return begin_scan(analysis, pc, min_distance, max_distance, step);
}

static __always_inline bool advance_scan(struct backward_scan *scan)
{
	if (scan->addr == scan->last_addr)
		return false;
	scan->addr -= scan->step;
	return true;
}

/* Charges nothing, which keeps the loop short: the range must have been paid for. */
static __always_inline bool scan_prev_halfword(struct backward_scan *scan, u16 *halfword)
{
	return advance_scan(scan) && read_halfword(&scan->analysis->code, scan->addr, halfword);
}

static __always_inline bool scan_prev_insn(struct backward_scan *scan, u32 cost,
					   struct arm32_insn *insn)
{
	return advance_scan(scan) && decode_insn(scan->analysis, scan->addr, cost, insn);
}

#endif /* _ARM32_UNWIND_SCAN_H */
