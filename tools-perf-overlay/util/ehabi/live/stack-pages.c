// SPDX-License-Identifier: GPL-2.0
/*
 * A dump ends at the first stack page that the process has not touched. Read such pages, so that
 * later dumps pass them. That maps the zero page, and allocates no memory.
 */
#include "stack-pages.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/log2.h>

/* With fewer samples, a program has probably exited, and would not repay the cost. */
#define MIN_SAMPLES_TO_PREFAULT	32

static void fault_in_range(pid_t tid, u64 start, u64 end)
{
	char path[32], byte;
	int fd;

	scnprintf(path, sizeof(path), "/proc/%d/mem", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return;

	for (u64 addr = start - start % page_size; addr < end && pread(fd, &byte, 1, addr) == 1;)
		addr += page_size;
	close(fd);
}

/* Find the mapping that contains @addr. Return false unless it is private anonymous memory. */
static bool find_anonymous_mapping(pid_t tid, u32 addr, u64 *start, u64 *end)
{
	char path[32], *line = NULL, *fields = NULL;
	unsigned long long inode;
	size_t line_size;
	bool found;
	FILE *file;

	scnprintf(path, sizeof(path), "/proc/%d/maps", tid);
	file = fopen(path, "re");
	if (!file)
		return false;

	for (*end = 0; *end <= addr && getline(&line, &line_size, file) > 0;) {
		*start = strtoull(line, &fields, 16);
		*end = strtoull(fields + 1, &fields, 16);
	}
	found = addr < *end && addr >= *start &&
		sscanf(fields, " rw%*cp %*s %*s %llu", &inode) == 1 && !inode;
	free(line);
	fclose(file);
	return found;
}

/*
 * A function with a large frame may return before its first sample is processed. So once for each
 * program, read the pages around @sp in advance. A neighboring mapping could be a device's.
 */
static noinline void prefault_stack(pid_t tid, u32 sp, u32 dump_size)
{
	u64 start = 0, end;

	if (find_anonymous_mapping(tid, sp, &start, &end))
		fault_in_range(tid, sp - min_t(u64, sp - start, dump_size),
			       sp + min_t(u64, end - sp, dump_size));
}

void ehabi_stack_pages__add_sample(struct ehabi_stack_pages *pages, pid_t tid, u32 sp,
				   u32 dump_size)
{
	if (++pages->nr_samples == MIN_SAMPLES_TO_PREFAULT && dump_size)
		prefault_stack(tid, sp, dump_size);
}

/*
 * A dump has ended at @start, in a frame that extends to @end. Reading does not help for pages
 * that fork() has marked as old, so back off exponentially.
 */
void ehabi_stack_pages__fault_in_frame(struct ehabi_stack_pages *pages, pid_t tid, u32 start,
				       u32 end)
{
	u32 page = round_down(start, page_size), index = page / page_size % EHABI_NR_UNMAPPED_PAGES;
	struct ehabi_unmapped_page *entry = &pages->unmapped_pages[index];

	if (entry->addr != page)
		*entry = (struct ehabi_unmapped_page) { .addr = page };
	if (is_power_of_2(++entry->nr_samples))
		fault_in_range(tid, page, end);
}
