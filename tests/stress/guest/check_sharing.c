// SPDX-License-Identifier: GPL-2.0
/*
 * Checks which processes share rules. A process that gets no hit on another's rules cannot be
 * given an incorrect frame by it, and cannot learn from a hit which addresses it runs.
 */
#include "cache_probe.h"

struct credentials {
	uid_t uid;
	bool is_dumpable;
};

static const struct credentials root = { 0, true }, non_dumpable_root = { 0, false };
static const struct credentials user = { 1000, true }, non_dumpable_user = { 1000, false };
static const struct credentials other_user = { 1001, true };

static void run_as(struct credentials credentials, void (*function)(void))
{
	pid_t child = fork_with_pdeathsig();

	if (!child) {
		open_injection_events();
		set_credentials(credentials.uid, credentials.is_dumpable);
		function();
		_exit(0);
	}
	expect_success(child);
}

static void expect_old_hit(void)
{
	expect_hit(OLD_CODE);
}

static void expect_miss_then_hit(void)
{
	expect_miss();
	expect_hit(OLD_CODE);
}

/* Both processes have the same code at the same address, and no earlier process had it. */
static void expect_sharing(struct credentials first, struct credentials second, bool is_shared)
{
	code_page += 2 * PAGE_SIZE;
	map_code(OLD_CODE);
	run_as(first, expect_miss_then_hit);
	run_as(second, is_shared ? expect_old_hit : expect_miss_then_hit);
}

/* Control. In this check and the next ones, the parent's events keep the caches allocated. */
static void check_processes_of_one_user_share_rules(void)
{
	open_injection_events();
	expect_sharing(root, root, true);
	expect_sharing(user, user, true);
}

static void check_users_share_no_rules(void)
{
	open_injection_events();
	expect_sharing(user, root, false);
	expect_sharing(root, user, false);
	expect_sharing(user, other_user, false);
	expect_sharing(other_user, user, false);
}

static void check_non_dumpable_process_shares_no_rules(void)
{
	open_injection_events();
	expect_sharing(user, non_dumpable_user, false);
	expect_sharing(non_dumpable_user, user, false);
	expect_sharing(non_dumpable_user, non_dumpable_user, false);
}

static void check_non_dumpable_process_shares_rules_with_forks(void)
{
	set_credentials(0, false);
	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
	run_as(non_dumpable_root, expect_old_hit);
	run_as(non_dumpable_user, expect_miss_then_hit);
}

static void expect_hit_at_other_address(void)
{
	code_page = map_file(OTHER_CODE_ADDR, PAGE_SIZE, PROT_CODE, CODE_FILE);
	expect_hit(OLD_CODE);
}

static void check_file_rules_apply_at_any_address(void)
{
	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
	run_as(root, expect_hit_at_other_address);
}

static struct credentials new_credentials;

/* The code at OTHER_CODE_ADDR is in the region table before the change, but has no rule yet. */
static void change_credentials_with_cached_rule(void)
{
	cache_rule(OLD_CODE);
	set_credentials(new_credentials.uid, new_credentials.is_dumpable);
	EXPECT(probe_cache(INTERRUPTED_PC) == NO_CODE);
	code_page = OTHER_CODE_ADDR;
	cache_rule(OLD_CODE);
}

static void expect_no_sharing_after_change(struct credentials credentials)
{
	code_page = OTHER_CODE_ADDR;
	map_code(OLD_CODE);
	code_page = CODE_ADDR;
	map_code(OLD_CODE);
	open_injection_events();
	new_credentials = credentials;
	run_as(root, change_credentials_with_cached_rule);
	code_page = OTHER_CODE_ADDR;
	expect_miss_then_hit();
}

static void check_setuid_ends_sharing(void)
{
	expect_no_sharing_after_change(user);
}

static void check_clearing_dumpable_flag_ends_sharing(void)
{
	expect_no_sharing_after_change(non_dumpable_root);
}

/* Expect @version both while the child that ran @child_fn exists, and after it has exited. */
static void expect_rule_despite_child(void (*child_fn)(void), enum code_version version)
{
	pid_t child;

	open_injection_events();
	child = start_child(child_fn, NULL);
	build_region_table();
	expect_rule(version);
	finish_child(child);
	expect_rule(version);
}

static void store_to_private_copy(void)
{
	open_injection_events();
	build_region_table();
	CHECK_SYSCALL(mprotect(code_page, PAGE_SIZE, PROT_ALL));
	store_snippet(OLD_CODE);
	CHECK_SYSCALL(mprotect(code_page, PAGE_SIZE, PROT_CODE));
	build_region_table();
	expect_rule(OLD_CODE);
}

static void check_child_cannot_poison_cache(void)
{
	map_code(NEW_CODE);
	expect_rule_despite_child(store_to_private_copy, NEW_CODE);
}

/* The mapping is never writable, and has its region before the write. */
static void map_and_patch_same_file(void)
{
	map_file(code_page, PAGE_SIZE, PROT_CODE, CODE_FILE);
	open_injection_events();
	build_region_table();
	poke_snippet(OLD_CODE);
	build_region_table();
	expect_rule(OLD_CODE);
}

static void check_mapper_of_same_file_cannot_poison_cache(void)
{
	map_code(NEW_CODE);
	expect_rule_despite_child(map_and_patch_same_file, NEW_CODE);
}

static void map_and_cache_code(void)
{
	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
}

/* Even within one user, a rule is not found at an address where only another process has code. */
static void check_cache_leaks_no_address_of_other_process(void)
{
	expect_rule_despite_child(map_and_cache_code, NO_CODE);
}

static void sample_deep_chain_in_other_code(void)
{
	map_file(code_page, PAGE_SIZE, PROT_CODE, OTHER_CODE_FILE);
	expect_deep_chain(OLD_CODE, NR_FAST_PATH_FRAMES);
}

/* The two processes have the same stack and addresses, but different code. */
static void check_saved_frames_do_not_pass_between_users(void)
{
	create_code_file(OTHER_CODE_FILE, OLD_CODE);
	map_code(NEW_CODE);
	open_injection_events();
	for (int i = 0; i < 2; i++) {
		run_as(user, sample_deep_chain_in_other_code);
		expect_deep_chain(NEW_CODE, NR_FAST_PATH_FRAMES);
	}
}

const struct check sharing_checks[] = {
	CHECK_BOTH(check_processes_of_one_user_share_rules),
	CHECK_BOTH(check_users_share_no_rules),
	CHECK_BOTH(check_non_dumpable_process_shares_no_rules),
	CHECK_BOTH(check_non_dumpable_process_shares_rules_with_forks),
	CHECK(check_file_rules_apply_at_any_address),
	CHECK_BOTH(check_setuid_ends_sharing),
	CHECK_BOTH(check_clearing_dumpable_flag_ends_sharing),
	CHECK_BOTH(check_child_cannot_poison_cache),
	CHECK(check_mapper_of_same_file_cannot_poison_cache),
	CHECK_BOTH(check_cache_leaks_no_address_of_other_process),
	CHECK(check_saved_frames_do_not_pass_between_users),
	{}
};
