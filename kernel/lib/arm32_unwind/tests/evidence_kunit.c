// SPDX-License-Identifier: GPL-2.0
/* Guesses, and their tests against the calls in examples_calls.S. */
#include <kunit/test.h>
#include <linux/kernel.h>

#include "examples.h"

static struct arm32_analysis *create_analysis(struct kunit *test)
{
	struct arm32_analysis *analysis = kunit_kzalloc(test, sizeof(*analysis), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, analysis);
	analysis->code = get_example_window();
	analysis->budget = ARM32_FULL_BUDGET;
	analysis->scratch = kunit_kzalloc(test, arm32_get_scratch_size(), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, analysis->scratch);
	return analysis;
}

static u32 get_address(struct kunit *test, u32 label)
{
	const struct example_note *note = get_example_notes();

	for (; note < get_example_notes() + arm32_examples.nr_notes; note++)
		if (note->type == NOTE_LABEL && note->kind == label)
			return EXAMPLES_BASE + note->offset;
	KUNIT_EXPECT_TRUE_MSG(test, false, "no label %u", label);
	return 0;
}

static enum arm32_unwind_status check_call_at(struct kunit *test, struct arm32_analysis *analysis,
					      u32 label, const struct arm32_rule *rule)
{
	return arm32_check_caller(analysis, get_address(test, label),
				  get_address(test, LABEL_GUESSED), rule);
}

static void test_call_target_confirms_or_refutes_prologue(struct kunit *test)
{
	static const struct {
		u32 label;
		enum arm32_unwind_status status;
	} cases[] = {
		{ LABEL_CALLS_GUESSED, ARM32_OK },
		{ LABEL_CALLS_WRAPPER, ARM32_OK },
		{ LABEL_CALLS_STUB, ARM32_OK },
		{ LABEL_CALLS_POINTER, ARM32_OK },
		{ LABEL_SYNTHETIC_RETURN, ARM32_OK },
		{ LABEL_CALLS_LEAF, ARM32_STOP_CHECK },
		{ LABEL_CALLS_INTERPRETER, ARM32_STOP_CHECK },
		{ LABEL_CALLS_UNMAPPED, ARM32_STOP_CODE },
	};
	struct arm32_analysis *analysis = create_analysis(test);
	u32 pc = get_address(test, LABEL_GUESSED);
	struct arm32_rule rule;
	unsigned int i;

	KUNIT_ASSERT_EQ(test, arm32_analyse(analysis, pc, true, &rule), ARM32_OK);
	KUNIT_ASSERT_TRUE(test, rule.guess == ARM32_GUESS_PROLOGUE);
	for (i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ(test, check_call_at(test, analysis, cases[i].label, &rule),
				cases[i].status);
	KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, 4, pc, &rule), ARM32_STOP_CODE);

	analysis->budget = 0;
	KUNIT_EXPECT_EQ(test, check_call_at(test, analysis, LABEL_CALLS_WRAPPER, &rule),
			ARM32_STOP_BUDGET);
}

static void test_file_cannot_call_generated_code_directly(struct kunit *test)
{
	struct arm32_rule rule = { .guess = ARM32_GUESS_FRAME_RECORD };
	struct arm32_analysis *analysis = create_analysis(test);
	u32 direct = get_address(test, LABEL_CALLS_LEAF);

	KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, direct, 0, &rule), ARM32_STOP_CHECK);
	KUNIT_EXPECT_EQ(test, check_call_at(test, analysis, LABEL_CALLS_POINTER, &rule), ARM32_OK);
	analysis->is_generated = true;
	KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, direct, 0, &rule), ARM32_OK);
}

#define STACK		0x80000
#define STACK_WORDS	100

