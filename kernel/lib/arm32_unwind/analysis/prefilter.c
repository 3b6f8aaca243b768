// SPDX-License-Identifier: GPL-2.0
/*
 * Skips the blocks in the middle of a function without decoding every instruction.
 *
 * Between a call and the epilogue, only control flow affects the rule. The filters match every
 * instruction that may branch or change sp. They have false positives, and the decoder is
 * authoritative.
 */
#include "../decode/encodings.h"
#include "budget.h"
#include "fetch.h"
#include "literal_pool.h"
#include "prefilter.h"

/* The cache is consulted only between blocks, so a block must not be much longer than a span. */
#define MAX_CALL_SKIP_DISTANCE	(2 * ARM32_SPAN_SIZE)

static bool thumb16_may_change_flow_or_sp(u16 code)
{
	if (code >= T16_FIRST_MISCELLANEOUS)
		return !matches_pattern(code, T16_LDM_STM);
	return matches_pattern(code, T16_BX_BLX) || matches_pattern(code, T16_ADD_MOV_SP_PC) ||
	       !code;
}

static bool thumb32_may_change_flow_or_sp(u16 first, u16 second)
{
	if ((matches_pattern(first, T32_BRANCH_GROUP) &&
	     matches_pattern(second, T32_SECOND_BRANCH)) ||
	    matches_pattern(second, RT_SP_PC) || matches_pattern(second, T32_SECOND_RD_SP))
		return true;
	if (!matches_pattern(first, T32_TRANSFER))
		return matches_pattern(first, T32_SMALL_NEGATIVE);
	/* Without writeback the base is unchanged, so only Rt2 = pc can matter. */
	if (matches_pattern(first, T32_LDR_STR_OFFSET) ||
	    matches_pattern(first, T32_LDRD_STRD_OFFSET))
		return matches_pattern(second, T32_SECOND_RT2_PC);
	return matches_pattern(first, T32_RN_SP_PC) || matches_pattern(first, T32_MULTIPLE_DUAL);
}

static bool arm_may_change_flow_or_sp(u32 code)
{
	if (matches_pattern(code, RT_SP_PC) || matches_pattern(code, A32_BRANCH_LDM_COPROC) ||
	    matches_pattern(code, A32_UNCONDITIONAL) || matches_pattern(code, A32_UDF) ||
	    matches_pattern(code, A32_LDRD_IP_LR) || !code)
		return true;
	return matches_pattern(code, A32_RN_SP_PC) && !matches_pattern(code, A32_LDR_STR_OFFSET);
}

static bool is_direct_call(u16 first, u16 second, bool thumb)
{
	if (!thumb)
		return matches_pattern(second, A32_HIGH_BL);
	return matches_pattern(first, T32_BRANCH) &&
	       (matches_pattern(second, T32_SECOND_BL) || matches_pattern(second, T32_SECOND_BLX));
}

/* Returns the first address from @pc on that matches a filter or is outside the window. */
static u32 skip_in_window(const struct arm32_window *code, u32 pc)
{
	u32 offset = (pc & ~ARM32_THUMB) - code->start, last = code->size - 4;
	const __le16 *halfwords;

	if (code->size < 4)
		return pc;
	if (!(pc & ARM32_THUMB)) {
		for (; offset <= last; offset += 4) {
			const __le32 *word = code->data + offset;

			if (arm_may_change_flow_or_sp(le32_to_cpu(*word)))
				break;
		}
		return code->start + offset;
	}
	while (offset <= last) {
		halfwords = code->data + offset;
		if (!starts_thumb32(le16_to_cpu(halfwords[0]))) {
			if (thumb16_may_change_flow_or_sp(le16_to_cpu(halfwords[0])))
				break;
			offset += 2;
		} else {
			if (thumb32_may_change_flow_or_sp(le16_to_cpu(halfwords[0]),
							  le16_to_cpu(halfwords[1])))
				break;
			offset += 4;
		}
	}
	return code->start + offset + ARM32_THUMB;
}

/* Returns true if @pc is a direct call that no pool follows. Does not move the window. */
static bool is_skippable_call(struct arm32_analysis *analysis, u32 pc)
{
	struct arm32_window *code = &analysis->code;
	u32 next = pc + 4;
	const __le16 *halfwords;

	charge_budget(analysis, PATTERN_MATCH_COST / 2);
	if (!window_contains(code, pc & ~3U, 4) || !window_contains(code, (next + 4) & ~3U, 4))
		return false;
	halfwords = window_get_pointer(code, pc & ~ARM32_THUMB);
	if (!is_direct_call(le16_to_cpu(halfwords[0]), le16_to_cpu(halfwords[1]), pc & ARM32_THUMB))
		return false;
	charge_budget(analysis, 2 * PATTERN_MATCH_COST);
	return !arm32_may_be_pool(analysis, &next);
}

/**
 * arm32_skip_to_branch() - find the branch or the call that ends a block with no write to sp
 * @analysis: the analysis
 * @pc: an address outside any IT block; on success, that of the last instruction
 * @skip_calls: lr is already clobbered, so the block may extend past direct calls
 * @insn: the last instruction
 *
 * Return: false if the block may be an epilogue, and has to be executed.
 */
bool arm32_skip_to_branch(struct arm32_analysis *analysis, u32 *pc, bool skip_calls,
			  struct arm32_insn *insn)
{
	u32 addr = *pc, it_end = 0, last_call = 0, next;

	for (;;) {
		next = skip_in_window(&analysis->code, addr);
		charge_budget(analysis, (next - addr) / 2);
		addr = next;
		if (skip_calls && addr - *pc < MAX_CALL_SKIP_DISTANCE && addr > it_end &&
		    is_skippable_call(analysis, addr)) {
			last_call = addr;
			addr += 4;
			continue;
		}
		if (!arm32_fetch_insn(analysis, addr, insn) || insn->writes & REG(ARM32_SP) ||
		    insn->op == OP_SVC)
			break;
		/* The highest address at which the IT block's last instruction can start */
		if (insn->op == OP_IT)
			it_end = addr + 2 + 4 * (3 - __ffs(insn->imm));
		if (changes_flow(insn)) {
			if (addr <= it_end)
				break;
			*pc = addr;
			return true;
		}
		addr += insn->size;
	}
	/* What follows the last call has to be executed. */
	if (!last_call || !arm32_fetch_insn(analysis, last_call, insn))
		return false;
	*pc = last_call;
	return true;
}
