// SPDX-License-Identifier: GPL-2.0
/*
 * Distinguishes instructions from what can decode as one: literal pools, jump tables and the
 * second halfwords of Thumb instructions.
 */
#include "../decode/encodings.h"
#include "backward_search.h"
#include "budget.h"
#include "jump_table.h"
#include "literal_pool.h"

/* The assumed maximum size of a pool whose first word is not a small offset */
#define SMALL_POOL_SIZE	1024

/*
 * Returns true if @pc is the second halfword of a Thumb instruction. A halfword that cannot
 * start a 32-bit instruction always ends an instruction, so boundaries are counted from the
 * nearest one. The top half of a small negative number, which often ends a pool, serves too.
 */
static bool is_second_half(struct arm32_analysis *analysis, u32 pc)
{
	bool second = false;
	u16 halfword;

	while (pc & ARM32_THUMB && search_halfword(analysis, pc -= 2, &halfword) &&
	       starts_thumb32(halfword) && (s16)halfword < -16)
		second = !second;
	return second;
}

/* Returns true if @insn, which is at @addr, uses @pc as a literal or in its jump table. */
static bool refers_to(struct arm32_analysis *analysis, u32 addr, const struct arm32_insn *insn,
		      u32 pc)
{
	struct arm32_jump_table table;

	if (insn->op != OP_TABLE)
		return (pc & ~ARM32_THUMB) - insn->imm < get_literal_size(insn);
	if (pc - addr > insn->size + insn->imm * MAX_TABLE_ENTRIES)
		return false;
	arm32_get_jump_table_size(analysis, addr, insn, &table);
	return pc < table.end;
}

/*
 * Pools are emitted in the order of their loads. So none starts at @pc if the earlier load
 * @insn has its literal before @pc, or too far after it.
 */
static bool rules_out_pool(struct arm32_window *code, u32 addr, const struct arm32_insn *insn,
			   u32 pc)
{
	return insn->op == OP_LOAD && insn->rn == ARM32_PC && insn->imm > addr &&
	       (insn->imm < (pc & ~ARM32_THUMB) ||
		(insn->imm - pc >= SMALL_POOL_SIZE && !is_small_offset(code, pc)));
}

/*
 * Returns the address of an apparent instruction that uses @pc as data, or 0. With
 * @after_code, @pc follows an instruction and can only be the start of a pool.
 */
static u32 find_reference(struct arm32_analysis *analysis, u32 pc, bool after_code)
{
	u32 limit = subtract_saturating(pc, MAX_LITERAL_DISTANCE), addr = pc;
	struct arm32_window *code = &analysis->code;
	bool read_failed = code->read_failed;
	unsigned int nr_boundaries = 0;
	struct arm32_insn insn;

	/* Require two boundaries: one may be a false positive, and loads can precede a push. */
	while (nr_boundaries < 2 && arm32_search_back(analysis, &addr, limit, true, &insn)) {
		if (refers_to(analysis, addr, &insn, pc) && !is_second_half(analysis, addr))
			return addr;
		if ((pushes_lr(&insn) || (after_code && rules_out_pool(code, addr, &insn, pc))) &&
		    !is_small_offset(code, addr) && !is_second_half(analysis, addr))
			nr_boundaries++;
	}
	/* One push suffices if the mapping starts there, as it does for generated code. */
	if (nr_boundaries && !after_code)
		code->read_failed = read_failed;
	return 0;
}

/* Returns true if earlier code uses @pc as a literal or in a jump table. */
static bool is_data(struct arm32_analysis *analysis, u32 pc, bool after_code)
{
	bool data = false;

	/* A reference counts unless it is data itself. */
	while ((pc = find_reference(analysis, pc, after_code)))
		data = !data;
	return data;
}

/* Returns true if @pc is a literal that holds a small offset. The first test rejects most code. */
bool arm32_is_offset_literal(struct arm32_analysis *analysis, u32 pc)
{
	return search_small_offset(analysis, pc) && is_data(analysis, pc, false);
}

/* Returns true if @pc, a result of a backward search, is the start of an instruction. */
bool arm32_is_instruction(struct arm32_analysis *analysis, u32 pc)
{
	if (is_second_half(analysis, pc) && !is_data(analysis, pc - 2, false))
		return false;
	return !is_data(analysis, pc, false);
}

/*
 * Returns true if @pc holds one of the instructions that follow most calls, which hardly any
 * literal decodes as. That avoids find_reference(), the most expensive part of the analysis.
 */
static bool is_common_after_call(struct arm32_analysis *analysis, u32 pc)
{
	static const struct arm32_pattern thumb[] = {
		T16_MOV_REG, T16_CMP_SMALL, T16_INCREMENT_R0, T16_MOVS_R0, T16_ADD_PC,
		T16_CBZ_CBNZ_R0, T16_LDR_LITERAL, T16_LDR_SP_SMALL, T16_ADD_SP_SMALL,
		T16_LDR_SMALL, T16_MOVS_SMALL, T32_LDR_OFFSET, T16_ADD_SP, T16_SUBS_R0_ZERO,
		T16_STR_SP_SMALL, T32_LDRD_OFFSET, T32_MOV_W, T32_MOVW_ANY, T16_B_BACK,
		T32_ADD_IMM, T16_ADDS_R7, T16_STR_R0, T32_STR_OFFSET, T32_VMOV_VCMP, T32_VLDR,
		T32_POP, T32_WORD_B_BACK, T32_WORD_B_FORWARD, T32_WORD_CALL_BACK,
		T32_WORD_CALL_FORWARD,
	};
	struct arm32_window *code = &analysis->code;
	unsigned int i;
	u32 word;

	charge_budget(analysis, PATTERN_MATCH_COST);
	if (is_small_offset(code, pc) || !read_word(code, pc & ~ARM32_THUMB, &word))
		return false;
	if (!(pc & ARM32_THUMB))
		return matches_pattern(word, A32_AL_DATA) ||
		       matches_pattern(word, A32_AL_LDR_STR_IMM) ||
		       matches_pattern(word, A32_AL_B_BL);
	for (i = 0; i < ARRAY_SIZE(thumb) && !matches_pattern(word, thumb[i]); i++)
		;
	charge_budget(analysis, i / 2);
	return i < ARRAY_SIZE(thumb);
}

static bool may_be_nop(u16 low, bool thumb)
{
	if (thumb)
		return matches_pattern(low, T16_IT_HINT) || matches_pattern(low, T32_HINT);
	return !low || matches_pattern(low, A32_LOW_HINT);
}

/* Returns true if a pool may follow the call or jump that ends at @pc. Moves @pc past padding. */
bool arm32_may_be_pool(struct arm32_analysis *analysis, u32 *pc)
{
	struct arm32_window *code = &analysis->code;
	u32 start = *pc;
	struct arm32_insn insn;
	u16 low;

	/* Pools are aligned to 4 or 8 bytes with nops. */
	while (*pc - start < 6 && read_halfword(code, *pc, &low) &&
	       may_be_nop(low, *pc & ARM32_THUMB) && decode_insn(analysis, *pc, INSN_COST, &insn) &&
	       insn.op == OP_NOP)
		*pc += insn.size;
	charge_budget(analysis, PATTERN_MATCH_COST);
	return !get_bit(*pc, 1) && (*pc != start || !is_common_after_call(analysis, *pc));
}

/* Returns true if a literal pool starts at @pc, which follows an instruction. */
bool arm32_is_pool(struct arm32_analysis *analysis, u32 pc)
{
	return is_data(analysis, pc, true);
}
