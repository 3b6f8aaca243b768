// SPDX-License-Identifier: GPL-2.0
/* The executable mappings of one running process. */
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "files.h"

static void update_generation(struct ehabi_process *process)
{
	static u32 last_generation;

	process->generation = ++last_generation ?: ++last_generation;
}

/* Remove all regions, and mark the address space as unknown. */
void ehabi_process__clear(struct ehabi_process *process)
{
	for (size_t i = 0; i < process->nr_regions; i++)
		process->regions[i].file->nr_users--;
	zfree(&process->regions);
	process->nr_regions = 0;
	process->capacity = 0;
	update_generation(process);
	process->is_known = false;
	process->is_in_exec = false;
	process->stack_pages = (struct ehabi_stack_pages) {};
}

/* On allocation failure, clear @process: a stale region could give incorrect frames. */
static bool reserve_regions(struct ehabi_process *process, size_t nr_regions)
{
	struct ehabi_region *regions;

	if (nr_regions <= process->capacity)
		return true;

	process->capacity = nr_regions + nr_regions / 2 + 8;
	regions = realloc(process->regions, process->capacity * sizeof(*regions));
	if (regions)
		process->regions = regions;
	else
		ehabi_process__clear(process);
	return regions;
}

void ehabi_process__inherit(struct ehabi_process *process, const struct ehabi_process *parent)
{
	ehabi_process__clear(process);
	if (!reserve_regions(process, parent->nr_regions))
		return;

	for (size_t i = 0; i < parent->nr_regions; i++) {
		process->regions[i] = parent->regions[i];
		process->regions[i].file->nr_users++;
	}
	process->nr_regions = parent->nr_regions;
	process->is_known = parent->is_known;
}

/* Return the index of the first region that ends after @addr. */
static size_t find_index(const struct ehabi_process *process, u32 addr)
{
	size_t low = 0, high = process->nr_regions;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (process->regions[middle].end > addr)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

const struct ehabi_region *ehabi_process__find_region(const struct ehabi_process *process, u32 addr)
{
	size_t index = find_index(process, addr);

	if (index == process->nr_regions || process->regions[index].start > addr)
		return NULL;
	return &process->regions[index];
}

/* Replace whatever is mapped at the addresses of @region. Without a file, only remove that. */
void ehabi_process__map(struct ehabi_process *process, struct ehabi_region region)
{
	size_t first = find_index(process, region.start), end = first, nr_pieces = 0;
	struct ehabi_region pieces[3], *regions;

	if (region.start >= region.end || !reserve_regions(process, process->nr_regions + 2))
		return;

	regions = process->regions;
	while (end < process->nr_regions && regions[end].start < region.end)
		end++;
	if (end > first)
		update_generation(process);

	if (end > first && regions[first].start < region.start) {
		pieces[nr_pieces] = regions[first];
		pieces[nr_pieces++].end = region.start;
	}
	if (region.file)
		pieces[nr_pieces++] = region;
	if (end > first && regions[end - 1].end > region.end) {
		pieces[nr_pieces] = regions[end - 1];
		pieces[nr_pieces++].start = region.end;
	}

	for (size_t i = first; i < end; i++)
		regions[i].file->nr_users--;
	memmove(&regions[first + nr_pieces], &regions[end],
		(process->nr_regions - end) * sizeof(*regions));
	for (size_t i = 0; i < nr_pieces; i++) {
		regions[first + i] = pieces[i];
		pieces[i].file->nr_users++;
	}
	process->nr_regions += nr_pieces - (end - first);
}
