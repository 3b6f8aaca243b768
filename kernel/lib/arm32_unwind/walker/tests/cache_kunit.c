// SPDX-License-Identifier: GPL-2.0
/* The walker's caches: what they share, and each way of replacing code that has cached rules. */
#include <linux/file.h>
#include <linux/highmem.h>
#include <linux/prandom.h>
#include <linux/shmem_fs.h>

#include "fixture.h"

#define OTHER_CODE	(CODE + SZ_1M)
#define NR_RANDOM_STACKS	500

static void put_file(void *file)
{
	fput(file);
}

static void write_file(struct kunit *test, struct file *file, const u8 *label, const void *data,
		       size_t size)
{
	struct page *page = shmem_read_mapping_page(file->f_mapping, 0);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, page);
	memcpy_to_page(page, label - walk_test_code, data, size);
	set_page_dirty_lock(page);
	put_page(page);
}

static void set_file_age(struct file *file, time64_t seconds)
{
	inode_set_ctime(file_inode(file), ktime_get_real_seconds() - seconds, 0);
}

/* Maps the program at CODE from a file that was changed @age seconds ago, and caches its rules. */
static struct file *set_up_file(struct kunit *test, time64_t age)
{
	struct file *file = shmem_file_setup("code", PAGE_SIZE, EMPTY_VMA_FLAGS);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, file);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, put_file, file), 0);
	write_file(test, file, walk_test_code, walk_test_code, walk_test_code_end - walk_test_code);
	set_file_age(file, age);

	walk_test_set_up(test);
	walk_test_map(test, file, CODE, PAGE_SIZE, PROT_CODE);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	return file;
}

static struct file *set_up_old_file(struct kunit *test)
{
	return set_up_file(test, 60);
}

static void expect_cached_chain(struct kunit *test)
{
	walk_test_expect_sample(test, MISS_STOP, 2, ARM32_STOP_OUTERMOST);
}

/* The new epilogue takes its return address from a slot that contains 0. */
static void replace_epilogue(struct kunit *test, u32 code)
{
	walk_test_write_user(test, code + (walk_test_in_inner - walk_test_code),
			     walk_test_other_pop, 2);
}

static void replace_file_epilogue(struct kunit *test, struct file *file)
{
	write_file(test, file, walk_test_in_inner, walk_test_other_pop, 2);
}

static void expect_new_epilogue(struct kunit *test)
{
	walk_test_expect_sample(test, MISS_STOP, 0, ARM32_STOP_LOOKUP_BUDGET);
	walk_test_expect_faultable(test, 0, ARM32_STOP_OUTERMOST);
}

static void file_rules_need_no_code_page(struct kunit *test)
{
	set_up_old_file(test);
	walk_test_make_old(test, CODE);
	expect_cached_chain(test);
}

/* No page of the second mapping is present, so only a shared rule can give a caller. */
static void mappings_of_one_file_share_rules(struct kunit *test)
{
	walk_test_map(test, set_up_old_file(test), OTHER_CODE, PAGE_SIZE, PROT_CODE);
	walk_test_load_stack(test, OTHER_CODE);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_CODE);
	user_unwind_scan_regions();
	expect_cached_chain(test);
}

static void other_mappings_leave_rules_cached(struct kunit *test)
{
	set_up_old_file(test);
	walk_test_load_anonymous_code(test, CODE + PAGE_SIZE);
	KUNIT_ASSERT_EQ(test, vm_munmap(CODE + PAGE_SIZE, PAGE_SIZE), 0);
	walk_test_make_old(test, CODE);
	expect_cached_chain(test);
}

static void munmap_invalidates_rules(struct kunit *test)
{
	set_up_old_file(test);
	KUNIT_ASSERT_EQ(test, vm_munmap(CODE, PAGE_SIZE), 0);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_CODE);
}

static void map_fixed_invalidates_rules(struct kunit *test)
{
	set_up_old_file(test);
	walk_test_load_anonymous_code(test, CODE);
	replace_epilogue(test, CODE);
	expect_new_epilogue(test);
}

static void mremap_invalidates_rules(struct kunit *test)
{
	set_up_old_file(test);
	walk_test_load_anonymous_code(test, OTHER_CODE);
	replace_epilogue(test, OTHER_CODE);
	KUNIT_ASSERT_EQ(test, call_mremap(OTHER_CODE, CODE), CODE);
	expect_new_epilogue(test);
}

