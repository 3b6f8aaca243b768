/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_OPCODES_H
#define __PERF_EHABI_OPCODES_H

#include <linux/types.h>

struct arm32_rule;

/* A table entry has up to 3 opcode bytes in its first word, then up to 255 words. */
#define EHABI_MAX_OPCODE_BYTES	(3 + 255 * 4)

struct ehabi_opcodes {
	size_t size;
	u8 bytes[EHABI_MAX_OPCODE_BYTES];
};

/**
 * enum ehabi_op_kind - the effect of an opcode on the core registers
 * @EHABI_OP_ADD: adds the operand to vsp. Also used for pops of non-core registers.
 * @EHABI_OP_POP: pops the registers whose bits are set in the operand
 * @EHABI_OP_SET: sets vsp from the register whose number is the operand
 * @EHABI_OP_FINISH: ends the sequence
 * @EHABI_OP_REFUSE: the function must not be unwound
 * @EHABI_OP_INVALID: spare, reserved or truncated
 */
enum ehabi_op_kind {
	EHABI_OP_ADD,
	EHABI_OP_POP,
	EHABI_OP_SET,
	EHABI_OP_FINISH,
	EHABI_OP_REFUSE,
	EHABI_OP_INVALID,
};

struct ehabi_op {
	enum ehabi_op_kind kind;
	s32 operand;
};

struct ehabi_op ehabi_opcodes__decode(const struct ehabi_opcodes *opcodes, size_t *pos);
bool ehabi_opcodes__build_rule(const struct ehabi_opcodes *opcodes, struct arm32_rule *rule);

#endif /* __PERF_EHABI_OPCODES_H */
