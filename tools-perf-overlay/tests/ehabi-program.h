/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_EHABI_PROGRAM_H
#define __PERF_TESTS_EHABI_PROGRAM_H

#include <elf.h>
#include <linux/types.h>

#define EHABI_PROGRAM_BUILD_ID	"01234567"

/* An ELF file without section headers. outer() calls middle(), which calls leaf(). */
struct ehabi_program {
	Elf32_Ehdr header;
	Elf32_Phdr load, index_segment, note_segment;
	Elf32_Nhdr note;
	char note_name[sizeof(ELF_NOTE_GNU)];
	char build_id[sizeof(EHABI_PROGRAM_BUILD_ID) - 1];
	struct {
		u16 nop, bx_lr;
	} leaf;
	struct {
		u16 push_r4_lr, sub_sp_8, bl[2], add_sp_8, pop_r4_pc;
	} middle;
	struct {
		u16 push_r4_lr, bl[2], pop_r4_pc;
	} outer;
	struct {
		u32 function, data;
	} index[2];
	u32 table[2];
};

#define EHABI_PROGRAM_OFFSET(member)	offsetof(struct ehabi_program, member)

struct ehabi_image;

void ehabi_program__init(struct ehabi_program *program);
struct ehabi_image *ehabi_program__open(const struct ehabi_program *program);

#endif /* __PERF_TESTS_EHABI_PROGRAM_H */
