// SPDX-License-Identifier: GPL-2.0
/* Code analysis, at every instruction of the examples. */
#include <kunit/test.h>

#include "../decode/decode.h"
#include "examples.h"

struct fixture {
	struct arm32_analysis analysis;
	struct arm32_rule *cache;	/* one rule for each halfword */
	unsigned int nr_cache_hits;
	u32 unreadable_addr;			/* for fill_one_word() */
};

static struct fixture *get_fixture(struct arm32_analysis *analysis)
{
	return container_of(analysis, struct fixture, analysis);
}

static int init_fixture(struct kunit *test)
{
	struct fixture *fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	fixture->analysis.code = get_example_window();
	fixture->analysis.scratch = kunit_kzalloc(test, arm32_get_scratch_size(), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, fixture->analysis.scratch);
	test->priv = fixture;
	return 0;
}

static enum arm32_unwind_status analyse_example(struct kunit *test, u32 offset,
						bool is_return_address, s32 budget,
						struct arm32_rule *rule)
{
	struct fixture *fixture = test->priv;

	fixture->analysis.budget = budget;
	return arm32_analyse(&fixture->analysis, EXAMPLES_BASE + offset, is_return_address, rule);
}

static bool is_return_note(const struct example_note *note)
{
	return note->type == NOTE_RETURN || note->type == NOTE_CONTINUATION;
}

static enum arm32_unwind_status analyse_note(struct kunit *test, const struct example_note *note,
					     u32 offset, s32 budget, struct arm32_rule *rule)
{
	struct fixture *fixture = test->priv;

	fixture->analysis.is_generated = note->is_generated;
	if (note->tracked_reg == ARM32_R7)
		return analyse_example(test, offset, is_return_note(note), budget, rule);
	fixture->analysis.budget = budget;
	return arm32_analyse_reg(&fixture->analysis, EXAMPLES_BASE + offset, is_return_note(note),
				 note->tracked_reg, rule);
}

static bool matches_note(const struct arm32_rule *rule, const struct example_note *note)
{
	if (rule->kind != note->kind)
		return false;
	if (rule->kind == ARM32_RULE_SIGNAL)
		return rule->base == note->base && rule->offset == note->value;
	return rule->kind != ARM32_RULE_CALL ||
	       (rule->base + rule->index * 16U == note->base &&
		rule->offset == note->value && rule->sp == note->sp &&
		rule->pc == note->pc && rule->r7 == note->r7 && rule->r11 == note->r11 &&
		rule->indirect == (note->indirect > 0) && rule->skip == note->skip &&
		rule->guess == note->guess &&
		(rule->guess || rule->indirect_offset == note->indirect));
}

static bool is_allowed(const struct arm32_rule *rule, const struct example_note *note)
{
	return matches_note(rule, note) ||
	       (note[1].type == NOTE_OR && matches_note(rule, note + 1));
}

static void expect_rule(struct kunit *test, const struct example_note *note, u32 offset)
{
	struct arm32_rule rule;
	enum arm32_unwind_status status;

	status = analyse_note(test, note, offset, ARM32_FULL_BUDGET, &rule);
	KUNIT_EXPECT_TRUE_MSG(test, is_allowed(&rule, note) &&
			      status == (note->kind ? ARM32_OK : ARM32_STOP_NO_RULE),
			      "at %#x: status %d, kind %d, r%d%+d, sp %d, pc %d, r7 %d, r11 %d, skip %d, guess %d",
			      offset, status, rule.kind, rule.base, rule.offset, rule.sp, rule.pc,
			      rule.r7, rule.r11, rule.skip, rule.guess);
}

typedef void (*check_fn)(struct kunit *test, const struct example_note *note, u32 offset);

static void check_note(struct kunit *test, u32 index, check_fn check)
{
	const struct example_note *note = get_example_notes() + index, *next = note + 1;
	const __le16 *code = (const void *)&arm32_examples;
	u32 offset = note->offset;

	if (is_return_note(note))
		check(test, note, offset);
	if (note->type != NOTE_RULE)
		return;

	while (is_return_note(next) || next->type == NOTE_OR)
		next++;
	while (offset / 2 < next->offset / 2) {
		check(test, note, offset);
		offset += offset & ARM32_THUMB && !starts_thumb32(le16_to_cpu(code[offset / 2])) ?
			  2 : 4;
	}
}