static void test_shared_frame_needs_call_to_interpreter(struct kunit *test)
{
	/* The interpreter's frame has 10 words. Index 8 is too low, and index 80 too high. */
	static const struct {
		u32 index;
		bool found;
	} cases[] = { { 9, true }, { 11, true }, { 8, false }, { 80, false } };
	struct arm32_analysis *analysis = create_analysis(test);
	u32 return_address = get_address(test, LABEL_CALLS_INTERPRETER);
	__le32 words[STACK_WORDS];
	struct arm32_window stack = { .data = words, .start = STACK, .size = sizeof(words) };
	struct arm32_rule rule;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		memset(words, 0, sizeof(words));
		words[1] = cpu_to_le32(get_address(test, LABEL_CALLS_POINTER));
		words[2] = cpu_to_le32(get_address(test, LABEL_CALLS_UNMAPPED));
		words[3] = cpu_to_le32(get_address(test, LABEL_CALLS_STUB));
		words[4] = cpu_to_le32(get_address(test, LABEL_CALLS_LEAF));
		words[7] = cpu_to_le32(get_address(test, LABEL_CALLS_GUESSED));
		words[cases[i].index] = cpu_to_le32(return_address);
		KUNIT_ASSERT_EQ(test, arm32_find_shared_frame(analysis, &stack, STACK, &rule),
				cases[i].found);
		if (!cases[i].found)
			continue;
		KUNIT_EXPECT_EQ(test, rule.offset + rule.pc, (s32)(4 * cases[i].index));
		KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, return_address, 0, &rule),
				ARM32_OK);
		KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, le32_to_cpu(words[1]), 0, &rule),
				ARM32_STOP_CHECK);
		KUNIT_EXPECT_EQ(test, arm32_check_caller(analysis, 4, 0, &rule), ARM32_STOP_CODE);
	}
}

#define CODE		0x10000
#define CODE_WORDS	256
#define CALLEE		(CODE + 8)
#define LAST_WORD	(CODE + 4 * (CODE_WORDS - 1))

#define NOP		0xe1a00000
#define CALL_CALLEE	0xeb000000
#define PUSH_R4_LR	0xe92d4010
#define JUMP_TO_IP	0xe12fff1c
/* From the second instruction of CALLEE */
#define BRANCH_TO_LAST_WORD	(0xea000000 + CODE_WORDS - 6)

struct code_case {
	u32 insns[3];
	bool is_accepted;
};

static enum arm32_unwind_status get_expected_status(const struct code_case *code_case)
{
	return code_case->is_accepted ? ARM32_OK : ARM32_STOP_CHECK;
}

/* The code is a call at CODE, the instructions of @code_case at CALLEE, and otherwise nops. */
static struct arm32_analysis *load_code(struct kunit *test, const struct code_case *code_case)
{
	__le32 *words = kunit_kzalloc(test, 4 * CODE_WORDS, GFP_KERNEL);
	struct arm32_analysis *analysis = create_analysis(test);
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, words);
	for (i = 0; i < CODE_WORDS; i++)
		words[i] = cpu_to_le32(i ? NOP : CALL_CALLEE);
	for (i = 0; i < ARRAY_SIZE(code_case->insns); i++)
		words[2 + i] = cpu_to_le32(code_case->insns[i] ?: NOP);
	analysis->code = (struct arm32_window){
		.data = words, .start = CODE, .size = 4 * CODE_WORDS,
	};
	return analysis;
}

static void test_call_must_reach_prologue_without_frame(struct kunit *test)
{
	static const struct code_case cases[] = {
		{ { 0xe58d0000, BRANCH_TO_LAST_WORD }, true },	/* str r0, [sp] */
		{ { 0x1a100000, BRANCH_TO_LAST_WORD }, true },	/* bne, far away */
		{ { 0xe12fff3c, BRANCH_TO_LAST_WORD }, false },	/* blx ip */
		{ { PUSH_R4_LR, BRANCH_TO_LAST_WORD }, false },
		{ { NOP }, false },
	};
	struct arm32_rule rule = { .guess = ARM32_GUESS_PROLOGUE };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ(test, arm32_check_caller(load_code(test, &cases[i]), CODE + 4,
							 LAST_WORD, &rule),
				get_expected_status(&cases[i]));
}

