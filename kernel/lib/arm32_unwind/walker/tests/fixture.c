// SPDX-License-Identifier: GPL-2.0
/* A user address space with a program and a stack of three frames, for the walker's tests. */
#include <linux/uaccess.h>

#include <asm/tlbflush.h>

#include "fixture.h"

void walk_test_write_user(struct kunit *test, u32 addr, const void *data, size_t size)
{
	KUNIT_ASSERT_EQ(test, copy_to_user((void __user *)(unsigned long)addr, data, size), 0);
}

/* Maps @file privately, or anonymous memory if it is NULL. */
void walk_test_map(struct kunit *test, struct file *file, u32 addr, size_t size, unsigned long prot)
{
	unsigned long flags = MAP_PRIVATE | MAP_FIXED | (file ? 0 : MAP_ANONYMOUS);

	KUNIT_ASSERT_EQ(test, kunit_vm_mmap(test, file, addr, size, prot, flags, 0), addr);
}

void walk_test_load_anonymous_code(struct kunit *test, u32 addr)
{
	walk_test_map(test, NULL, addr, PAGE_SIZE, PROT_DATA | PROT_EXEC);
	walk_test_write_user(test, addr, walk_test_code, walk_test_code_end - walk_test_code);
}

/* Sets the stack and the registers for a copy of the program at @code. */
void walk_test_load_stack(struct kunit *test, u32 code)
{
	struct walk_fixture *fixture = test->priv;
	u32 frames[6] = {};

	fixture->code = code;
	frames[1] = get_label_address(test, walk_test_in_outer);
	frames[5] = get_label_address(test, walk_test_in_start) | ARM32_THUMB;
	walk_test_map(test, NULL, STACK, 2 * PAGE_SIZE, PROT_DATA);
	walk_test_write_user(test, SP, frames, sizeof(frames));
	instruction_pointer_set(&fixture->regs, get_label_address(test, walk_test_in_inner));
	set_thumb_frame(&fixture->regs, SP, FP);
}

void walk_test_put_buffers(void *unused)
{
	put_callchain_buffers();
}

struct walk_fixture *walk_test_set_up(struct kunit *test)
{
	struct walk_fixture *fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	test->priv = fixture;
	fixture->chain = kunit_kzalloc(test, struct_size(fixture->chain, ip, MAX_FRAMES),
				       GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, fixture->chain);
	KUNIT_ASSERT_EQ(test, get_callchain_buffers(MAX_FRAMES), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, walk_test_put_buffers, NULL), 0);

	walk_test_load_anonymous_code(test, CODE);
	walk_test_load_stack(test, CODE);
	return fixture;
}

/* Stores the callers in the fixture's chain. */
enum arm32_unwind_status walk_test_sample(struct kunit *test, enum miss_policy miss_policy,
					  u32 max_stack)
{
	struct walk_fixture *fixture = test->priv;
	struct perf_callchain_entry_ctx entry = { .entry = fixture->chain, .max_stack = max_stack };
	struct sample_unwind unwind = { SAMPLE_BUDGET, miss_policy };

	fixture->chain->nr = 0;
	return user_unwind_sample(&entry, &fixture->regs, &unwind);
}

void walk_test_expect_sample(struct kunit *test, enum miss_policy miss_policy, u32 nr_callers,
			     enum arm32_unwind_status status)
{
	struct walk_fixture *fixture = test->priv;

	KUNIT_EXPECT_EQ(test, walk_test_sample(test, miss_policy, MAX_FRAMES), status);
	KUNIT_EXPECT_EQ(test, fixture->chain->nr, nr_callers);
}

void walk_test_expect_faultable(struct kunit *test, u32 nr_callers, enum arm32_unwind_status status)
{
	struct walk_fixture *fixture = test->priv;
	u64 *callers = fixture->chain->ip;
	u32 count = MAX_FRAMES;

	KUNIT_EXPECT_EQ(test, user_unwind_faultable(&fixture->regs, NULL, callers, &count), status);
	KUNIT_EXPECT_EQ(test, count, nr_callers);
}

static pte_t clear_pte(pte_t *ptep, unsigned long addr)
{
	pte_t pte = ptep_get_and_clear(current->mm, addr, ptep);

	flush_tlb_mm(current->mm);
	return pte;
}

static int make_pte_old(pte_t *ptep, unsigned long addr, void *unused)
{
	set_pte_at(current->mm, addr, ptep, pte_mkold(clear_pte(ptep, addr)));
	return 0;
}

static int make_pte_device(pte_t *ptep, unsigned long addr, void *unused)
{
	unsigned long pfn = pte_pfn(clear_pte(ptep, addr));

	set_pte_at(current->mm, addr, ptep, pfn_pte(pfn, pgprot_device(PAGE_SHARED)));
	return 0;
}

static void change_pte(struct kunit *test, u32 addr, pte_fn_t change)
{
	int err = apply_to_existing_page_range(current->mm, addr, PAGE_SIZE, change, NULL);

	KUNIT_ASSERT_EQ(test, err, 0);
}

/* Leaves the page at @addr as fork() does. */
void walk_test_make_old(struct kunit *test, u32 addr)
{
	if (arch_has_hw_pte_young())
		kunit_skip(test, "this CPU reads old pages without a fault");
	change_pte(test, addr, make_pte_old);
}

void walk_test_make_device(struct kunit *test, u32 addr)
{
	change_pte(test, addr, make_pte_device);
}
