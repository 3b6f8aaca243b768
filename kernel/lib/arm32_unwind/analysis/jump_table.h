/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of jump_table.c. */
#ifndef _ARM32_UNWIND_JUMP_TABLE_H
#define _ARM32_UNWIND_JUMP_TABLE_H

#include "../decode/decode.h"

#define MAX_FUNCTION_SIZE	(128 * 1024)
#define MAX_TABLE_ENTRIES	1024

/**
 * struct arm32_jump_table - the extent of a jump table
 * @nr_entries: the number of entries
 * @end: the first address after the table
 * @max_target: the highest address that an entry leads to
 */
struct arm32_jump_table {
	u32 nr_entries;
	u32 end;
	u32 max_target;
};

u32 arm32_get_jump_table_target(struct arm32_analysis *analysis, u32 pc,
				const struct arm32_insn *insn, u32 index);
void arm32_get_jump_table_size(struct arm32_analysis *analysis, u32 pc,
			       const struct arm32_insn *insn, struct arm32_jump_table *table);

#endif /* _ARM32_UNWIND_JUMP_TABLE_H */
