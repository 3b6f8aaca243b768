/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_IMAGE_H
#define __PERF_EHABI_IMAGE_H

#include <libelf.h>
#include <sys/stat.h>
#include <linux/arm32_unwind.h>
#include <linux/types.h>

#define EHABI_NR_CACHED_BLOCKS	512

/**
 * struct ehabi_image - an ARM ELF file, accessed by link-time address
 * @fd: stays open, so that renaming another file over the path has no effect
 * @stat: the status of the file when it was opened
 * @elf: reads on demand. With mmap(), truncating the file would raise SIGBUS.
 * @entry: the entry point, or 0
 * @segments: the program headers
 * @nr_segments: the number of @segments
 * @blocks: a direct-mapped cache of the file's contents
 * @build_id: the contents of the NT_GNU_BUILD_ID note
 * @build_id_size: 0 if there is no build id
 * @is_generated: perf inject --jit has made the file from a jitdump
 * @error_message: why the file is unusable, to print after its path, or NULL
 */
struct ehabi_image {
	int fd;
	struct stat stat;
	Elf *elf;
	u32 entry;
	const Elf32_Phdr *segments;
	size_t nr_segments;
	struct ehabi_block *blocks[EHABI_NR_CACHED_BLOCKS];
	const u8 *build_id;
	size_t build_id_size;
	bool is_generated;
	const char *error_message;
};

extern const char * const ehabi_out_of_memory_error;

struct ehabi_image *ehabi_image__new(int fd);
void ehabi_image__delete(struct ehabi_image *image);
void ehabi_image__validate_segments(struct ehabi_image *image);
bool ehabi_image__is_unchanged(const struct ehabi_image *image);

const Elf32_Phdr *ehabi_image__find_code_segment(const struct ehabi_image *image, u64 offset);
Elf_Data *ehabi_image__read_data(struct ehabi_image *image, u32 offset, u32 size, Elf_Type type);
bool ehabi_image__fill_window(struct ehabi_image *image, u32 addr, u32 flags,
			      struct arm32_window *window);
bool ehabi_image__read_word(struct ehabi_image *image, u32 addr, u32 flags, u32 *word);

#endif /* __PERF_EHABI_IMAGE_H */
