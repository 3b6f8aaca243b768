// SPDX-License-Identifier: GPL-2.0
/* The jump tables of switch statements, which directly follow their jump. */
#include "../decode/encodings.h"
#include "budget.h"
#include "jump_table.h"
#include "scan.h"

/* How far before a tbb its range check may start */
#define MAX_RANGE_CHECK_DISTANCE	12

#define TABLE_ENTRY_COST	5

static u32 read_word_entry(struct arm32_analysis *analysis, u32 table, u32 index, bool is_address)
{
	u32 start = (table + 2) & ~3U, entry;

	if (!read_word(&analysis->code, start + 4 * index, &entry) || !entry)
		return 0;
	if (!is_address)
		entry += start;
	if (entry - start + MAX_FUNCTION_SIZE >= 2 * MAX_FUNCTION_SIZE)
		return 0;
	return (table & ARM32_THUMB ? entry & ARM32_THUMB : entry % 4 == 0) ? entry : 0;
}

/**
 * arm32_get_jump_table_target() - read an entry of a jump table
 * @analysis: the analysis
 * @pc: the address of the jump
 * @insn: the jump, an OP_TABLE
 * @index: the index of the entry
 *
 * Return: the target address, or 0 if the entry is invalid or unreadable.
 */
u32 arm32_get_jump_table_target(struct arm32_analysis *analysis, u32 pc,
				const struct arm32_insn *insn, u32 index)
{
	u32 table = pc + insn->size, entry_size = insn->imm, offset = index * entry_size;
	u16 entry;

	charge_budget(analysis, TABLE_ENTRY_COST);
	if (entry_size == 4)
		return read_word_entry(analysis, table, index, insn->absolute);
	if (!read_halfword(&analysis->code, (table & ~ARM32_THUMB) + offset, &entry))
		return 0;
	if (entry_size == 1)
		entry = index % 2 ? get_bits(entry, 15, 8) : get_bits(entry, 7, 0);
	return 2U * entry > offset ? table + 2 * entry : 0;
}

/*
 * Returns the number of entries that the cmp of @rm before the tbb or tbh at @pc allows. The
 * caller charges for the scan.
 */
static u32 find_range_check(struct arm32_analysis *analysis, u32 pc, u32 rm)
{
	struct backward_scan scan = begin_scan(analysis, pc, 2, MAX_RANGE_CHECK_DISTANCE, 2);
	u16 halfword, next = 0;

	while (scan_prev_halfword(&scan, &halfword)) {
		if (rm < 8 && matches_pattern(halfword, T16_CMP_IMM(rm)))
			return get_bits(halfword, 7, 0) + 1;
		/* Rd = pc, and the immediate is a plain byte */
		if (matches_pattern(halfword, T32_CMP_IMM(rm)) && get_bits(next, 15, 8) == ARM32_PC)
			return get_bits(next, 7, 0) + 1;
		next = halfword;
	}
	return MAX_TABLE_ENTRIES;
}

/**
 * arm32_get_jump_table_size() - find the size of a jump table
 * @analysis: the analysis
 * @pc: the address of the jump
 * @insn: the jump, an OP_TABLE
 * @table: the result
 */
void arm32_get_jump_table_size(struct arm32_analysis *analysis, u32 pc,
			       const struct arm32_insn *insn, struct arm32_jump_table *table)
{
	u32 start = pc + insn->size, entry_size = insn->imm, min_target = ~0U, target;
	u32 limit = entry_size == 4 ? MAX_TABLE_ENTRIES :
				      find_range_check(analysis, pc, insn->rm);

	charge_budget(analysis, 2 * INSN_COST);
	*table = (struct arm32_jump_table){ .end = entry_size == 4 ? start + (start & 2) : start };

	/* Regardless of the range check, a table ends at or before its lowest target. */
	for (; table->nr_entries < limit && table->end < min_target; table->nr_entries++) {
		target = arm32_get_jump_table_target(analysis, pc, insn, table->nr_entries);
		if (!target || !has_budget(analysis))
			break;
		if (target > start)
			min_target = min(min_target, target);
		table->max_target = max(table->max_target, target);
		table->end += entry_size;
	}
	table->end += (table->end - start) % 2;
}