static void test_interpreter_must_save_lr_and_dispatch(struct kunit *test)
{
	static const struct code_case cases[] = {
		{ { PUSH_R4_LR, JUMP_TO_IP }, true },
		{ { PUSH_R4_LR, 0xe796f103 }, true },		/* ldr pc, [r6, r3, lsl #2] */
		{ { PUSH_R4_LR, 0xe8bd8010 }, false },		/* pop {r4, pc} */
		{ { PUSH_R4_LR, 0xe28dd008, JUMP_TO_IP }, false },	/* add sp, #8 */
		{ { 0xe1a0e000, JUMP_TO_IP }, false },		/* mov lr, r0 */
		{ { JUMP_TO_IP }, false },
		{ { PUSH_R4_LR }, false },
	};
	__le32 words[] = { 0, cpu_to_le32(CODE + 4) };
	struct arm32_window stack = { .data = words, .start = STACK, .size = sizeof(words) };
	struct arm32_analysis *analysis;
	struct arm32_rule rule;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		analysis = load_code(test, &cases[i]);
		KUNIT_EXPECT_EQ(test, arm32_find_shared_frame(analysis, &stack, STACK, &rule),
				cases[i].is_accepted);
		analysis->budget = 0;
		KUNIT_EXPECT_TRUE(test, !arm32_find_shared_frame(analysis, &stack, STACK, &rule));
	}
}

static void test_continuation_must_reload_sp_from_frame(struct kunit *test)
{
	static const struct code_case cases[] = {
		{ { 0xe51bd008, 0xe796f103 }, true },	/* ldr sp, [r11, #-8]; dispatch */
		{ { 0x151bd008, 0xe796f103 }, false },	/* ldrne sp, [r11, #-8] */
		{ { 0xe51b0008, 0xe796f103 }, false },	/* ldr r0, [r11, #-8] */
		{ { 0xe59bd008, 0xe796f103 }, false },	/* ldr sp, [r11, #8] */
	};
	struct arm32_analysis *analysis;
	struct arm32_rule rule;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		analysis = load_code(test, &cases[i]);
		KUNIT_EXPECT_EQ(test, arm32_analyse(analysis, CALLEE, true, &rule),
				ARM32_STOP_CHECK);
		analysis->is_generated = true;
		KUNIT_EXPECT_EQ(test, arm32_analyse(analysis, CALLEE, true, &rule),
				get_expected_status(&cases[i]));
		KUNIT_EXPECT_EQ(test, arm32_analyse(analysis, CALLEE | ARM32_THUMB, true, &rule),
				ARM32_STOP_CHECK);
	}
}

static void test_synthetic_return_address_is_no_frame(struct kunit *test)
{
	struct arm32_analysis *analysis = create_analysis(test);
	u32 pc = get_address(test, LABEL_SYNTHETIC_RETURN);
	struct arm32_rule rule;

	KUNIT_EXPECT_EQ(test, arm32_analyse(analysis, pc, true, &rule),
			ARM32_STOP_SYNTHETIC_RETURN);
}

static void test_stack_switch_is_reported_without_rule(struct kunit *test)
{
	struct arm32_analysis *analysis = create_analysis(test);
	u32 pc = get_address(test, LABEL_SWITCHES_STACK), offset;
	struct arm32_rule rule;

	/* Before the switch, after it, and at a trap that is unrelated to it */
	for (offset = 0; offset <= 8; offset += 4) {
		KUNIT_EXPECT_EQ(test, arm32_analyse(analysis, pc + offset, false, &rule),
				ARM32_STOP_NO_RULE);
		KUNIT_EXPECT_EQ(test, rule.sp == ARM32_LOC_UNDEFINED, offset < 8);
	}
}

static struct kunit_case evidence_cases[] = {
	KUNIT_CASE(test_call_target_confirms_or_refutes_prologue),
	KUNIT_CASE(test_file_cannot_call_generated_code_directly),
	KUNIT_CASE(test_shared_frame_needs_call_to_interpreter),
	KUNIT_CASE(test_call_must_reach_prologue_without_frame),
	KUNIT_CASE(test_interpreter_must_save_lr_and_dispatch),
	KUNIT_CASE(test_continuation_must_reload_sp_from_frame),
	KUNIT_CASE(test_synthetic_return_address_is_no_frame),
	KUNIT_CASE(test_stack_switch_is_reported_without_rule),
	{}
};

static struct kunit_suite evidence_suite = {
	.name = "arm32_unwind_evidence",
	.test_cases = evidence_cases,
};

kunit_test_suite(evidence_suite);
