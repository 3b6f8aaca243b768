// SPDX-License-Identifier: GPL-2.0
/*
 * Looks up the unwinding opcodes for a code address. See "Index table entries" and
 * "Exception-handling table entries" in the Exception Handling ABI for the Arm
 * Architecture (EHABI).
 */
#include "exidx.h"

#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/bits.h>

#include "image.h"
#include "opcodes.h"

#define EXIDX_CANTUNWIND	1

/* The first word of a table entry in the compact model */
#define COMPACT			BIT(31)
#define COMPACT_PERSONALITY	GENMASK(30, 24)
#define COMPACT_EXTRA_WORDS	GENMASK(23, 16)

/* The word after the personality routine, as GCC and LLVM emit the generic model */
#define GENERIC_EXTRA_WORDS	GENMASK(31, 24)

/* @word is a 31-bit signed offset from its own address, which the EHABI calls the place. */
static u32 decode_prel31(u32 place, u32 word)
{
	return place + ((s32)(word << 1) >> 1);
}

static u32 get_entry_addr(const struct ehabi_index *index, u32 entry_idx)
{
	return index->addr + entry_idx * sizeof(struct ehabi_index_entry);
}

/* Return the first address that entry @entry_idx covers. */
u32 ehabi_index__get_start_addr(const struct ehabi_index *index, u32 entry_idx)
{
	u32 place = get_entry_addr(index, entry_idx);

	return decode_prel31(place, index->entries[entry_idx].function) & ~ARM32_THUMB;
}

static bool is_sorted(const struct ehabi_index *index)
{
	for (u32 i = 1; i < index->nr_entries; i++) {
		if (ehabi_index__get_start_addr(index, i) <
		    ehabi_index__get_start_addr(index, i - 1))
			return false;
	}
	return true;
}

/* Return NULL, or leave @index empty and return an error message to print after the path. */
const char *ehabi_index__init(struct ehabi_index *index, struct ehabi_image *image)
{
	*index = (struct ehabi_index) { .image = image };

	for (size_t i = 0; i < image->nr_segments; i++) {
		const Elf32_Phdr *segment = &image->segments[i];
		Elf_Data *data;

		if (segment->p_type != PT_ARM_EXIDX || !segment->p_filesz)
			continue;
		if (segment->p_filesz % sizeof(struct ehabi_index_entry) ||
		    (u64)segment->p_offset + segment->p_filesz > (u64)image->stat.st_size)
			return "has an unwind index with an invalid size";

		data = ehabi_image__read_data(image, segment->p_offset, segment->p_filesz,
					      ELF_T_WORD);
		if (!data)
			return image->error_message;

		index->entries = data->d_buf;
		index->nr_entries = segment->p_filesz / sizeof(struct ehabi_index_entry);
		index->addr = segment->p_vaddr;
		if (is_sorted(index))
			break;

		index->nr_entries = 0;
		return "has an unsorted unwind index";
	}
	return NULL;
}

/* Return the number of entries that start at or before @addr. */
u32 ehabi_index__count_entries_up_to(const struct ehabi_index *index, u32 addr)
{
	u32 low = 0, high = index->nr_entries;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (ehabi_index__get_start_addr(index, middle) <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Return true if entry @entry_idx refers to .ARM.extab. */
bool ehabi_index__has_table_entry(const struct ehabi_index *index, u32 entry_idx)
{
	u32 word = index->entries[entry_idx].data;

	return word != EXIDX_CANTUNWIND && !(word & COMPACT);
}

/* Append the @count low bytes of @word, most significant first. */
static void append_opcodes(struct ehabi_opcodes *opcodes, u32 word, unsigned int count)
{
	while (count--)
		opcodes->bytes[opcodes->size++] = word >> (count * BITS_PER_BYTE);
}

/* @word is the first word of the table entry, which is at @addr. */
static bool read_table_entry(struct ehabi_image *image, u32 addr, u32 word,
			     struct ehabi_opcodes *opcodes)
{
	u32 nr_extra_words = 0;

	opcodes->size = 0;
	if (!(word & COMPACT)) {
		addr += sizeof(word);
		if (!ehabi_image__read_word(image, addr, PF_R, &word))
			return false;
		nr_extra_words = FIELD_GET(GENERIC_EXTRA_WORDS, word);
		append_opcodes(opcodes, word, 3);
	} else if (FIELD_GET(COMPACT_PERSONALITY, word) == 0) {
		append_opcodes(opcodes, word, 3);
	} else if (FIELD_GET(COMPACT_PERSONALITY, word) <= 2) {
		nr_extra_words = FIELD_GET(COMPACT_EXTRA_WORDS, word);
		append_opcodes(opcodes, word, 2);
	} else {
		return false;
	}

	while (nr_extra_words--) {
		addr += sizeof(word);
		if (!ehabi_image__read_word(image, addr, PF_R, &word))
			return false;
		append_opcodes(opcodes, word, sizeof(word));
	}
	return true;
}

/* Return false if no entry covers @addr, or if the entry is EXIDX_CANTUNWIND or malformed. */
bool ehabi_index__find_opcodes(const struct ehabi_index *index, u32 addr,
			       struct ehabi_opcodes *opcodes)
{
	u32 count = ehabi_index__count_entries_up_to(index, addr);
	u32 place, word;

	if (!count)
		return false;

	place = get_entry_addr(index, count - 1) + offsetof(struct ehabi_index_entry, data);
	word = index->entries[count - 1].data;
	if (word == EXIDX_CANTUNWIND)
		return false;

	if (word & COMPACT) {
		/* An inline entry cannot have extra words: the next index entry follows it. */
		if (FIELD_GET(COMPACT_PERSONALITY, word) && FIELD_GET(COMPACT_EXTRA_WORDS, word))
			return false;
	} else {
		place = decode_prel31(place, word);
		if (place - index->addr < index->nr_entries * sizeof(struct ehabi_index_entry) ||
		    !ehabi_image__read_word(index->image, place, PF_R, &word))
			return false;
	}
	return read_table_entry(index->image, place, word, opcodes);
}
