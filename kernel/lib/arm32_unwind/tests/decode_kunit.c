// SPDX-License-Identifier: GPL-2.0
/* The decoder, its prefilter, and the complete analysis on random code. */
#include <kunit/test.h>

#include "../analysis/fetch.h"
#include "../analysis/prefilter.h"
#include "examples.h"

#define RANDOM_WORDS	1024
#define MAX_BUDGET_OVERRUN	256

/* xorshift32, so that every run on every host sees the same code */
static u32 get_next_random(u32 *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 17;
	*state ^= *state << 5;
	return *state;
}

static void init_analysis(struct kunit *test, struct arm32_analysis *analysis, const __le32 *code,
			  u32 start, u32 size)
{
	*analysis = (struct arm32_analysis){
		.code = { .data = code, .start = start, .size = size },
		.scratch = kunit_kzalloc(test, arm32_get_scratch_size(), GFP_KERNEL),
	};
	KUNIT_ASSERT_NOT_NULL(test, analysis->scratch);
}

static void test_written_registers_match_examples(struct kunit *test)
{
	const struct example_note *note = get_example_notes();
	struct arm32_window code = get_example_window();
	struct arm32_insn insn;
	unsigned int count = 0;

	for (; note < get_example_notes() + arm32_examples.nr_notes; note++) {
		if (note->type != NOTE_WRITES)
			continue;
		KUNIT_ASSERT_TRUE(test, arm32_decode(&code, EXAMPLES_BASE + note->offset, &insn));
		KUNIT_EXPECT_TRUE_MSG(test, insn.writes == note->value && insn.op != OP_TRAP &&
				      insn.size == note[1].offset - note->offset,
				      "at %#x: writes %#x", note->offset, insn.writes);
		count++;
	}
	KUNIT_EXPECT_GT(test, count, 0U);
}

/* The prefilter must stop at every instruction that changes control flow or sp. */
static void test_prefilter_has_no_false_negatives(struct kunit *test)
{
	struct arm32_analysis analysis;
	struct arm32_insn insn, last;
	u32 state = 1, iteration, pc;
	__le32 code[4] = {};

	init_analysis(test, &analysis, code, EXAMPLES_BASE, sizeof(code));
	for (iteration = 0; iteration < 1 << 18; iteration++) {
		u32 word = get_next_random(&state), start = EXAMPLES_BASE + iteration % 2;

		/* In Thumb, this covers every first halfword. */
		code[0] = cpu_to_le32(iteration % 2 ? word << 16 | (u16)(iteration / 2) : word);
		analysis.budget = 1000;
		KUNIT_ASSERT_TRUE(test, arm32_fetch_insn(&analysis, start, &insn));
		if (insn.op == OP_TRAP || !(changes_flow(&insn) || insn.writes & REG(ARM32_SP)))
			continue;

		pc = start;
		analysis.budget = 1000;
		arm32_skip_to_branch(&analysis, &pc, insn.op != OP_CALL, &last);
		KUNIT_EXPECT_TRUE_MSG(test, pc == start && last.op == insn.op &&
				      last.writes == insn.writes,
				      "%#x with Thumb bit %d", le32_to_cpu(code[0]), iteration % 2);
	}
}

static void analyse_window(struct kunit *test, struct arm32_analysis *analysis)
{
	struct arm32_rule rule;
	enum arm32_unwind_status status;
	u32 offset;

	for (offset = 0; offset < analysis->code.size; offset += 3) {
		analysis->budget = 20000;
		status = arm32_analyse(analysis, analysis->code.start + offset, offset % 5 == 0,
				       &rule);
		KUNIT_ASSERT_TRUE(test, (status == ARM32_OK) == (rule.kind != ARM32_RULE_NONE));
		KUNIT_ASSERT_GT(test, analysis->budget, -MAX_BUDGET_OVERRUN);
	}
}

/* Includes both ends of the address space, where sums wrap around. */
static void test_random_code_stays_within_budget(struct kunit *test)
{
	static const u32 starts[] = { 0, EXAMPLES_BASE, -4U * RANDOM_WORDS };
	__le32 *code = kunit_kzalloc(test, 4 * RANDOM_WORDS, GFP_KERNEL);
	const __le32 *examples = (const void *)&arm32_examples;
	struct arm32_analysis analysis;
	u32 state = 1, iteration, i;

	KUNIT_ASSERT_NOT_NULL(test, code);
	for (iteration = 0; iteration < 4 * ARRAY_SIZE(starts); iteration++) {
		/* Corrupted examples reach more of the analysis than random words do. */
		for (i = 0; i < RANDOM_WORDS; i++)
			code[i] = get_next_random(&state) % (1 << iteration % 4) ?
				  examples[i % (arm32_examples.code_size / 4)] :
				  cpu_to_le32(get_next_random(&state));
		init_analysis(test, &analysis, code, starts[iteration / 4], 4 * RANDOM_WORDS);
		analyse_window(test, &analysis);
	}
}

static struct kunit_case decode_cases[] = {
	KUNIT_CASE(test_written_registers_match_examples),
	KUNIT_CASE(test_prefilter_has_no_false_negatives),
	KUNIT_CASE(test_random_code_stays_within_budget),
	{}
};

static struct kunit_suite decode_suite = {
	.name = "arm32_unwind_decode",
	.test_cases = decode_cases,
};

kunit_test_suite(decode_suite);
