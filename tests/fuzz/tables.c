// SPDX-License-Identifier: GPL-2.0
/* Loads the input as an ELF file, as the backend does, and looks up rules and functions. */
#include <sys/mman.h>
#include <unistd.h>

#include "functions/bounds.h"
#include "fuzzer.h"
#include "image.h"
#include "rules.h"

#define MAX_FUNCTIONS	4
#define CALL_BYTES	16

static void check_rules(struct ehabi_sources *sources, u32 pc, enum ehabi_pc_type pc_type)
{
	struct ehabi_rules rules;

	ehabi_sources__find_rules(sources, pc, pc_type, &rules);
	assert(rules.nr_candidates <= EHABI_MAX_CANDIDATES &&
	       (rules.status == ARM32_OK) == !!rules.nr_candidates);
	for (int i = 0; i < rules.nr_candidates; i++)
		assert_valid_rule(&rules.candidates[i].rule);
}

static void check_function_bounds(const struct ehabi_index *index, u32 addr)
{
	struct ehabi_range range = { 0, UINT32_MAX };

	if (addr < range.end && ehabi__find_function_bounds(index, addr, &range))
		assert(range.start <= addr && addr < range.end);
}

/* Unwind tables are used only at return addresses, so try each address after @start. */
static void check_function_rules(struct ehabi_sources *sources, u32 start)
{
	check_function_bounds(&sources->index, start + CALL_BYTES);
	check_rules(sources, start & ~ARM32_THUMB, EHABI_PC_USER_SAMPLE);
	check_rules(sources, start & ~ARM32_THUMB, EHABI_PC_KERNEL_ENTRY);
	check_rules(sources, start | ARM32_THUMB, EHABI_PC_SIGNAL);
	for (u32 offset = 2; offset <= CALL_BYTES; offset++)
		check_rules(sources, start + offset, EHABI_PC_RETURN_ADDRESS);
}

int fuzz_input(const u8 *data, size_t size)
{
	int fd = memfd_create("input", 0);
	ssize_t written = write(fd, data, size);
	struct ehabi_image *image = ehabi_image__new(fd);
	struct ehabi_sources sources;
	const struct ehabi_index *index = &sources.index;

	assert(written == (ssize_t)size);
	ehabi_image__validate_segments(image);
	if (image->error_message) {
		ehabi_image__delete(image);
		return 0;
	}

	ehabi_sources__init(&sources, image, nullptr);
	check_function_rules(&sources, image->entry);
	for (u32 nr = 0; nr < index->nr_entries; nr += index->nr_entries / MAX_FUNCTIONS + 1)
		check_function_rules(&sources, ehabi_index__get_start_addr(index, nr));
	ehabi_sources__exit(&sources);
	return 0;
}
