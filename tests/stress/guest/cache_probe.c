// SPDX-License-Identifier: GPL-2.0
/*
 * Tests which rule the walker uses for a page of code, and whether it comes from a cache.
 *
 * The two versions of the code pop their return addresses from different words of the same
 * stack, so the caller identifies the version that a rule was derived from.
 *
 * A sample gets that caller only from a cache if:
 * - for FILE_CODE, the page is not present, so that it can be neither analysed nor hashed;
 * - for VOLATILE_CODE, always: the sample's budget pays for hashing the code up to its return,
 *   but not for analysing it.
 * expect_miss() verifies both.
 */
#include "cache_probe.h"

#define OLD_CALLER	ADDRESS(after_first_call)
#define NEW_CALLER	ADDRESS(after_second_call)

#define MOV_R0_R1	0xe1a00001

void *code_page = CODE_ADDR;

const char *get_snippet(enum code_version version)
{
	return version == OLD_CODE ? returns_to_first_word : returns_to_second_word;
}

/* Return a page that starts with a call. It is valid until the next call of this function. */
const void *get_code(enum code_version version)
{
	static __u32 words[PAGE_SIZE / 4];

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = MOV_R0_R1;
	memcpy(words, arm_call, 4);
	memcpy(&words[SNIPPET_OFFSET / 4], get_snippet(version), SNIPPET_SIZE);
	return words;
}

void create_code_file(const char *path, enum code_version version)
{
	create_file(path, get_code(version), PAGE_SIZE);
	advance_clock();
}

void map_anonymous_code(enum code_version version)
{
	memcpy(map_anonymous(code_page, PAGE_SIZE, PROT_ALL), get_code(version), PAGE_SIZE);
}

void map_file_code(enum code_version version)
{
	create_code_file(CODE_FILE, version);
	map_file(code_page, PAGE_SIZE, PROT_CODE, CODE_FILE);
}

void map_code(enum code_version version)
{
	if (code_type == FILE_CODE)
		map_file_code(version);
	else
		map_anonymous_code(version);
}

void store_snippet(enum code_version version)
{
	memcpy(code_page + SNIPPET_OFFSET, get_snippet(version), SNIPPET_SIZE);
}

/* The snippets differ only in their second word. */
void poke_snippet(enum code_version version)
{
	poke_own_code(code_page + SNIPPET_OFFSET + 4, ((const long *)get_snippet(version))[1]);
}

void evict_code(void)
{
	CHECK_SYSCALL(madvise(code_page, PAGE_SIZE, MADV_DONTNEED));
}

/* Run a faultable unwind, which also caches each rule of sample_code() outside code_page. */
void build_region_table(void)
{
	/* The last return address is unmapped, so that the sample is always truncated. */
	__u32 stack[] = { OLD_CALLER, 0, NEW_CALLER, 0, PAGE_SIZE };

	EXPECT(get_first_caller(make_registers(ADDRESS(returns_to_first_word), stack)));
}

/* With RETURN_ADDRESS, the first frame of the fast path returns to code_page. */
static int take_sample(enum pc_type pc_type, struct sample *sample)
{
	__u32 pc = ADDRESS(code_page) + 4;
	__u32 stack[] = { OLD_CALLER, 0, pc, OLD_CALLER, NEW_CALLER, 0, 0 };
	mcontext_t regs = pc_type == INTERRUPTED_PC ? make_registers(pc, &stack[3]) :
			  make_registers(ADDRESS(returns_to_first_word), stack);

	sample_registers(&regs, sample);
	return count_callers(sample);
}

/* Take one sample. Return the version whose rule it used, or NO_CODE if it had none. */
enum code_version sample_code(enum pc_type pc_type)
{
	int index = pc_type == INTERRUPTED_PC ? 0 : 2;
	struct sample sample;
	__u32 caller;

	if (take_sample(pc_type, &sample) <= index)
		return NO_CODE;
	caller = sample.ips[2 + index] + 1;
	EXPECT(caller == OLD_CALLER || caller == NEW_CALLER);
	return caller == OLD_CALLER ? OLD_CODE : NEW_CODE;
}

/* Return the version whose rule is in the cache for code_type. A miss fills the cache. */
enum code_version probe_cache(enum pc_type pc_type)
{
	if (code_type == FILE_CODE)
		evict_code();
	else
		touch_pages(code_page, PAGE_SIZE);
	return sample_code(pc_type);
}

void expect_hit(enum code_version version)
{
	build_region_table();
	EXPECT(probe_cache(INTERRUPTED_PC) == version);
	EXPECT(probe_cache(RETURN_ADDRESS) == version);
}

void expect_miss(void)
{
	build_region_table();
	EXPECT(probe_cache(INTERRUPTED_PC) == NO_CODE);
	EXPECT(probe_cache(RETURN_ADDRESS) == NO_CODE);
}

/* The first sample may be truncated, but not incorrect. NO_CODE expects no rule at all. */
void expect_rule(enum code_version version)
{
	struct sample sample;

	for (enum pc_type pc_type = 0; pc_type < NR_PC_TYPES; pc_type++) {
		enum code_version first_version = sample_code(pc_type);

		EXPECT(first_version == version || first_version == NO_CODE);
		EXPECT(sample_code(pc_type) == version);
	}
	/* Only a cached rule could verify a return address in unreadable code. */
	if (version == NO_CODE)
		EXPECT(take_sample(RETURN_ADDRESS, &sample) == 1);
}

void cache_rule(enum code_version version)
{
	build_region_table();
	expect_rule(version);
	expect_hit(version);
	touch_pages(code_page, PAGE_SIZE);
}

/*
 * Each CPU saves the frames of a deep stack for its next samples. Sample a stack of @word_count
 * return addresses in code_page, of which OLD_CODE pops one for each frame and NEW_CODE two.
 */
void expect_deep_chain(enum code_version version, int word_count)
{
	/* This has the same address in a child. */
	static __u32 stack[NR_FAST_PATH_FRAMES + 2];
	__u32 pc = ADDRESS(code_page) + 4;
	mcontext_t regs = make_registers(pc, stack);
	struct sample sample;

	cache_rule(version);
	for (int i = 0; i < ARRAY_SIZE(stack); i++)
		stack[i] = i < word_count ? pc : 0;
	for (int i = 0; i < 4; i++) {
		sample_registers(&regs, &sample);
		EXPECT(count_callers(&sample) == word_count / (version == OLD_CODE ? 1 : 2));
	}
}
