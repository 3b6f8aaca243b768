// SPDX-License-Identifier: GPL-2.0
/* Checks that rules stay correct when the key space or the memory for region tables runs out. */
#include "cache_probe.h"

/* The largest mapping that gets keys. The 32-bit key space holds 15 of them. */
#define LARGE_FILE_SIZE	(256 * MIB)
#define MAX_LARGE_FILES	15

static void map_large_file(const char *path, enum code_version version)
{
	create_file(path, get_code(version), PAGE_SIZE);
	CHECK_SYSCALL(truncate(path, LARGE_FILE_SIZE));
	advance_clock();
	map_file(code_page, LARGE_FILE_SIZE, PROT_CODE, path);
}

static void cache_first_large_file(void)
{
	map_large_file(OTHER_CODE_FILE, OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
}

static void cache_old_rule(void)
{
	cache_rule(OLD_CODE);
}

static void expect_shared_new_rule(void)
{
	open_injection_events();
	expect_hit(NEW_CODE);
}

/* Code without keys must still get its rule, from the volatile cache. */
static bool is_cached_by_file(enum code_version version)
{
	build_region_table();
	expect_rule(version);
	return probe_cache(INTERRUPTED_PC) == version;
}

/*
 * After the reset, the parent's file gets the keys that the stopped child's file had. A rule that
 * survived would be incorrect in the parent, and a region table that survived in the child.
 */
static void check_exhausted_keys_are_reset(void)
{
	int file_count = 1;
	pid_t child;

	open_injection_events();
	child = start_child(cache_first_large_file, cache_old_rule);
	for (;; file_count++) {
		map_large_file(CODE_FILE, NEW_CODE);
		if (!is_cached_by_file(NEW_CODE))
			break;
		/* On a slow host, the reset can precede the probe. */
		count_attempt();
	}
	EXPECT(file_count >= MAX_LARGE_FILES);

	/* A sample that overlaps the reset may be truncated. */
	do {
		count_attempt();
		usleep(100000);
		EXPECT(sample_code(INTERRUPTED_PC) != OLD_CODE);
		EXPECT(sample_code(RETURN_ADDRESS) != OLD_CODE);
	} while (probe_cache(INTERRUPTED_PC) != NEW_CODE);
	cache_rule(NEW_CODE);
	run_in_child(expect_shared_new_rule);
	finish_child(child);
}

/* A region takes 16 bytes, so kmalloc() rounds a table of just over 256 up to TABLE_SIZE. */
#define NR_EXTRA_REGIONS	256
#define TABLE_SIZE		(8 * KIB)
#define NR_RETAINED_TABLES	(MAX_REGION_TABLES_SIZE / TABLE_SIZE)
#define NR_PROCESSES		(NR_RETAINED_TABLES + 8)

static void build_table_and_expect_hit(void)
{
	open_injection_events();
	expect_hit(OLD_CODE);
}

static void expect_retained_table(void)
{
	EXPECT(probe_cache(INTERRUPTED_PC) == OLD_CODE);
}

static void expect_evicted_table(void)
{
	EXPECT(probe_cache(INTERRUPTED_PC) == NO_CODE);
	expect_hit(OLD_CODE);
}

static void check_oldest_region_tables_are_evicted(void)
{
	int first_retained = NR_PROCESSES - NR_RETAINED_TABLES;
	pid_t children[NR_PROCESSES];

	map_code(OLD_CODE);
	for (int i = 0; i < NR_EXTRA_REGIONS; i++)
		map_file(NULL, PAGE_SIZE, PROT_CODE, CODE_FILE);
	open_injection_events();
	cache_rule(OLD_CODE);

	for (int i = 0; i < NR_PROCESSES; i++)
		children[i] = start_child(build_table_and_expect_hit, i < first_retained ?
					  expect_evicted_table : expect_retained_table);
	/* Start with the newest, so that rebuilding a table evicts no other. */
	for (int i = NR_PROCESSES; i--;)
		finish_child(children[i]);
	expect_evicted_table();
}

const struct check capacity_checks[] = {
	CHECK(check_exhausted_keys_are_reset),
	CHECK(check_oldest_region_tables_are_evicted),
	{}
};
