// SPDX-License-Identifier: GPL-2.0
/* A minimal Thumb program, encoded here because the build host may have no ARM assembler. */
#include "ehabi-program.h"

#include <endian.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/bits.h>

#include "ehabi/image.h"

#define OFFSET(member)	EHABI_PROGRAM_OFFSET(member)

#define LINK_ADDRESS	0x10000

#define THUMB_NOP		0xbf00
#define THUMB_BX_LR		0x4770
#define THUMB_PUSH_R4_LR	0xb510
#define THUMB_POP_R4_PC		0xbd10
#define THUMB_SUB_SP_8		0xb082
#define THUMB_ADD_SP_8		0xb002
#define THUMB_BL_BACK_1		0xf7ff	/* first halfword, for up to 4 KB backwards */
#define THUMB_BL_BACK_2		0xf800

#define EXIDX_MIDDLE	0x8001a8b0	/* vsp += 8; pop {r4, lr} */
#define EXIDX_OUTER	0x80a8b0b0	/* pop {r4, lr} */

static void encode_bl(u16 *bl, u32 from, u32 to)
{
	bl[0] = htole16(THUMB_BL_BACK_1);
	bl[1] = htole16(THUMB_BL_BACK_2 | ((to - (from + 4)) / 2 & GENMASK(10, 0)));
}

static void init_code_and_index(struct ehabi_program *program)
{
	program->leaf.nop = htole16(THUMB_NOP);
	program->leaf.bx_lr = htole16(THUMB_BX_LR);

	program->middle.push_r4_lr = htole16(THUMB_PUSH_R4_LR);
	program->middle.sub_sp_8 = htole16(THUMB_SUB_SP_8);
	encode_bl(program->middle.bl, OFFSET(middle.bl), OFFSET(leaf));
	program->middle.add_sp_8 = htole16(THUMB_ADD_SP_8);
	program->middle.pop_r4_pc = htole16(THUMB_POP_R4_PC);

	program->outer.push_r4_lr = htole16(THUMB_PUSH_R4_LR);
	encode_bl(program->outer.bl, OFFSET(outer.bl), OFFSET(middle));
	program->outer.pop_r4_pc = htole16(THUMB_POP_R4_PC);

	program->index[0].function =
		htole32((OFFSET(middle) - OFFSET(index[0])) & GENMASK(30, 0));
	program->index[0].data = htole32(EXIDX_MIDDLE);
	program->index[1].function =
		htole32((OFFSET(outer) - OFFSET(index[1])) & GENMASK(30, 0));
	program->index[1].data = htole32(EXIDX_OUTER);
}

static Elf32_Phdr make_segment(u32 type, u32 offset, u32 size)
{
	return (Elf32_Phdr) {
		.p_type = htole32(type),
		.p_offset = htole32(offset),
		.p_vaddr = htole32(LINK_ADDRESS + offset),
		.p_filesz = htole32(size),
		.p_memsz = htole32(size),
		.p_flags = htole32(PF_R | PF_X),
	};
}

void ehabi_program__init(struct ehabi_program *program)
{
	*program = (struct ehabi_program) {
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
				     ELFCLASS32, ELFDATA2LSB, EV_CURRENT },
			.e_type = htole16(ET_DYN),
			.e_machine = htole16(EM_ARM),
			.e_version = htole32(EV_CURRENT),
			.e_phoff = htole32(OFFSET(load)),
			.e_ehsize = htole16(sizeof(Elf32_Ehdr)),
			.e_phentsize = htole16(sizeof(Elf32_Phdr)),
			.e_phnum = htole16(3),
		},
		.load = make_segment(PT_LOAD, 0, sizeof(*program)),
		.index_segment = make_segment(PT_ARM_EXIDX, OFFSET(index), sizeof(program->index)),
		.note_segment = make_segment(PT_NOTE, OFFSET(note), OFFSET(leaf) - OFFSET(note)),
		.note = {
			.n_namesz = htole32(sizeof(program->note_name)),
			.n_descsz = htole32(sizeof(program->build_id)),
			.n_type = htole32(NT_GNU_BUILD_ID),
		},
		.note_name = ELF_NOTE_GNU,
	};
	memcpy(program->build_id, EHABI_PROGRAM_BUILD_ID, sizeof(program->build_id));
	init_code_and_index(program);
}

/* Write @program to an unlinked temporary file. Return its image, or NULL on error. */
struct ehabi_image *ehabi_program__open(const struct ehabi_program *program)
{
	char path[] = "/tmp/ehabi-test-XXXXXX";
	int fd = mkstemp(path);

	if (fd < 0)
		return NULL;
	unlink(path);
	if (write(fd, program, sizeof(*program)) == sizeof(*program))
		return ehabi_image__new(fd);
	close(fd);
	return NULL;
}
