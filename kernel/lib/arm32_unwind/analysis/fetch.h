/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of fetch.c. */
#ifndef _ARM32_UNWIND_FETCH_H
#define _ARM32_UNWIND_FETCH_H

#include "../decode/decode.h"

/* The most bytes that a compiler schedules between two parts of a prologue */
#define MAX_PROLOGUE_GAP	32

/* Decodes the instruction that ends at @pc. Fails unless it is @size bytes long. */
static inline bool decode_before(struct arm32_window *code, u32 pc, u32 size,
				 struct arm32_insn *insn)
{
	return arm32_decode(code, pc - size, insn) && insn->size == size;
}

/* Decodes the instruction that ends at @pc. That is ambiguous in Thumb; 32 bits are preferred. */
static inline bool decode_previous(struct arm32_window *code, u32 pc, struct arm32_insn *insn)
{
	return decode_before(code, pc, 4, insn) || decode_before(code, pc, 2, insn);
}

bool arm32_step_back(struct arm32_analysis *analysis, u32 *pc, struct arm32_insn *insn);
bool arm32_follows_lr_save(struct arm32_analysis *analysis, u32 pc, u32 offset);
enum arm32_unwind_status arm32_decode_call_before(struct arm32_window *code, u32 pc,
						  struct arm32_insn *insn);
bool arm32_fetch_insn(struct arm32_analysis *analysis, u32 pc, struct arm32_insn *insn);
bool arm32_falls_through(struct arm32_analysis *analysis, u32 from, u32 to, u32 regs,
			 unsigned int calls);

#endif /* _ARM32_UNWIND_FETCH_H */