static void mprotect_invalidates_rules(struct kunit *test)
{
	set_up_old_file(test);
	KUNIT_ASSERT_EQ(test, call_mprotect(CODE, PROT_DATA), 0);
	replace_epilogue(test, CODE);
	KUNIT_ASSERT_EQ(test, call_mprotect(CODE, PROT_CODE), 0);
	expect_new_epilogue(test);
}

static void ptrace_invalidates_rules_of_one_mapping(struct kunit *test)
{
	struct file *file = set_up_old_file(test);

	KUNIT_ASSERT_EQ(test, access_remote_vm(current->mm,
					       get_label_address(test, walk_test_in_inner),
					       (void *)walk_test_other_pop, 2,
					       FOLL_WRITE | FOLL_FORCE), 2);
	expect_new_epilogue(test);

	walk_test_map(test, file, CODE, PAGE_SIZE, PROT_CODE);
	user_unwind_scan_regions();
	expect_cached_chain(test);
}

static void file_change_invalidates_rules(struct kunit *test)
{
	struct file *file = set_up_old_file(test);

	replace_file_epilogue(test, file);
	set_file_age(file, 30);
	expect_new_epilogue(test);
	user_unwind_scan_regions();
	walk_test_expect_faultable(test, 0, ARM32_STOP_OUTERMOST);
}

/* A second write within the granularity of timestamps leaves the change time as it is. */
static void recently_changed_file_is_revalidated(struct kunit *test)
{
	struct file *file = set_up_file(test, 0);

	expect_cached_chain(test);
	replace_file_epilogue(test, file);
	expect_new_epilogue(test);
}

static void writable_mapping_invalidates_rules(struct kunit *test)
{
	struct file *file = set_up_old_file(test);

	KUNIT_ASSERT_EQ(test, vm_mmap(file, OTHER_CODE, PAGE_SIZE, PROT_DATA,
				      MAP_SHARED | MAP_FIXED, 0), OTHER_CODE);
	replace_file_epilogue(test, file);
	KUNIT_ASSERT_EQ(test, vm_munmap(OTHER_CODE, PAGE_SIZE), 0);
	expect_new_epilogue(test);
}

static void anonymous_code_is_revalidated(struct kunit *test)
{
	walk_test_set_up(test);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	expect_cached_chain(test);
	replace_epilogue(test, CODE);
	expect_new_epilogue(test);
}

static void last_event_frees_caches_and_regions(struct kunit *test)
{
	set_up_old_file(test);
	KUNIT_EXPECT_NOT_NULL(test, rcu_access_pointer(current->mm->context.user_unwind.regions));
	kunit_release_action(test, walk_test_put_buffers, NULL);
	walk_test_expect_sample(test, MISS_ANALYSE, 0, ARM32_STOP_NO_RULE);
	walk_test_expect_faultable(test, 2, ARM32_STOP_OUTERMOST);
	KUNIT_EXPECT_NULL(test, rcu_access_pointer(current->mm->context.user_unwind.regions));
}

static u32 get_return_address(struct kunit *test, u32 kind)
{
	return get_label_address(test, walk_test_frame_kinds) + kind * FRAME_KIND_SIZE + 4;
}

/* Returns a return address, or less often the address of a nearby stack word, or garbage. */
static u32 get_random_word(struct kunit *test, struct rnd_state *random, u32 addr)
{
	u32 nr_kinds = (walk_test_frame_kinds_end - walk_test_frame_kinds) / FRAME_KIND_SIZE;
	u32 type = prandom_u32_state(random) % 32, value = prandom_u32_state(random);

	if (type < 21)
		return get_return_address(test, value % nr_kinds);
	if (type < 30)
		return addr + value % 64 / 4 * 4 - 8;
	return type == 30 ? addr + value % 64 : value % 2 * value;
}

static u32 unwind_into(struct kunit *test, u64 *callers)
{
	struct walk_fixture *fixture = test->priv;
	u32 nr_callers = MAX_FRAMES;

	user_unwind_faultable(&fixture->regs, NULL, callers, &nr_callers);
	return nr_callers;
}

