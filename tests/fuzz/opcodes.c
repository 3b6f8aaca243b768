// SPDX-License-Identifier: GPL-2.0
/* Checks that the rule built from EHABI opcodes gives the same caller as executing them. */
#include "fuzzer.h"
#include "opcodes.h"

/* A bijective hash of @addr, so that all memory words and initial registers are distinct */
static u32 load_word(u32 addr)
{
	addr *= 0x9e3779b1;
	return (addr ^ addr >> 15) * 0x85ebca6b;
}

static u32 get_initial_reg(int reg)
{
	return load_word(reg + 1);
}

static void run_opcodes(const struct ehabi_opcodes *opcodes, u32 *regs)
{
	bool popped_pc = false;
	struct ehabi_op op;
	size_t pos = 0;

	for (int reg = 0; reg < ARM32_NR_REGS; reg++)
		regs[reg] = get_initial_reg(reg);

	while ((op = ehabi_opcodes__decode(opcodes, &pos)).kind != EHABI_OP_FINISH) {
		u32 vsp = regs[ARM32_SP];

		assert(pos <= opcodes->size);
		if (op.kind == EHABI_OP_ADD) {
			regs[ARM32_SP] += op.operand;
		} else if (op.kind == EHABI_OP_SET) {
			regs[ARM32_SP] = regs[op.operand];
		} else {
			assert(op.kind == EHABI_OP_POP);
			regs[ARM32_SP] += 4 * __builtin_popcount(op.operand);
			for (int reg = 0; reg < ARM32_NR_REGS; reg++) {
				if (op.operand & 1 << reg) {
					regs[reg] = load_word(vsp);
					vsp += 4;
				}
			}
			popped_pc |= op.operand & 1 << ARM32_PC;
		}
	}
	if (!popped_pc)
		regs[ARM32_PC] = regs[ARM32_LR];
}

static bool location_has_value(u32 cfa, s16 location, u32 value)
{
	if (location % 4 == 0)
		return load_word(cfa + location) == value;
	return (location == ARM32_LOC_CFA ? cfa : get_initial_reg(location / 4)) == value;
}

int fuzz_input(const u8 *data, size_t size)
{
	struct ehabi_opcodes opcodes = { .size = size };
	u32 regs[ARM32_NR_REGS], cfa;
	struct arm32_rule rule;

	if (size > EHABI_MAX_OPCODE_BYTES)
		return -1;
	memcpy(opcodes.bytes, data, size);
	if (!ehabi_opcodes__build_rule(&opcodes, &rule))
		return 0;

	assert_valid_rule(&rule);
	run_opcodes(&opcodes, regs);
	cfa = get_initial_reg(rule.base) + rule.offset;
	if (rule.indirect)
		cfa = load_word(cfa) + rule.indirect_offset;
	assert(location_has_value(cfa, rule.sp, regs[ARM32_SP]));
	assert(location_has_value(cfa, rule.pc, regs[ARM32_PC]));
	assert(rule.r7 == ARM32_LOC_UNDEFINED || location_has_value(cfa, rule.r7, regs[ARM32_R7]));
	assert(rule.r11 == ARM32_LOC_UNDEFINED ||
	       location_has_value(cfa, rule.r11, regs[ARM32_R11]));
	return 0;
}