static void check_all_notes(struct kunit *test, check_fn check)
{
	u32 index;

	KUNIT_ASSERT_GT(test, arm32_examples.nr_notes, 0U);
	for (index = 0; index < arm32_examples.nr_notes; index++)
		check_note(test, index, check);
}

static void test_rules_match_examples(struct kunit *test)
{
	check_all_notes(test, expect_rule);
}

static void insert_rule(struct arm32_analysis *analysis, struct arm32_span span,
			const struct arm32_rule *rule)
{
	for (; span.mask; span.mask &= span.mask - 1)
		get_fixture(analysis)->cache[(span.block - EXAMPLES_BASE) / 2 + __ffs(span.mask)] =
			*rule;
}

static bool lookup_rule(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule)
{
	if (pc - EXAMPLES_BASE >= arm32_examples.code_size)
		return false;
	*rule = get_fixture(analysis)->cache[(pc - EXAMPLES_BASE) / 2];
	get_fixture(analysis)->nr_cache_hits += rule->kind != ARM32_RULE_NONE;
	return rule->kind != ARM32_RULE_NONE;
}

/* Returns the size of the cache in bytes. */
static size_t enable_cache(struct kunit *test)
{
	size_t size = arm32_examples.code_size / 2 * sizeof(struct arm32_rule);
	struct fixture *fixture = test->priv;

	fixture->cache = kunit_kzalloc(test, size, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, fixture->cache);
	fixture->analysis.cache_insert = insert_rule;
	fixture->analysis.cache_lookup = lookup_rule;
	return size;
}

static void test_cache_preserves_rules(struct kunit *test)
{
	size_t size = enable_cache(test);
	struct fixture *fixture = test->priv;
	u32 index;

	check_all_notes(test, expect_rule);
	check_all_notes(test, expect_rule);
	memset(fixture->cache, 0, size);
	for (index = arm32_examples.nr_notes; index--;)
		check_note(test, index, expect_rule);
	KUNIT_EXPECT_GT(test, fixture->nr_cache_hits, 100U);
}

static void expect_rule_or_failure(struct kunit *test, const struct example_note *note, u32 offset,
				   s32 budget)
{
	struct fixture *fixture = test->priv;
	struct arm32_rule rule;
	enum arm32_unwind_status status = analyse_note(test, note, offset, budget, &rule);

	if (rule.kind == ARM32_RULE_CALL)
		KUNIT_EXPECT_GT(test, fixture->analysis.budget, 0);
	if (status == ARM32_OK || status == ARM32_STOP_NO_RULE)
		KUNIT_EXPECT_TRUE_MSG(test, is_allowed(&rule, note), "at %#x", offset);
	else
		KUNIT_EXPECT_TRUE_MSG(test, rule.kind == ARM32_RULE_NONE, "at %#x", offset);
}

static void check_small_budgets(struct kunit *test, const struct example_note *note, u32 offset)
{
	s32 budget;

	for (budget = 0; budget < 1000; budget += 7 + budget / 8)
		expect_rule_or_failure(test, note, offset, budget);
}

static void test_small_budget_gives_no_incorrect_rule(struct kunit *test)
{
	check_all_notes(test, check_small_budgets);
	enable_cache(test);
	check_all_notes(test, check_small_budgets);
}

/* Buffers one word at a time, so that every read has to move the window. */
static bool fill_one_word(struct arm32_window *window, u32 addr)
{
	struct fixture *fixture = container_of(window, struct fixture, analysis.code);

	addr &= ~3U;
	if (addr - EXAMPLES_BASE >= arm32_examples.code_size || addr == fixture->unreadable_addr)
		return false;
	window->data = (const void *)&arm32_examples + (addr - EXAMPLES_BASE);
	window->start = addr;
	window->size = 4;
	return true;
}

static void test_window_refill_preserves_rules(struct kunit *test)
{
	struct fixture *fixture = test->priv;

	fixture->analysis.code = (struct arm32_window){ .fill = fill_one_word };
	check_all_notes(test, expect_rule);
}

static void check_unreadable_words(struct kunit *test, const struct example_note *note, u32 offset)
{
	struct fixture *fixture = test->priv;
	s32 distance;

	for (distance = -32; distance <= 32; distance += 4) {
		fixture->unreadable_addr = EXAMPLES_BASE + (offset & ~3U) + distance;
		fixture->analysis.code = (struct arm32_window){ .fill = fill_one_word };
		expect_rule_or_failure(test, note, offset, ARM32_FULL_BUDGET);
	}
}