/* Only code in a file takes the fast path, so an anonymous copy gives the expected chains. */
static void fast_path_matches_generic_step(struct kunit *test)
{
	struct file *file = set_up_old_file(test);
	struct walk_fixture *fixture = test->priv;
	u32 addr, word, round, nr_callers, total_callers = 0;
	u64 *expected = fixture->expected;
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (round = 0; round < NR_RANDOM_STACKS; round++) {
		for (addr = STACK; round % 100 == 0 && addr < STACK + 2 * PAGE_SIZE; addr += 4) {
			word = get_random_word(test, &random, addr);
			walk_test_write_user(test, addr, &word, sizeof(word));
		}
		addr = STACK + prandom_u32_state(&random) % (2 * PAGE_SIZE) / 4 * 4;
		set_thumb_frame(&fixture->regs, addr, addr + 48);

		walk_test_load_anonymous_code(test, CODE);
		nr_callers = unwind_into(test, expected);
		walk_test_map(test, file, CODE, PAGE_SIZE, PROT_CODE);
		KUNIT_ASSERT_EQ(test, unwind_into(test, fixture->chain->ip), nr_callers);
		KUNIT_ASSERT_EQ(test, memcmp(fixture->chain->ip, expected, 8 * nr_callers), 0);
		total_callers += nr_callers;
	}
	KUNIT_EXPECT_GT(test, total_callers, NR_RANDOM_STACKS);
}

/* A faultable unwind uses no saved run, so it gives the expected chain. */
static u32 expect_sample_matches_faultable(struct kunit *test)
{
	struct walk_fixture *fixture = test->priv;
	u32 nr_callers = unwind_into(test, fixture->expected);

	walk_test_sample(test, MISS_ANALYSE, MAX_FRAMES);
	KUNIT_ASSERT_EQ(test, fixture->chain->nr, nr_callers);
	KUNIT_ASSERT_EQ(test, memcmp(fixture->chain->ip, fixture->expected, 8 * nr_callers), 0);
	return nr_callers;
}

/* The run restores the r7 on which the frame after it is based. Each word changes in turn. */
static void saved_run_is_verified(struct kunit *test)
{
	u32 words[56], sp = OUTER_PAGE - sizeof(words) / 2, index, repeat, other_word;
	struct walk_fixture *fixture;

	set_up_old_file(test);
	fixture = test->priv;
	for (index = 0; index < ARRAY_SIZE(words); index++)
		words[index] = get_return_address(test, POPS_PC);
	words[40] = get_return_address(test, POPS_R4_R7_PC);
	words[42] = sp + 4 * 52;
	words[48] = get_return_address(test, BASED_ON_R7);
	words[53] = get_label_address(test, walk_test_in_start) | ARM32_THUMB;
	set_thumb_frame(&fixture->regs, sp, 0);
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(raw_smp_processor_id())), 0);

	for (index = 0; index < ARRAY_SIZE(words); index++) {
		walk_test_write_user(test, sp, words, sizeof(words));
		for (repeat = 0; repeat < 3; repeat++)
			KUNIT_ASSERT_EQ(test, expect_sample_matches_faultable(test), 47);
		other_word = index == 42 ? sp + 4 * 50 : get_return_address(test, POPS_R4_R7_PC);
		walk_test_write_user(test, sp + 4 * index, &other_word, sizeof(other_word));
		expect_sample_matches_faultable(test);
	}
}

static void fast_path_checks_each_page(struct kunit *test)
{
	set_up_old_file(test);
	if (IS_ENABLED(CONFIG_ARM_LPAE) || IS_ENABLED(CONFIG_ARM64))
		walk_test_make_device(test, OUTER_PAGE);
	else
		walk_test_make_old(test, OUTER_PAGE);
	walk_test_expect_sample(test, MISS_STOP, 1, ARM32_STOP_STACK);
	/* Do not leave the altered PTE to the teardown of the address space. */
	walk_test_map(test, NULL, OUTER_PAGE, PAGE_SIZE, PROT_NONE);
}

static struct kunit_case cache_cases[] = {
	KUNIT_CASE(file_rules_need_no_code_page),
	KUNIT_CASE(mappings_of_one_file_share_rules),
	KUNIT_CASE(other_mappings_leave_rules_cached),
	KUNIT_CASE(munmap_invalidates_rules),
	KUNIT_CASE(map_fixed_invalidates_rules),
	KUNIT_CASE(mremap_invalidates_rules),
	KUNIT_CASE(mprotect_invalidates_rules),
	KUNIT_CASE(ptrace_invalidates_rules_of_one_mapping),
	KUNIT_CASE(file_change_invalidates_rules),
	KUNIT_CASE(recently_changed_file_is_revalidated),
	KUNIT_CASE(writable_mapping_invalidates_rules),
	KUNIT_CASE(anonymous_code_is_revalidated),
	KUNIT_CASE(last_event_frees_caches_and_regions),
	KUNIT_CASE(fast_path_matches_generic_step),
	KUNIT_CASE(saved_run_is_verified),
	KUNIT_CASE(fast_path_checks_each_page),
	{}
};

static struct kunit_suite cache_suite = {
	.name = "arm_user_unwind_cache",
	.test_cases = cache_cases,
};

kunit_test_suite(cache_suite);
