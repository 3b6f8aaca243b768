// SPDX-License-Identifier: GPL-2.0
/* The walker's reads and limits, on real user mappings. */
#include "fixture.h"

static void expect_complete_chain(struct kunit *test)
{
	walk_test_expect_sample(test, MISS_ANALYSE, 2, ARM32_STOP_OUTERMOST);
}

static void expect_chain_for_perf(struct kunit *test)
{
	struct walk_fixture *fixture = test->priv;
	struct perf_callchain_entry_ctx entry = {
		.entry = fixture->chain,
		.max_stack = MAX_FRAMES,
	};
	const u64 *ip = fixture->chain->ip;

	preempt_disable();
	perf_callchain_user(&entry, &fixture->regs);
	preempt_enable();
	KUNIT_ASSERT_EQ(test, fixture->chain->nr, 3);
	KUNIT_EXPECT_EQ(test, ip[0], get_label_address(test, walk_test_in_inner));
	KUNIT_EXPECT_EQ(test, ip[1] + 1, get_label_address(test, walk_test_in_outer));
	KUNIT_EXPECT_EQ(test, ip[2] + 1, get_label_address(test, walk_test_in_start));
}

static void perf_gets_complete_chain(struct kunit *test)
{
	walk_test_set_up(test);
	expect_chain_for_perf(test);
}

/* The pc has it on entry to a signal handler. */
static void thumb_bit_of_pc_is_cleared(struct kunit *test)
{
	struct pt_regs *regs = &walk_test_set_up(test)->regs;

	instruction_pointer_set(regs, instruction_pointer(regs) | ARM32_THUMB);
	expect_chain_for_perf(test);
}

static void depth_is_limited(struct kunit *test)
{
	struct walk_fixture *fixture = walk_test_set_up(test);
	u32 max_stack;

	for (max_stack = 0; max_stack < 2; max_stack++) {
		KUNIT_EXPECT_EQ(test, walk_test_sample(test, MISS_ANALYSE, max_stack),
				ARM32_STOP_DEPTH);
		KUNIT_EXPECT_EQ(test, fixture->chain->nr, max_stack);
	}
}

static void kernel_memory_is_never_read(struct kunit *test)
{
	struct walk_fixture *fixture = walk_test_set_up(test);
	u32 frame[] = { 0, get_label_address(test, walk_test_in_outer) };

	set_thumb_frame(&fixture->regs, (unsigned long)frame, FP);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_STACK);

	set_thumb_frame(&fixture->regs, SP, FP);
	instruction_pointer_set(&fixture->regs, (unsigned long)walk_test_in_inner);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_CODE);
}

static void address_without_call_is_no_caller(struct kunit *test)
{
	u32 address;

	walk_test_set_up(test);
	address = get_label_address(test, walk_test_in_inner) | ARM32_THUMB;
	walk_test_write_user(test, FP, &address, sizeof(address));
	walk_test_expect_sample(test, MISS_ANALYSE, 1, ARM32_STOP_CHECK);
}

static void faultable_unwind_maps_old_pages(struct kunit *test)
{
	walk_test_set_up(test);

	walk_test_make_old(test, CODE);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_CODE);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	expect_complete_chain(test);

	walk_test_make_old(test, OUTER_PAGE);
	walk_test_expect_sample(test, MISS_ANALYSE, 1, ARM32_STOP_STACK);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	expect_complete_chain(test);
}

static void faultable_unwind_finishes_long_analysis(struct kunit *test)
{
	struct walk_fixture *fixture = walk_test_set_up(test);

	instruction_pointer_set(&fixture->regs, get_label_address(test, walk_test_in_long));
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_BUDGET);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	expect_complete_chain(test);
}

static void waiting_sample_does_no_analysis(struct kunit *test)
{
	walk_test_set_up(test);
	walk_test_expect_sample(test, MISS_STOP, 0, ARM32_STOP_LOOKUP_BUDGET);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	walk_test_expect_sample(test, MISS_STOP, 2, ARM32_STOP_OUTERMOST);
}

static void forbidden_pages_are_not_read(struct kunit *test)
{
	walk_test_set_up(test);

	/* QEMU reports memory types only in the long-descriptor format. */
	if (IS_ENABLED(CONFIG_ARM_LPAE) || IS_ENABLED(CONFIG_ARM64)) {
		walk_test_make_device(test, OUTER_PAGE);
		walk_test_expect_sample(test, MISS_ANALYSE, 1, ARM32_STOP_STACK);
		walk_test_expect_faultable(test, 1, ARM32_STOP_STACK);
	}

	walk_test_map(test, NULL, OUTER_PAGE, PAGE_SIZE, PROT_NONE);
	walk_test_expect_sample(test, MISS_ANALYSE, 1, ARM32_STOP_STACK);
	walk_test_expect_faultable(test, 1, ARM32_STOP_STACK);
}

/* A probe on the walker, or an NMI, can take such a sample. */
static void nested_sample_has_no_callers(struct kunit *test)
{
	struct walk_fixture *fixture = walk_test_set_up(test);
	enum arm32_unwind_status status;
	struct user_walker *walker;

	local_irq_disable();
	walker = user_unwind_get_cpu_walker();
	status = walk_test_sample(test, MISS_ANALYSE, MAX_FRAMES);
	if (walker)
		user_unwind_put_cpu_walker(walker);
	local_irq_enable();

	KUNIT_EXPECT_EQ(test, status, ARM32_STOP_NO_RULE);
	KUNIT_EXPECT_EQ(test, fixture->chain->nr, 0);
	expect_complete_chain(test);
}

static struct kunit_case walker_cases[] = {
	KUNIT_CASE(perf_gets_complete_chain),
	KUNIT_CASE(thumb_bit_of_pc_is_cleared),
	KUNIT_CASE(depth_is_limited),
	KUNIT_CASE(kernel_memory_is_never_read),
	KUNIT_CASE(address_without_call_is_no_caller),
	KUNIT_CASE(faultable_unwind_maps_old_pages),
	KUNIT_CASE(faultable_unwind_finishes_long_analysis),
	KUNIT_CASE(waiting_sample_does_no_analysis),
	KUNIT_CASE(forbidden_pages_are_not_read),
	KUNIT_CASE(nested_sample_has_no_callers),
	{}
};

static struct kunit_suite walker_suite = {
	.name = "arm_user_unwind",
	.test_cases = walker_cases,
};

kunit_test_suite(walker_suite);
