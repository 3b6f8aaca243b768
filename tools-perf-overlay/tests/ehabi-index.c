// SPDX-License-Identifier: GPL-2.0
/* Valid and corrupt entries of .ARM.exidx and .ARM.extab, in every model. */
#include <endian.h>
#include <string.h>
#include <linux/kernel.h>

#include "debug.h"
#include "ehabi-program.h"
#include "ehabi/exidx.h"
#include "ehabi/image.h"
#include "ehabi/opcodes.h"
#include "tests.h"

#define PREL31_TO(member)	(EHABI_PROGRAM_OFFSET(member) - EHABI_PROGRAM_OFFSET(index[1].data))

/* The last index entry, the table at the end of the file, and the expected opcodes or NULL */
static const struct entry_case {
	const char *description;
	u32 data;
	u32 table[2];
	const char *opcodes;
} entry_cases[] = {
	{ "inline", 0x8001a8b0, {}, "\x01\xa8\xb0" },
	{ "inline, long form", 0x810001a8, {}, "\x01\xa8" },
	{ "short", PREL31_TO(table), { 0x8001a8b0 }, "\x01\xa8\xb0" },
	{ "long", PREL31_TO(table), { 0x82010102, 0x0304a8b0 }, "\x01\x02\x03\x04\xa8\xb0" },
	{ "generic", PREL31_TO(table), { 0x100, 0x0001a8b0 }, "\x01\xa8\xb0" },

	{ "EXIDX_CANTUNWIND", 1, {}, NULL },
	{ "inline, with extra words", 0x810101a8, {}, NULL },
	{ "unknown personality", 0x830001a8, {}, NULL },
	{ "table inside the index", 0, {}, NULL },
	{ "table beyond the end of the file", PREL31_TO(table[2]), {}, NULL },
	{ "long, truncated", PREL31_TO(table), { 0x81020102, 0x0304a8b0 }, NULL },
	{ "generic, truncated", PREL31_TO(table[1]), { 0, 0x100 }, NULL },
};

static int check_entry(struct ehabi_image *image, const struct entry_case *entry)
{
	u32 leaf_addr = image->segments[0].p_vaddr + EHABI_PROGRAM_OFFSET(leaf);
	u32 outer_addr = image->segments[0].p_vaddr + EHABI_PROGRAM_OFFSET(outer);
	struct ehabi_opcodes opcodes;
	struct ehabi_index index;

	TEST_ASSERT_VAL("the index was rejected", !ehabi_index__init(&index, image));
	TEST_ASSERT_VAL("unexpected entry for leaf()",
			!ehabi_index__find_opcodes(&index, leaf_addr, &opcodes));
	TEST_ASSERT_VAL("no entry for middle()",
			ehabi_index__find_opcodes(&index, outer_addr - 1, &opcodes));
	TEST_ASSERT_VAL(entry->description,
			ehabi_index__has_table_entry(&index, index.nr_entries - 1) ==
			(entry->data != 1 && entry->data < 0x80000000));

	if (!ehabi_index__find_opcodes(&index, outer_addr, &opcodes)) {
		TEST_ASSERT_VAL(entry->description, !entry->opcodes);
		return TEST_OK;
	}
	TEST_ASSERT_VAL(entry->description,
			entry->opcodes && opcodes.size == strlen(entry->opcodes) &&
			!memcmp(opcodes.bytes, entry->opcodes, opcodes.size));
	return TEST_OK;
}

static int test__entries(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(entry_cases) && ret == TEST_OK; i++) {
		struct ehabi_program program;
		struct ehabi_image *image;

		ehabi_program__init(&program);
		program.index[1].data = htole32(entry_cases[i].data);
		program.table[0] = htole32(entry_cases[i].table[0]);
		program.table[1] = htole32(entry_cases[i].table[1]);
		image = ehabi_program__open(&program);
		ret = image ? check_entry(image, &entry_cases[i]) : TEST_FAIL;
		ehabi_image__delete(image);
	}
	return ret;
}

/* Values of p_filesz that leave the index empty, and the expected error message */
static const struct size_case {
	u32 bytes;
	const char *error_message;
} size_cases[] = {
	{ 0, NULL },
	{ 12, "invalid size" },
	{ 32, "invalid size" },
	/* The table is read as a third entry. */
	{ 24, "unsorted" },
};

static int check_index_size(struct ehabi_image *image, const struct size_case *size)
{
	struct ehabi_index index;
	const char *actual = ehabi_index__init(&index, image);
	const char *expected = size->error_message;

	TEST_ASSERT_VAL("unexpected error message",
			expected ? actual && strstr(actual, expected) : !actual);
	TEST_ASSERT_VAL("the index is not empty", !index.nr_entries);
	return TEST_OK;
}

static int test__sizes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(size_cases) && ret == TEST_OK; i++) {
		struct ehabi_program program;
		struct ehabi_image *image;

		ehabi_program__init(&program);
		program.index_segment.p_filesz = htole32(size_cases[i].bytes);
		program.table[0] = htole32(-(u32)EHABI_PROGRAM_OFFSET(table));
		image = ehabi_program__open(&program);
		ret = image ? check_index_size(image, &size_cases[i]) : TEST_FAIL;
		ehabi_image__delete(image);
	}
	return ret;
}

static struct test_case tests__ehabi_index[] = {
	TEST_CASE("Entries in every model", entries),
	TEST_CASE("Invalid index sizes", sizes),
	{ .name = NULL, }
};

struct test_suite suite__ehabi_index = {
	.desc = "ARM EHABI index",
	.test_cases = tests__ehabi_index,
};
