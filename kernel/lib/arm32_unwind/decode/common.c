// SPDX-License-Identifier: GPL-2.0
/* Encodings that ARM and Thumb have in common. */
#include "decode.h"

void arm32_decode_no_effect(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->op = OP_OTHER;
}

void arm32_decode_nop(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->op = OP_NOP;
}

void arm32_decode_trap(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->op = OP_TRAP;
	insn->cond = COND_AL;
}

/*
 * The AAPCS also lets a callee change r2, r3 and ip. But code that has its return address or its sp
 * in one of them across a call, as assembly and outlined code can, knows that this callee does not.
 */
void arm32_decode_call(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->op = OP_CALL;
	insn->imm = 0;
	insn->writes = REG(0) | REG(1) | REG(ARM32_LR);
}

void arm32_decode_svc(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->op = OP_SVC;
	insn->writes = REG(0);
}

void arm32_decode_write_rd12(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_bits(code, 15, 12));
}

/* ldm and stm: ...._100P_U0WL_nnnn rrrr_rrrr_rrrr_rrrr */
void arm32_decode_ldm_stm(struct arm32_insn *insn, u32 code)
{
	bool before = get_bit(code, 24), up = get_bit(code, 23);
	u32 regs = get_bits(code, 15, 0);
	s32 size = 4 * hweight32(regs);

	set_transfer(insn, get_bit(code, 20), regs, get_bits(code, 19, 16),
		     (up ? 0 : -size) + (before == up ? 4 : 0),
		     get_bit(code, 21) ? apply_offset_sign(up, size) : 0);
}

/* vld1 to vld4 and vst1 to vst4 write back unless Rm is the pc. The amount matters only for sp. */
void arm32_decode_neon_transfer(struct arm32_insn *insn, u32 code)
{
	/* By the type field, in a transfer of whole registers */
	static const u8 sizes[16] = { 32, 32, 32, 32, 24, 24, 24, 8, 16, 16, 16 };
	u32 rn = get_bits(code, 19, 16), rm = get_bits(code, 3, 0);
	u32 size = sizes[get_bits(code, 11, 8)];

	if (rm == ARM32_PC)
		return;
	if (rn != ARM32_SP || get_bit(code, 23) || !size)
		insn->writes = REG(rn);
	else if (rm == ARM32_SP)
		set_add(insn, rn, rn, size);
	else
		set_add_reg(insn, rn, rn, rm, true);
}

static void decode_coprocessor_transfer(struct arm32_insn *insn, u32 code)
{
	set_indexed(insn, get_bit(code, 20), 0, get_bits(code, 19, 16),
		    apply_offset_sign(get_bit(code, 23), 4 * get_bits(code, 7, 0)), true,
		    get_bit(code, 21));
	/* Coprocessor 11 is VFP in double precision. */
	insn->length = get_bit(code, 8) ? 8 : 4;
}

static void decode_mrrc(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_bits(code, 19, 16)) | REG(get_bits(code, 15, 12));
}

const struct arm32_encoding arm32_coprocessor_table[] = {
	/* vmrs APSR	...._1110_xxx1_xxxx 1111_xxxx_xxx1_xxxx */
	{ 0x0f10f010, 0x0e10f010, arm32_decode_no_effect },
	/* mrc, vmov	...._1110_xxx1_xxxx tttt_xxxx_xxx1_xxxx */
	{ 0x0f100010, 0x0e100010, arm32_decode_write_rd12 },
	/* cdp, mcr	...._111x_xxxx_xxxx xxxx_xxxx_xxxx_xxxx */
	{ 0x0e000000, 0x0e000000, arm32_decode_no_effect },
	/* mrrc, vmov	...._1100_0101_uuuu tttt_xxxx_xxxx_xxxx */
	{ 0x0ff00000, 0x0c500000, decode_mrrc },
	/* mcrr, vmov	...._1100_0100_uuuu tttt_xxxx_xxxx_xxxx */
	{ 0x0ff00000, 0x0c400000, arm32_decode_no_effect },
	/* vldr, vpush	...._110P_UDWL_nnnn xxxx_xxxx_iiii_iiii */
	{ 0, 0, decode_coprocessor_transfer },
};
