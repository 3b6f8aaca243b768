// SPDX-License-Identifier: GPL-2.0
/* Rules from .debug_frame. The DWARF register numbers of r0 to r15 are 0 to 15. */
#include "debug-frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "image.h"

/*
 * libdw reads and decompresses every DWARF section, and the others can be a hundred times
 * the size of .debug_frame. It skips SHT_NOBITS sections.
 */
static void hide_other_dwarf_sections(Elf *elf)
{
	Elf_Scn *section = NULL;
	size_t shstrndx;

	if (elf_getshdrstrndx(elf, &shstrndx))
		return;

	while ((section = elf_nextscn(elf, section))) {
		Elf32_Shdr *header = elf32_getshdr(section);
		const char *name = header ? elf_strptr(elf, shstrndx, header->sh_name) : NULL;

		if (name && strstr(name, "debug_") && !strstr(name, "debug_frame"))
			header->sh_type = SHT_NOBITS;
	}
}

/* Return NULL if @image has no .debug_frame. */
struct Dwarf *ehabi_debug_frame__open(struct ehabi_image *image)
{
	Dwarf *dwarf;

	hide_other_dwarf_sections(image->elf);
	dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (dwarf_getcfi(dwarf))
		return dwarf;

	dwarf_end(dwarf);
	return NULL;
}

void ehabi_debug_frame__close(struct Dwarf *dwarf)
{
	dwarf_end(dwarf);
}

static s16 get_register_location(Dwarf_Frame *frame, int reg)
{
	Dwarf_Op ops_buffer[3], *ops;
	size_t nr_ops;
	s64 offset;

	if (dwarf_frame_register(frame, reg, ops_buffer, &ops, &nr_ops))
		return ARM32_LOC_UNDEFINED;
	if (!nr_ops)
		return ops ? ARM32_LOC_UNDEFINED : ARM32_LOC_REG(reg);
	if (nr_ops == 1 && ops[0].atom == DW_OP_regx && ops[0].number < ARM32_PC)
		return ARM32_LOC_REG(ops[0].number);
	if (ops[0].atom != DW_OP_call_frame_cfa)
		return ARM32_LOC_UNDEFINED;
	if (nr_ops == 1)
		return 0;
	if (nr_ops != 2 || ops[1].atom != DW_OP_plus_uconst)
		return ARM32_LOC_UNDEFINED;

	offset = ops[1].number;
	return offset == (s16)offset && offset % 4 == 0 ? offset : ARM32_LOC_UNDEFINED;
}

static bool is_register_undefined(Dwarf_Frame *frame, int reg)
{
	Dwarf_Op ops_buffer[3], *ops;
	size_t nr_ops;

	return !dwarf_frame_register(frame, reg, ops_buffer, &ops, &nr_ops) && ops && !nr_ops;
}

static bool convert_frame_to_rule(Dwarf_Frame *frame, struct arm32_rule *rule)
{
	size_t nr_ops;
	Dwarf_Op *cfa;

	if (dwarf_frame_info(frame, NULL, NULL, NULL) != ARM32_LR)
		return false;

	if (is_register_undefined(frame, ARM32_LR)) {
		*rule = (struct arm32_rule) { .kind = ARM32_RULE_OUTERMOST };
		return true;
	}

	if (dwarf_frame_cfa(frame, &cfa, &nr_ops) || nr_ops != 1 || cfa->atom != DW_OP_bregx ||
	    cfa->number >= ARM32_PC || (s64)cfa->number2 != (s32)cfa->number2)
		return false;

	*rule = (struct arm32_rule) {
		.kind = ARM32_RULE_CALL,
		.base = cfa->number,
		.offset = cfa->number2,
		.sp = ARM32_LOC_CFA,
		.pc = get_register_location(frame, ARM32_LR),
		.r7 = get_register_location(frame, ARM32_R7),
		.r11 = get_register_location(frame, ARM32_R11),
	};
	return rule->pc != ARM32_LOC_UNDEFINED;
}

/* @dwarf may be NULL. */
bool ehabi_debug_frame__find_rule(struct Dwarf *dwarf, u32 addr, struct arm32_rule *rule)
{
	Dwarf_Frame *frame;
	bool found;

	if (dwarf_cfi_addrframe(dwarf_getcfi(dwarf), addr, &frame))
		return false;

	found = convert_frame_to_rule(frame, rule);
	free(frame);
	return found;
}
