// SPDX-License-Identifier: GPL-2.0
/* Searches raw code backwards for instructions that may start a function or refer to data. */
#include "../decode/encodings.h"
#include "backward_search.h"
#include "budget.h"

/* The next two functions are filters with false positives. The decoder is authoritative. */
static bool is_thumb_candidate(u16 halfword, bool match_literals)
{
	const u32 thumb16_groups = BIT(T16_GROUP_PUSH) |
			   (match_literals ? BIT(T16_GROUP_LDR_LITERAL) | BIT(T16_GROUP_ADR) : 0);
	u32 group = get_bits(halfword, 15, 11);

	if (likely(!get_bit(thumb16_groups, group) && !matches_pattern(halfword, T32_RN_SP_PC)))
		return false;
	if (group == T16_GROUP_PUSH)
		return matches_pattern(halfword, T16_PUSH) || matches_pattern(halfword, T16_SUB_SP);
	if (get_bit(thumb16_groups, group))
		return true;
	if (matches_pattern(halfword, T32_STMDB_SP) || matches_pattern(halfword, T32_STRD_SP) ||
	    matches_pattern(halfword, T32_STR_SP))
		return true;
	if (!match_literals)
		return matches_pattern(halfword, T32_MOV_W);
	/* Any encoding with Rn = pc, except mov and bl */
	return matches_pattern(halfword, T32_RN_PC) &&
	       !matches_pattern(halfword, T32_SHIFTED_REGISTER) &&
	       !matches_pattern(halfword, T32_MODIFIED_IMMEDIATE) &&
	       !matches_pattern(halfword, T32_BL_BACK);
}

static bool is_arm_candidate(u32 word, bool match_literals)
{
	if (matches_pattern(word, A32_RN_SP))
		return matches_pattern(word, A32_SUBTRACT) ||
		       matches_pattern(word, A32_LDR_STR_SP_REG);
	return match_literals ? matches_pattern(word, A32_RN_PC) :
				matches_pattern(word, A32_CLEAR_LR);
}

/* Counts the non-candidates from @data downwards, @step bytes apart, up to @count. */
static u32 count_non_candidates(const void *data, u32 count, u32 step, bool match_literals)
{
	const __le16 *halfword = data;
	const __le32 *word = data;
	u32 remaining = count;

	if (step == 2) {
		while (remaining && !is_thumb_candidate(le16_to_cpu(*halfword--), match_literals))
			remaining--;
	} else {
		while (remaining && !is_arm_candidate(le32_to_cpu(*word--), match_literals))
			remaining--;
	}
	return count - remaining;
}

/**
 * arm32_search_back() - find an earlier instruction that may begin a function
 * @analysis: the analysis
 * @pc: the address to search back from; on success, the address of @insn
 * @limit: the lowest address to examine
 * @match_literals: also find instructions that may refer to data
 * @insn: the instruction that was found, which may be data that decodes as one
 *
 * Return: false at @limit, at unreadable code, or when the budget is exhausted.
 */
bool arm32_search_back(struct arm32_analysis *analysis, u32 *pc, u32 limit, bool match_literals,
		       struct arm32_insn *insn)
{
	u32 step = get_insn_alignment(*pc);

	while (*pc >= limit + step && has_budget(analysis)) {
		u32 addr = (*pc & ~ARM32_THUMB) - step, count, nr_skipped;

		if (!window_ensure_range(&analysis->code, addr, step))
			return false;
		count = (*pc - max(limit, analysis->code.start)) >> (step / 2);
		count = min_t(u32, count, analysis->budget);
		nr_skipped = count_non_candidates(window_get_pointer(&analysis->code, addr), count,
						  step, match_literals);
		charge_budget(analysis, nr_skipped * HALFWORD_COST);
		*pc -= nr_skipped * step;
		if (nr_skipped != count) {
			*pc -= step;
			return decode_insn(analysis, *pc, 2 * INSN_COST, insn);
		}
	}
	return false;
}
