/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_ISA_H
#define __PERF_EHABI_ISA_H

#include <libelf.h>
#include <linux/types.h>

struct ehabi_image;

/* The possible instruction sets at an address, as a bit mask */
enum ehabi_isa {
	EHABI_ISA_ARM = 1,
	EHABI_ISA_THUMB = 2,
	EHABI_ISA_EITHER = EHABI_ISA_ARM | EHABI_ISA_THUMB,
};

/**
 * struct ehabi_isa_map - a file's symbols, in buckets by address
 * @elf: the file
 * @syms: its symbol table
 * @strtab_idx: the section index of the string table for @syms
 * @bucket_heads: for each bucket, the index of its first symbol, or 0. NULL without symbols.
 * @next: for each symbol, the index of the next in its bucket, or 0
 * @start: the lowest address of an executable section
 * @size: the distance from @start to the end of the last executable section
 * @bucket_shift: the bucket of an address is (address - @start) >> @bucket_shift
 */
struct ehabi_isa_map {
	Elf *elf;
	const Elf32_Sym *syms;
	size_t strtab_idx;
	u32 *bucket_heads;
	u32 *next;
	u32 start;
	u32 size;
	unsigned int bucket_shift;
};

void ehabi_isa_map__init(struct ehabi_isa_map *map, struct ehabi_image *image);
void ehabi_isa_map__exit(struct ehabi_isa_map *map);
enum ehabi_isa ehabi_isa_map__find_isa(const struct ehabi_isa_map *map, u32 addr);

enum ehabi_isa ehabi_isa__detect_from_code(struct ehabi_image *image, u32 addr);
enum ehabi_isa ehabi_isa__detect_at_entry(struct ehabi_image *image, u32 addr);

#endif /* __PERF_EHABI_ISA_H */
