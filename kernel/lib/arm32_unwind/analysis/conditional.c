// SPDX-License-Identifier: GPL-2.0
/*
 * Samples inside a conditional epilogue, such as
 *
 *	addeq	sp, #8
 *	popeq	{r4, pc}
 *
 * At the second instruction, only the flags tell whether the first took effect.
 * The exception is a first instruction that sets sp from another register: the rule before
 * it stays valid.
 */
#include "../decode/encodings.h"
#include "conditional.h"
#include "fetch.h"
#include "literal_pool.h"

/* The size in bytes of an IT instruction and four 32-bit instructions */
#define MAX_IT_BLOCK_SIZE	18

/* How far before the pc to look for the IT instruction of a conditional mov to sp */
#define MAX_SP_RESTORE_DISTANCE	32

/* Returns the address to decode from to find the conditions at @pc, or @pc if there are none. */
static u32 find_decode_start(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_insn insn;
	u16 halfword, next = 0;
	u32 addr, start = pc;

	if (!(pc & ARM32_THUMB)) {
		for (addr = pc; pc - addr < 12; addr -= 4)
			if (!arm32_decode(&analysis->code, addr - 4, &insn) || changes_flow(&insn))
				break;
		return addr;
	}
	for (addr = pc - 2; pc - addr <= MAX_SP_RESTORE_DISTANCE; addr -= 2, next = halfword) {
		if (!read_halfword(&analysis->code, addr, &halfword))
			break;
		/* An IT encoding with a mask of 0 is a hint. */
		if (!matches_pattern(halfword, T16_IT_HINT) || !get_bits(halfword, 3, 0))
			continue;
		if (matches_pattern(next, T16_MOV_SP))
			return addr;
		if (start == pc && pc - addr <= MAX_IT_BLOCK_SIZE)
			start = addr;
	}
	return start;
}

/* OP_OTHER is excluded: no epilogue sets sp with one, but literals often decode as andeq sp. */
static bool changes_sp_conditionally(const struct arm32_insn *insn)
{
	return insn->cond != COND_AL && insn->writes & REG(ARM32_SP) && !changes_flow(insn) &&
	       insn->op != OP_OTHER;
}

/**
 * arm32_init_path_condition() - initialize a path for the conditions at its pc
 * @analysis: the analysis
 * @path: the path; its itstate and assumed_cond are set if they affect sp
 * @written_regs: if path->pc is moved back instead, the registers written after the new pc
 * @skip: if assumed_cond is set, the distance in bytes to the end of the conditional epilogue
 *
 * Return: false if sp has changed conditionally but no epilogue ends nearby.
 */
bool arm32_init_path_condition(struct arm32_analysis *analysis, struct arm32_path *path,
			       u16 *written_regs, u8 *skip)
{
	u32 pc = path->pc, start = find_decode_start(analysis, pc), addr;
	u8 itstate = 0, itstate_at_pc, sp_write_cond = COND_AL;
	bool has_later_sp_write = false, sp_restored = false;
	u16 writes = 0;
	struct arm32_insn insn;

	for (addr = start; addr < pc && arm32_fetch_insn(analysis, addr, &insn);
	     addr += insn.size) {
		apply_itstate(&insn, &itstate);
		writes |= insn.writes;
		if (changes_flow(&insn)) {
			sp_write_cond = COND_AL;
		} else if (changes_sp_conditionally(&insn)) {
			sp_write_cond = insn.cond;
			sp_restored = insn.op == OP_ADD && insn.rn != ARM32_SP;
		}
	}
	if (addr != pc)
		return true;

	itstate_at_pc = itstate;
	while ((itstate || sp_write_cond != COND_AL) && addr - pc < MAX_IT_BLOCK_SIZE &&
	       arm32_fetch_insn(analysis, addr, &insn)) {
		apply_itstate(&insn, &itstate);
		has_later_sp_write |= changes_sp_conditionally(&insn);
		addr += insn.size;
		if (changes_flow(&insn))
			break;
	}
	if ((!has_later_sp_write && sp_write_cond == COND_AL) ||
	    !arm32_is_instruction(analysis, start))
		return true;

	if (sp_write_cond != COND_AL && sp_restored) {
		path->pc = start;
		*written_regs = writes;
		return true;
	}
	path->itstate = itstate_at_pc;
	path->assumed_cond = sp_write_cond;
	if (sp_write_cond == COND_AL)
		return true;
	*skip = addr - pc;
	return addr != pc && changes_flow(&insn) && insn.cond == sp_write_cond;
}
