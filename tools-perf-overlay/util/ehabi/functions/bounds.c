// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the bounds of the function at an address. A profile touches little of a large file, so
 * only the code around the address is read, as far as the boundaries that the file declares.
 */
#include "bounds.h"

#include <stdlib.h>
#include <linux/kernel.h>

#include "../exidx.h"
#include "../image.h"
#include "../isa.h"
#include "blocks.h"

/* Limits the work for one address. Interpreters and generated parsers come closest. */
#define MAX_SCAN_DISTANCE	(256 * 1024)

/* Exclude @boundary from the inside of @range, which keeps @addr. */
static void split_range(struct ehabi_range *range, u32 addr, u32 boundary)
{
	if (boundary <= addr)
		range->start = max(range->start, boundary);
	else
		range->end = min(range->end, boundary);
}

/* Return false if @addr is data: the code's segment often contains .rodata too. */
static bool limit_to_section(struct ehabi_image *image, u32 addr, struct ehabi_range *range)
{
	Elf_Scn *section = elf_nextscn(image->elf, NULL);

	/* sstrip removes the section headers. */
	if (!section)
		return true;

	for (; section; section = elf_nextscn(image->elf, section)) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (header && header->sh_flags & SHF_EXECINSTR &&
		    addr - header->sh_addr < header->sh_size &&
		    header->sh_size <= UINT32_MAX - header->sh_addr) {
			split_range(range, addr, header->sh_addr);
			split_range(range, addr, header->sh_addr + header->sh_size);
			return true;
		}
	}
	return false;
}

/*
 * Return true if the entry for @addr covers one function. Linkers merge adjacent entries, but
 * not those in .ARM.extab, which include every function that has landing pads.
 */
static bool limit_to_index_entry(const struct ehabi_index *index, u32 addr,
				 struct ehabi_range *range)
{
	u32 count = ehabi_index__count_entries_up_to(index, addr), start;

	if (count < index->nr_entries)
		split_range(range, addr, ehabi_index__get_start_addr(index, count));
	if (!count)
		return false;

	start = ehabi_index__get_start_addr(index, count - 1);
	split_range(range, addr, start);
	return start == range->start && count < index->nr_entries &&
	       ehabi_index__has_table_entry(index, count - 1);
}

static u32 get_start_pc(struct ehabi_image *image, u32 addr)
{
	return addr % 4 || ehabi_isa__detect_at_entry(image, addr) != EHABI_ISA_ARM ?
	       addr | ARM32_THUMB : addr;
}

/*
 * The scan has missed any load before its first push, and so may have decoded a literal as the
 * start of the next prologue. It may also have started within a function, at a false positive.
 */
static bool is_synchronized(const struct ehabi_scan *scan)
{
	return scan->nr_prologues > 1 || (scan->nr_prologues && scan->blocks[0].starts_with_push);
}

/*
 * A function can start well before its push, and only the previous function shows where its
 * own literal pool ends. So start from the second push before @addr, and from earlier ones
 * until the scan has passed a prologue.
 */
static bool scan_from_prologue(struct ehabi_scan *scan, struct ehabi_image *image, u32 addr,
			       struct ehabi_range range)
{
	struct ehabi_range unscanned = {
		.start = addr - min_t(u32, addr - range.start, MAX_SCAN_DISTANCE),
		.end = addr + 2,
	};
	u32 end = addr + min_t(u32, range.end - addr, MAX_SCAN_DISTANCE);

	for (int attempt = 0; ; attempt++) {
		u32 nr_pushes = attempt ? 1 << (attempt - 1) : 2, pc = 0;

		for (u32 i = 0; i < nr_pushes && (!i || pc); i++) {
			pc = ehabi_scan__find_push(image, unscanned);
			unscanned.end = pc & ~ARM32_THUMB;
		}
		if (!pc && unscanned.start != range.start)
			return false;

		free(scan->blocks);
		if (ehabi_scan__run(scan, image, pc ?: get_start_pc(image, range.start), addr, end))
			return false;
		if (!pc || is_synchronized(scan))
			return true;
	}
}

/**
 * ehabi__find_function_bounds() - find the function that contains an address
 * @index: the file's .ARM.exidx, which may be empty
 * @addr: a link-time address
 * @range: contains @addr, and no function crosses its ends. Receives the function, including
 *	its literal pool and padding.
 *
 * Return: false if @addr is in no function, or on an error.
 */
bool ehabi__find_function_bounds(const struct ehabi_index *index, u32 addr,
				 struct ehabi_range *range)
{
	struct ehabi_image *image = index->image;
	struct ehabi_scan scan = {};
	bool is_found;

	if (!limit_to_section(image, addr, range))
		return false;
	split_range(range, addr, image->entry);
	if (limit_to_index_entry(index, addr, range))
		return true;

	is_found = scan_from_prologue(&scan, image, addr, *range) &&
		   ehabi_scan__find_function(&scan, addr, range);
	free(scan.blocks);
	return is_found && !image->error_message;
}