static void test_unreadable_code_gives_no_incorrect_rule(struct kunit *test)
{
	struct fixture *fixture = test->priv;

	fixture->analysis.nofault = true;
	check_all_notes(test, check_unreadable_words);
}

static void test_return_address_must_follow_call(struct kunit *test)
{
	const struct example_note *note = get_example_notes();
	struct fixture *fixture = test->priv;
	struct arm32_window *code = &fixture->analysis.code;
	struct arm32_rule rule;

	for (; note < get_example_notes() + arm32_examples.nr_notes; note++) {
		u32 pc = EXAMPLES_BASE + note->offset;

		if (note->type == NOTE_RETURN && note->kind != ARM32_RULE_SIGNAL) {
			KUNIT_EXPECT_EQ(test, arm32_check_call(code, pc), ARM32_OK);
			KUNIT_EXPECT_EQ(test, arm32_check_call(code, pc - 2), ARM32_STOP_CHECK);
		} else if (note->type == NOTE_WRITES && note[-1].type == NOTE_WRITES &&
			   !(note[-1].value & REG(ARM32_LR))) {
			KUNIT_EXPECT_EQ(test,
					analyse_example(test, note->offset, true, 1000, &rule),
					ARM32_STOP_CHECK);
		}
	}
	KUNIT_EXPECT_EQ(test, arm32_check_call(code, EXAMPLES_BASE), ARM32_STOP_CODE);
	KUNIT_EXPECT_EQ(test, arm32_check_call(code, EXAMPLES_BASE + 3), ARM32_STOP_CODE);
	KUNIT_EXPECT_EQ(test, analyse_example(test, -4, false, 1000, &rule), ARM32_STOP_CODE);
}

static void test_undef_pc_fixup(struct kunit *test)
{
	const struct example_note *note = get_example_notes();
	struct arm32_window code = get_example_window();
	u32 pc = EXAMPLES_BASE;

	KUNIT_EXPECT_TRUE(test, arm32_fixup_undef_pc(&code, &pc));
	for (; note < get_example_notes() + arm32_examples.nr_notes; note++) {
		if (note->type != NOTE_TRAP)
			continue;
		pc = EXAMPLES_BASE + note->offset + note->value;
		KUNIT_EXPECT_TRUE_MSG(test, arm32_fixup_undef_pc(&code, &pc) == note->kind &&
				      pc == EXAMPLES_BASE + note->offset + note->pc,
				      "at %#x", note->offset);
	}
	KUNIT_EXPECT_GT(test, pc, (u32)EXAMPLES_BASE);
}

static void test_kuser_helpers_have_fixed_rules(struct kunit *test)
{
	static const u32 get_tls = 0xffff0fe0, cmpxchg64 = 0xffff0f60;
	struct arm32_rule rule;

	KUNIT_ASSERT_EQ(test, analyse_example(test, get_tls - EXAMPLES_BASE, false, 0, &rule),
			ARM32_OK);
	KUNIT_EXPECT_TRUE(test, rule.pc == ARM32_LOC_REG(ARM32_LR) && !rule.offset);
	KUNIT_EXPECT_EQ(test, analyse_example(test, cmpxchg64 + 4 - EXAMPLES_BASE, false, 0, &rule),
			ARM32_STOP_NO_RULE);
	KUNIT_EXPECT_EQ(test, analyse_example(test, cmpxchg64 - EXAMPLES_BASE, false, 0, &rule),
			ARM32_OK);
	KUNIT_EXPECT_EQ(test, analyse_example(test, get_tls - EXAMPLES_BASE, true, 0, &rule),
			ARM32_STOP_CODE);
}

static struct kunit_case analysis_cases[] = {
	KUNIT_CASE(test_rules_match_examples),
	KUNIT_CASE(test_cache_preserves_rules),
	KUNIT_CASE(test_small_budget_gives_no_incorrect_rule),
	KUNIT_CASE(test_window_refill_preserves_rules),
	KUNIT_CASE(test_unreadable_code_gives_no_incorrect_rule),
	KUNIT_CASE(test_return_address_must_follow_call),
	KUNIT_CASE(test_undef_pc_fixup),
	KUNIT_CASE(test_kuser_helpers_have_fixed_rules),
	{}
};

static struct kunit_suite analysis_suite = {
	.name = "arm32_unwind_analysis",
	.init = init_fixture,
	.test_cases = analysis_cases,
};

kunit_test_suite(analysis_suite);
