// SPDX-License-Identifier: GPL-2.0
/* Checks that rules are cached, and that no cached rule is used after its code has changed. */
#include <fcntl.h>

#include "cache_probe.h"

/* The walker scans the mappings of a process again after a second. */
#define RESCAN_DELAY_US	1100000

static void map_and_cache_old_code(void)
{
	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
}

static void protect_code(int prot)
{
	CHECK_SYSCALL(mprotect(code_page, PAGE_SIZE, prot));
}

static void move_code(void *from, void *to)
{
	CHECK_SYSCALL(mremap(from, PAGE_SIZE, PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, to));
}

/* Control: expect_hit() fails without a cached rule. */
static void check_rule_is_cached(void)
{
	map_code(OLD_CODE);
	open_injection_events();
	expect_miss();
	expect_hit(OLD_CODE);
}

static bool is_code_present(void)
{
	int fd = CHECK_SYSCALL(open("/proc/self/pagemap", O_RDONLY));
	__u64 entry;

	CHECK_SYSCALL(pread(fd, &entry, sizeof(entry),
			    ADDRESS(code_page) / PAGE_SIZE * sizeof(entry)));
	close(fd);
	return entry >> 63;
}

/* The chain passes code_page twice and ends in an unmapped address, so it is unwound again. */
static void run_faultable_unwind(void)
{
	__u32 pc = ADDRESS(code_page) + 4, stack[] = { pc, PAGE_SIZE };

	EXPECT(get_first_caller(make_registers(pc, stack)) == pc);
}

static void check_cached_rule_causes_no_page_fault(void)
{
	map_code(OLD_CODE);
	open_injection_events();
	EXPECT(!is_code_present());
	run_faultable_unwind();
	EXPECT(is_code_present());

	evict_code();
	run_faultable_unwind();
	EXPECT(!is_code_present());
}

static void check_plain_store_invalidates_rule(void)
{
	map_and_cache_old_code();
	store_snippet(NEW_CODE);
	expect_rule(NEW_CODE);
}

static void check_store_to_file_mapping_invalidates_rule(void)
{
	map_file_code(OLD_CODE);
	protect_code(PROT_ALL);
	open_injection_events();
	cache_rule(OLD_CODE);
	store_snippet(NEW_CODE);
	expect_rule(NEW_CODE);
}

static void store_and_flush_on_cpu(int cpu)
{
	map_and_cache_old_code();
	pin_to_cpu(cpu);
	store_snippet(NEW_CODE);
	flush_code(code_page, PAGE_SIZE);
	pin_to_cpu(0);
	expect_rule(NEW_CODE);
}

static void check_store_and_cacheflush_invalidate_rule(void)
{
	store_and_flush_on_cpu(0);
}

static void check_remote_store_and_cacheflush_invalidate_rule(void)
{
	store_and_flush_on_cpu(1);
}

static void check_munmap_invalidates_rule(void)
{
	map_and_cache_old_code();
	CHECK_SYSCALL(munmap(code_page, PAGE_SIZE));
	expect_rule(NO_CODE);
}

static void check_map_fixed_file_invalidates_rule(void)
{
	/* Replacing CODE_FILE would change its ctime, which alone invalidates its rules. */
	create_code_file(OTHER_CODE_FILE, NEW_CODE);
	map_and_cache_old_code();
	map_file(code_page, PAGE_SIZE, PROT_CODE, OTHER_CODE_FILE);
	expect_rule(NEW_CODE);
}

static void check_map_fixed_anonymous_invalidates_rule(void)
{
	map_and_cache_old_code();
	map_anonymous_code(NEW_CODE);
	expect_rule(NEW_CODE);
}

static void check_mprotect_invalidates_rule(void)
{
	map_and_cache_old_code();
	protect_code(PROT_DATA);
	store_snippet(NEW_CODE);
	protect_code(PROT_CODE);
	expect_rule(NEW_CODE);
}

