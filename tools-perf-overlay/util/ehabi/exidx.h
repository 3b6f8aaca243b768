/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_EXIDX_H
#define __PERF_EHABI_EXIDX_H

#include <linux/types.h>

struct ehabi_image;
struct ehabi_opcodes;

struct ehabi_index_entry {
	u32 function;
	u32 data;
};

/**
 * struct ehabi_index - the contents of .ARM.exidx
 * @image: the file, which also contains .ARM.extab
 * @entries: the raw entries, converted to host byte order
 * @nr_entries: 0 if the file has no usable index
 * @addr: the address of @entries in @image
 */
struct ehabi_index {
	struct ehabi_image *image;
	const struct ehabi_index_entry *entries;
	u32 nr_entries;
	u32 addr;
};

const char *ehabi_index__init(struct ehabi_index *index, struct ehabi_image *image);
u32 ehabi_index__get_start_addr(const struct ehabi_index *index, u32 entry_idx);
u32 ehabi_index__count_entries_up_to(const struct ehabi_index *index, u32 addr);
bool ehabi_index__has_table_entry(const struct ehabi_index *index, u32 entry_idx);
bool ehabi_index__find_opcodes(const struct ehabi_index *index, u32 addr,
			       struct ehabi_opcodes *opcodes);

#endif /* __PERF_EHABI_EXIDX_H */
