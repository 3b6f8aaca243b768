// SPDX-License-Identifier: GPL-2.0
/* The entry point of the decoder: reads an instruction and selects its table. */
#include "decode.h"

/**
 * arm32_decode() - decode one instruction
 * @code: the program's code
 * @pc: the instruction's address, with ARM32_THUMB for Thumb
 * @insn: the result, without regard to any IT block
 *
 * Return: false if the instruction is unreadable.
 */
bool arm32_decode(struct arm32_window *code, u32 pc, struct arm32_insn *insn)
{
	const struct arm32_encoding *row;
	u16 first, second;
	u32 word;

	*insn = (struct arm32_insn){ .imm = pc + 4, .cond = COND_AL, .size = 4 };

	if (!(pc & ARM32_THUMB)) {
		if (!read_word(code, pc, &word))
			return false;
		insn->imm += 4;
		if (get_bits(word, 31, 28) > COND_AL) {
			row = arm32_unconditional_table;
		} else {
			insn->cond = get_bits(word, 31, 28);
			row = arm32_arm_tables[get_bits(word, 27, 24)];
		}
	} else if (!read_halfword(code, pc, &first)) {
		return false;
	} else if (starts_thumb32(first)) {
		if (!read_halfword(code, pc + 2, &second))
			return false;
		word = (u32)first << 16 | second;
		row = arm32_thumb32_tables[get_bits(word, 28, 25)];
	} else {
		word = first;
		insn->size = 2;
		row = arm32_thumb16_tables[get_bits(word, 15, 12)];
	}

	while ((word & row->mask) != row->value)
		row++;
	row->decode(insn, word);
	return true;
}