static void check_prot_none_invalidates_rule(void)
{
	map_and_cache_old_code();
	protect_code(PROT_NONE);
	expect_rule(NO_CODE);
}

static void map_other_code(void)
{
	code_page = OTHER_CODE_ADDR;
	map_code(NEW_CODE);
	code_page = CODE_ADDR;
}

static void check_mremap_over_code_invalidates_rule(void)
{
	map_other_code();
	map_and_cache_old_code();
	move_code(OTHER_CODE_ADDR, CODE_ADDR);
	expect_rule(NEW_CODE);
}

static void check_mremap_over_prot_none_invalidates_rule(void)
{
	map_other_code();
	map_and_cache_old_code();
	protect_code(PROT_NONE);
	move_code(OTHER_CODE_ADDR, CODE_ADDR);
	expect_rule(NEW_CODE);
}

static void check_mremap_of_code_invalidates_rule(void)
{
	map_and_cache_old_code();
	move_code(CODE_ADDR, OTHER_CODE_ADDR);
	expect_rule(NO_CODE);
}

static void check_madvise_invalidates_rule(void)
{
	map_file_code(NEW_CODE);
	protect_code(PROT_ALL);
	store_snippet(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
	evict_code();
	expect_rule(NEW_CODE);
}

static void sample_until_exit(pthread_t thread)
{
	while (pthread_tryjoin_np(thread, NULL)) {
		sample_code(INTERRUPTED_PC);
		sample_code(RETURN_ADDRESS);
	}
}

/* Mapped below CODE_ADDR, so that MADV_DONTNEED runs long enough to overlap many samples */
#define PADDING_SIZE	(1024 * PAGE_SIZE)

static void *discard_on_other_cpu(void *unused)
{
	pin_to_cpu(1);
	CHECK_SYSCALL(madvise(CODE_ADDR - PADDING_SIZE, PADDING_SIZE + PAGE_SIZE, MADV_DONTNEED));
	return NULL;
}

static void check_samples_during_madvise_cache_no_stale_rule(void)
{
	int fd = CHECK_SYSCALL(memfd_create("code", 0));

	CHECK_SYSCALL(pwrite(fd, get_code(NEW_CODE), PAGE_SIZE, PADDING_SIZE));
	CHECK_SYSCALL(mmap(CODE_ADDR - PADDING_SIZE, PADDING_SIZE + PAGE_SIZE, PROT_ALL,
			   MAP_PRIVATE | MAP_FIXED, fd, 0));
	open_injection_events();
	for (int round = 0; round < 8; round++) {
		memset(CODE_ADDR - PADDING_SIZE, 0, PADDING_SIZE);
		store_snippet(OLD_CODE);
		cache_rule(OLD_CODE);
		sample_until_exit(start_thread(discard_on_other_cpu, NULL));
		expect_rule(NEW_CODE);
	}
}

static void *alternate_files_on_other_cpu(void *unused)
{
	pin_to_cpu(1);
	for (int i = 0; i < 16; i++) {
		map_file(code_page, PAGE_SIZE, PROT_CODE, i % 2 ? OTHER_CODE_FILE : CODE_FILE);
		usleep(get_random_below(1000));
	}
	return NULL;
}

/* An analysis that starts in one file and ends in the other must not be cached for either. */
static void check_samples_during_mmap_cache_no_incorrect_rule(void)
{
	open_injection_events();
	for (int round = 0; round < 32; round++) {
		create_code_file(CODE_FILE, OLD_CODE);
		create_code_file(OTHER_CODE_FILE, NEW_CODE);
		sample_until_exit(start_thread(alternate_files_on_other_cpu, NULL));
		cache_rule(NEW_CODE);
		map_file(code_page, PAGE_SIZE, PROT_CODE, CODE_FILE);
		cache_rule(OLD_CODE);
	}
}

/* The changed file becomes eligible again, and must not get its earlier keys. */
static void expect_new_rule_now_and_after_rescan(void)
{
	expect_rule(NEW_CODE);
	advance_clock();
	usleep(RESCAN_DELAY_US);
	cache_rule(NEW_CODE);
}

static void rewrite_file(int open_flags)
{
	int fd = CHECK_SYSCALL(open(CODE_FILE, O_WRONLY | open_flags));

	CHECK_SYSCALL(write(fd, get_code(NEW_CODE), PAGE_SIZE));
	close(fd);
}

static void check_truncation_invalidates_rule(void)
{
	map_and_cache_old_code();
	rewrite_file(O_TRUNC);
	expect_new_rule_now_and_after_rescan();
}

static void check_write_invalidates_rule(void)
{
	map_and_cache_old_code();
	rewrite_file(0);
	expect_new_rule_now_and_after_rescan();
}

/* The second write can have the ctime of the first, which is too recent for a region. */
static void check_write_to_new_file_invalidates_rule(void)
{
	create_file(CODE_FILE, get_code(OLD_CODE), PAGE_SIZE);
	map_file(code_page, PAGE_SIZE, PROT_CODE, CODE_FILE);
	open_injection_events();
	expect_rule(OLD_CODE);
	rewrite_file(0);
	expect_rule(NEW_CODE);
}

/* A writable mapping of the file at code_page */
static void *alias;

static void map_alias(int fd)
{
	alias = CHECK_SYSCALL(mmap(NULL, PAGE_SIZE, PROT_DATA, MAP_SHARED, fd, 0));
	close(fd);
	/* On tmpfs, a read fault makes the page writable without updating the ctime. */
	touch_pages(alias, PAGE_SIZE);
}

/* For VOLATILE_CODE, the alias exists from the start, as in a JIT compiler. */
static void cache_code_before_alias_store(void)
{
	if (code_type == FILE_CODE) {
		map_code(OLD_CODE);
	} else {
		int fd = CHECK_SYSCALL(memfd_create("code", 0));

		CHECK_SYSCALL(write(fd, get_code(OLD_CODE), PAGE_SIZE));
		CHECK_SYSCALL(mmap(code_page, PAGE_SIZE, PROT_CODE, MAP_SHARED | MAP_FIXED, fd, 0));
		map_alias(fd);
		advance_clock();
	}
	open_injection_events();
	cache_rule(OLD_CODE);
}

static void store_through_alias(void)
{
	if (code_type == FILE_CODE)
		map_alias(CHECK_SYSCALL(open(CODE_FILE, O_RDWR)));
	memcpy(alias + SNIPPET_OFFSET, get_snippet(NEW_CODE), SNIPPET_SIZE);
}

static void check_store_through_second_mapping_invalidates_rule(void)
{
	cache_code_before_alias_store();
	store_through_alias();
	expect_rule(NEW_CODE);
	if (code_type == FILE_CODE)
		CHECK_SYSCALL(munmap(alias, PAGE_SIZE));
	expect_new_rule_now_and_after_rescan();
}

static void check_store_by_other_process_invalidates_rule(void)
{
	cache_code_before_alias_store();
	run_in_child(store_through_alias);
	expect_new_rule_now_and_after_rescan();
}

static void check_ptrace_invalidates_rule(void)
{
	map_and_cache_old_code();
	poke_snippet(NEW_CODE);
	expect_rule(NEW_CODE);
}

/* The analysis derives no rule from the uprobe's breakpoint instruction. */
static void check_uprobe_insertion_and_removal_invalidate_rule(void)
{
	int probe;

	map_and_cache_old_code();
	probe = CHECK_SYSCALL(open_event(make_uprobe_attr(CODE_FILE, 4, false), 0, -1));
	for (int i = 0; i < 2; i++)
		EXPECT(sample_code(INTERRUPTED_PC) == NO_CODE);
	close(probe);
	expect_rule(OLD_CODE);
}

static void check_new_code_gets_new_rule(void)
{
	map_code(NEW_CODE);
	open_injection_events();
	expect_rule(NEW_CODE);
}

static void check_exec_invalidates_rule(void)
{
	int event = CHECK_SYSCALL(open_event(make_tracepoint_attr(INJECTION_TRACEPOINT, 1), 0, -1));

	/* dup() clears FD_CLOEXEC, so this event keeps the cache allocated across execve(). */
	CHECK_SYSCALL(dup(event));
	map_and_cache_old_code();
	CHECK_SYSCALL(execl("/proc/self/exe", "checks",
			    code_type == FILE_CODE ? "check_new_code_gets_new_rule/file" :
						     "check_new_code_gets_new_rule/volatile",
			    NULL));
}

static void cache_other_file(void)
{
	create_code_file(OTHER_CODE_FILE, NEW_CODE);
	map_file(code_page, PAGE_SIZE, PROT_CODE, OTHER_CODE_FILE);
	open_injection_events();
	cache_rule(NEW_CODE);
}

/* In the new cache, the child's file gets the keys that the parent's had in the old one. */
static void check_closing_last_event_invalidates_regions(void)
{
	pid_t child;

	map_and_cache_old_code();
	close_injection_events();
	child = start_child(cache_other_file, NULL);
	open_injection_events();
	expect_rule(OLD_CODE);
	finish_child(child);
}

static void check_changes_invalidate_saved_frames(void)
{
	create_code_file(OTHER_CODE_FILE, NEW_CODE);
	map_and_cache_old_code();
	expect_deep_chain(OLD_CODE, NR_FAST_PATH_FRAMES);
	expect_deep_chain(OLD_CODE, NR_FAST_PATH_FRAMES - 10);
	expect_deep_chain(OLD_CODE, NR_FAST_PATH_FRAMES);
	map_file(code_page, PAGE_SIZE, PROT_CODE, OTHER_CODE_FILE);
	expect_deep_chain(NEW_CODE, NR_FAST_PATH_FRAMES);
}

const struct check cache_checks[] = {
	CHECK_BOTH(check_rule_is_cached),
	CHECK(check_cached_rule_causes_no_page_fault),
	CHECK_VOLATILE(check_plain_store_invalidates_rule),
	CHECK_VOLATILE(check_store_to_file_mapping_invalidates_rule),
	CHECK_VOLATILE(check_store_and_cacheflush_invalidate_rule),
	CHECK_VOLATILE(check_remote_store_and_cacheflush_invalidate_rule),
	CHECK_BOTH(check_munmap_invalidates_rule),
	CHECK_BOTH(check_map_fixed_file_invalidates_rule),
	CHECK_BOTH(check_map_fixed_anonymous_invalidates_rule),
	CHECK_BOTH(check_mprotect_invalidates_rule),
	CHECK_BOTH(check_prot_none_invalidates_rule),
	CHECK_BOTH(check_mremap_over_code_invalidates_rule),
	CHECK_BOTH(check_mremap_over_prot_none_invalidates_rule),
	CHECK_BOTH(check_mremap_of_code_invalidates_rule),
	CHECK_VOLATILE(check_madvise_invalidates_rule),
	CHECK_VOLATILE(check_samples_during_madvise_cache_no_stale_rule),
	CHECK(check_samples_during_mmap_cache_no_incorrect_rule),
	CHECK(check_truncation_invalidates_rule),
	CHECK(check_write_invalidates_rule),
	CHECK(check_write_to_new_file_invalidates_rule),
	CHECK_BOTH(check_store_through_second_mapping_invalidates_rule),
	CHECK_BOTH(check_store_by_other_process_invalidates_rule),
	CHECK_BOTH(check_ptrace_invalidates_rule),
	CHECK(check_uprobe_insertion_and_removal_invalidate_rule),
	CHECK_BOTH(check_new_code_gets_new_rule),
	CHECK_BOTH(check_exec_invalidates_rule),
	CHECK(check_closing_last_event_invalidates_regions),
	CHECK(check_changes_invalidate_saved_frames),
	{}
};
