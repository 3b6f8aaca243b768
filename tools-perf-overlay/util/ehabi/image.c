// SPDX-License-Identifier: GPL-2.0
/* Bounds-checked access to an ELF file that may be corrupt, or modified while it is open. */
#include "image.h"

#include <endian.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#define BLOCK_BYTES	4096

/* libelf retains every chunk, and a corrupt file can have many large PT_NOTE segments. */
#define MAX_NOTE_BYTES	65536

const char * const ehabi_out_of_memory_error = "cannot be loaded: out of memory";
static const char corrupt_error[] = "is truncated or corrupt";

struct ehabi_block {
	u32 offset;
	u8 bytes[BLOCK_BYTES] __aligned(sizeof(u32));
};

bool ehabi_image__is_unchanged(const struct ehabi_image *image)
{
	struct stat current_stat;

	return !fstat(image->fd, &current_stat) && current_stat.st_size == image->stat.st_size &&
	       !memcmp(&current_stat.st_mtim, &image->stat.st_mtim, sizeof(current_stat.st_mtim));
}

static bool check_read_result(struct ehabi_image *image, bool succeeded)
{
	if (!ehabi_image__is_unchanged(image))
		image->error_message = "changed while it was being read";
	else if (!succeeded)
		image->error_message = corrupt_error;
	return !image->error_message;
}

/* Return data that is valid until ehabi_image__delete(), or NULL on error. */
Elf_Data *ehabi_image__read_data(struct ehabi_image *image, u32 offset, u32 size, Elf_Type type)
{
	Elf_Data *data;

	if (image->error_message)
		return NULL;

	data = elf_getdata_rawchunk(image->elf, offset, size, type);
	return check_read_result(image, data) ? data : NULL;
}

static void read_notes(struct ehabi_image *image, u32 offset, u32 size, u32 *bytes_left)
{
	size_t next_offset = 0, name_offset, desc_offset;
	Elf_Data *notes;
	GElf_Nhdr note;

	if (size > *bytes_left)
		return;
	*bytes_left -= size;
	notes = elf_getdata_rawchunk(image->elf, offset, size, ELF_T_NHDR);
	while ((next_offset = gelf_getnote(notes, next_offset, &note, &name_offset,
					   &desc_offset))) {
		const u8 *bytes = notes->d_buf;

		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(bytes + name_offset, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU))) {
			image->build_id = bytes + desc_offset;
			image->build_id_size = note.n_descsz;
		}
	}
}

/* sstrip removes the sections, and some linkers and perf inject put the note in no segment. */
static void find_build_id(struct ehabi_image *image)
{
	u32 bytes_left = MAX_NOTE_BYTES;
	Elf_Scn *section = NULL;

	for (size_t i = 0; i < image->nr_segments; i++) {
		const Elf32_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_NOTE)
			read_notes(image, segment->p_offset, segment->p_filesz, &bytes_left);
	}
	while (!image->build_id && (section = elf_nextscn(image->elf, section))) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (header && header->sh_type == SHT_NOTE)
			read_notes(image, header->sh_offset, header->sh_size, &bytes_left);
	}
}

static const char *read_headers(struct ehabi_image *image)
{
	GElf_Ehdr header;

	elf_version(EV_CURRENT);
	image->elf = elf_begin(image->fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(image->elf, &header))
		return "is not an ELF file";
	if (header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_machine != EM_ARM)
		return "is not for 32-bit ARM";
	if (header.e_ident[EI_DATA] != ELFDATA2LSB)
		return "is big-endian";

	image->entry = header.e_entry & ~ARM32_THUMB;
	image->segments = elf32_getphdr(image->elf);
	if (!image->segments || elf_getphdrnum(image->elf, &image->nr_segments))
		return "has no readable program headers";

	find_build_id(image);
	return NULL;
}

/*
 * Take ownership of the regular file @fd. Return NULL on allocation failure; other errors
 * are stored in the error_message of the result.
 */
struct ehabi_image *ehabi_image__new(int fd)
{
	struct ehabi_image *image = zalloc(sizeof(*image));

	if (!image) {
		close(fd);
		return NULL;
	}

	image->fd = fd;
	image->error_message = fstat(fd, &image->stat) ? "cannot be read" : read_headers(image);
	return image;
}

void ehabi_image__delete(struct ehabi_image *image)
{
	if (!image)
		return;

	elf_end(image->elf);
	close(image->fd);
	for (int i = 0; i < EHABI_NR_CACHED_BLOCKS; i++)
		free(image->blocks[i]);
	free(image);
}

/* A debug file may keep the binary's program headers, whose offsets are then invalid. */
static bool is_debug_file(const struct ehabi_image *image)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(image->elf, section))) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (header && header->sh_flags & SHF_EXECINSTR)
			return header->sh_type == SHT_NOBITS;
	}
	return false;
}

static bool is_valid_segment(const struct ehabi_image *image, const Elf32_Phdr *segment)
{
	return (u64)segment->p_offset + segment->p_filesz <= (u64)image->stat.st_size &&
	       (u64)segment->p_offset + segment->p_filesz <= UINT32_MAX &&
	       (u64)segment->p_vaddr + segment->p_filesz <= UINT32_MAX &&
	       (segment->p_vaddr - segment->p_offset) % sizeof(u32) == 0;
}

/* Set @image->error_message unless all PT_LOAD segments are valid. Call before reading them. */
void ehabi_image__validate_segments(struct ehabi_image *image)
{
	if (!image->error_message && is_debug_file(image))
		image->error_message = "contains only debug information";

	for (size_t i = 0; !image->error_message && i < image->nr_segments; i++) {
		const Elf32_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_LOAD && segment->p_filesz &&
		    !is_valid_segment(image, segment))
			image->error_message = corrupt_error;
	}
}

static bool is_load_segment(const Elf32_Phdr *segment, u32 flags)
{
	return segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags;
}

const Elf32_Phdr *ehabi_image__find_code_segment(const struct ehabi_image *image, u64 offset)
{
	for (size_t i = 0; i < image->nr_segments; i++) {
		const Elf32_Phdr *segment = &image->segments[i];

		if (is_load_segment(segment, PF_X) &&
		    offset - segment->p_offset < segment->p_filesz)
			return segment;
	}
	return NULL;
}

static const Elf32_Phdr *find_segment(const struct ehabi_image *image, u32 addr, u32 flags)
{
	for (size_t i = 0; i < image->nr_segments; i++) {
		const Elf32_Phdr *segment = &image->segments[i];

		if (is_load_segment(segment, flags) && addr - segment->p_vaddr < segment->p_filesz)
			return segment;
	}
	return NULL;
}

static const void *read_block(struct ehabi_image *image, u32 offset)
{
	struct ehabi_block **block = &image->blocks[offset / BLOCK_BYTES % EHABI_NR_CACHED_BLOCKS];
	ssize_t size = min_t(u64, BLOCK_BYTES, image->stat.st_size - offset);

	if (image->error_message)
		return NULL;
	if (*block && (*block)->offset == offset)
		return (*block)->bytes;

	if (!*block)
		*block = malloc(sizeof(**block));
	if (!*block) {
		image->error_message = ehabi_out_of_memory_error;
		return NULL;
	}

	(*block)->offset = offset;
	if (!check_read_result(image, pread(image->fd, (*block)->bytes, size, offset) == size))
		return NULL;
	return (*block)->bytes;
}

/*
 * Point @window at the block that contains @addr, which must be in a segment with all of
 * the PF_* @flags. This invalidates all other windows on @image.
 */
bool ehabi_image__fill_window(struct ehabi_image *image, u32 addr, u32 flags,
			      struct arm32_window *window)
{
	const Elf32_Phdr *segment = find_segment(image, addr, flags);
	u32 bias, block_offset, start_offset;
	const void *block;

	if (!segment)
		return false;

	bias = segment->p_vaddr - segment->p_offset;
	block_offset = round_down(addr - bias, BLOCK_BYTES);
	block = read_block(image, block_offset);
	if (!block)
		return false;

	start_offset = max_t(u32, block_offset, round_down(segment->p_offset, sizeof(u32)));
	window->data = block + (start_offset - block_offset);
	window->start = start_offset + bias;
	window->size = min_t(u64, (u64)block_offset + BLOCK_BYTES,
			     segment->p_offset + segment->p_filesz) - start_offset;
	return true;
}

bool ehabi_image__read_word(struct ehabi_image *image, u32 addr, u32 flags, u32 *word)
{
	struct arm32_window window;
	const u32 *words;

	if (addr % sizeof(u32) || !ehabi_image__fill_window(image, addr, flags, &window) ||
	    addr - window.start + sizeof(u32) > window.size)
		return false;

	words = window.data;
	*word = le32toh(words[(addr - window.start) / sizeof(u32)]);
	return true;
}
