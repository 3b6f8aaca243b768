// SPDX-License-Identifier: GPL-2.0
/* 32-bit Thumb encodings: section A6.3 of the ARMv7-A Architecture Reference Manual. */
#include "decode.h"

static u32 get_rn(u32 code)
{
	return get_bits(code, 19, 16);
}

static u32 get_rt(u32 code)
{
	return get_bits(code, 15, 12);
}

static u32 get_rd(u32 code)
{
	return get_bits(code, 11, 8);
}

static u32 get_imm12(u32 code)
{
	return get_bit(code, 26) << 11 | get_bits(code, 14, 12) << 8 | get_bits(code, 7, 0);
}

/* ThumbExpandImm() */
static u32 expand_imm(u32 code)
{
	static const u32 repeat[] = { 0x00000001, 0x00010001, 0x01000100, 0x01010101 };
	u32 imm = get_imm12(code);

	if (!get_bits(imm, 11, 10))
		return get_bits(imm, 7, 0) * repeat[get_bits(imm, 9, 8)];
	return (1U << 7 | get_bits(imm, 6, 0)) << (32 - get_bits(imm, 11, 7));
}

/* In the next three functions, the pc in a destination field means no destination. */
static void decode_write_rd(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_rd(code)) & ~REG(ARM32_PC);
}

static void decode_write_rt_rd(struct arm32_insn *insn, u32 code)
{
	insn->writes = (REG(get_rt(code)) | REG(get_rd(code))) & ~REG(ARM32_PC);
}

static void decode_write_rd0(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_bits(code, 3, 0)) & ~REG(ARM32_PC);
}

static void decode_table_branch(struct arm32_insn *insn, u32 code)
{
	insn->op = OP_TABLE;
	insn->rm = get_bits(code, 3, 0);
	insn->imm = get_bit(code, 4) ? 2 : 1;
}

static void decode_indirect_table_branch(struct arm32_insn *insn, u32 code __always_unused)
{
	insn->writes = REG(ARM32_PC);
}

static void decode_dual(struct arm32_insn *insn, u32 code)
{
	set_indexed(insn, get_bit(code, 20), REG(get_rt(code)) | REG(get_rd(code)), get_rn(code),
		    apply_offset_sign(get_bit(code, 23), 4 * get_bits(code, 7, 0)),
		    get_bit(code, 24), get_bit(code, 21));
	insn->descending = get_rt(code) > get_rd(code);
}

static void decode_mov_reg(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_rd(code), get_bits(code, 3, 0), 0);
}

static void decode_add_sub_reg(struct arm32_insn *insn, u32 code)
{
	set_add_reg(insn, get_rd(code), get_rn(code), get_bits(code, 3, 0), !get_bit(code, 23));
}

static void decode_add_sub_imm(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_rd(code), get_rn(code),
		apply_offset_sign(!get_bit(code, 23),
				  get_bit(code, 25) ? get_imm12(code) : expand_imm(code)));
}

static void decode_mov_mvn_imm(struct arm32_insn *insn, u32 code)
{
	set_result(insn, OP_MOV_IMM, get_rd(code), 0,
		   get_bit(code, 21) ? ~expand_imm(code) : expand_imm(code));
}

static void decode_movw_movt(struct arm32_insn *insn, u32 code)
{
	set_result(insn, get_bit(code, 23) ? OP_MOVT : OP_MOV_IMM, get_rd(code), 0,
		   get_rn(code) << 12 | get_imm12(code));
}

static void decode_b(struct arm32_insn *insn, u32 code)
{
	bool sign = get_bit(code, 26);

	set_branch(insn, get_signed_bits(code, 26, 26) << 24 | (get_bit(code, 13) == sign) << 23 |
		   (get_bit(code, 11) == sign) << 22 | get_bits(code, 25, 16) << 12 |
		   get_bits(code, 10, 0) << 1);
}

static void decode_bl(struct arm32_insn *insn, u32 code)
{
	if (!get_bit(code, 12))
		insn->imm &= ~3U;
	decode_b(insn, code);
	set_link(insn);
}

static void decode_b_cond(struct arm32_insn *insn, u32 code)
{
	set_branch(insn, get_signed_bits(code, 26, 26) << 20 | get_bit(code, 11) << 19 |
		   get_bit(code, 13) << 18 | get_bits(code, 21, 16) << 12 |
		   get_bits(code, 10, 0) << 1);
	insn->cond = get_bits(code, 25, 22);
}

/* A byte or halfword load into the pc is a preload hint. */
static u32 get_loaded_regs(u32 code)
{
	if (!get_bit(code, 20) || (!get_bit(code, 22) && get_rt(code) == ARM32_PC))
		return 0;
	return REG(get_rt(code));
}

static void set_single_transfer(struct arm32_insn *insn, u32 code, s32 offset, bool pre_indexed,
				bool writeback)
{
	set_indexed(insn, get_bit(code, 20), get_bit(code, 22) ? REG(get_rt(code)) : 0,
		    get_rn(code), offset, pre_indexed, writeback);
	insn->writes |= get_loaded_regs(code);
}

static void decode_single_imm12(struct arm32_insn *insn, u32 code)
{
	set_single_transfer(insn, code, apply_offset_sign(get_bit(code, 23), get_bits(code, 11, 0)),
			    true, false);
}

static void decode_single_imm8(struct arm32_insn *insn, u32 code)
{
	set_single_transfer(insn, code, apply_offset_sign(get_bit(code, 9), get_bits(code, 7, 0)),
			    get_bit(code, 10), get_bit(code, 8));
}

static void decode_single_reg(struct arm32_insn *insn, u32 code)
{
	insn->writes = get_loaded_regs(code);
}

static const struct arm32_encoding multiple_and_dual[] = {
	/* ldm, stm	1110_1000_10WL_nnnn rrrr_rrrr_rrrr_rrrr */
	{ 0xffc00000, 0xe8800000, arm32_decode_ldm_stm },
	/* ldmdb, stmdb	1110_1001_00WL_nnnn rrrr_rrrr_rrrr_rrrr */
	{ 0xffc00000, 0xe9000000, arm32_decode_ldm_stm },
	/* srs, rfe	1110_100x_x0xx_xxxx xxxx_xxxx_xxxx_xxxx */
	{ 0xfe400000, 0xe8000000, arm32_decode_trap },
	/* ldrd, strd	1110_1001_U1WL_nnnn tttt_uuuu_iiii_iiii */
	{ 0xff400000, 0xe9400000, decode_dual },
	/* ldrd, strd	1110_1000_U11L_nnnn tttt_uuuu_iiii_iiii */
	{ 0xff600000, 0xe8600000, decode_dual },
	/* tbb, tbh	1110_1000_1101_1111 1111_0000_000H_mmmm */
	{ 0xffffffe0, 0xe8dff000, decode_table_branch },
	/* tbb, tbh	1110_1000_1101_nnnn 1111_0000_000H_mmmm */
	{ 0xfff0ffe0, 0xe8d0f000, decode_indirect_table_branch },
	/* strex	1110_1000_0100_nnnn tttt_dddd_iiii_iiii */
	{ 0xfff00000, 0xe8400000, decode_write_rd },
	/* strexb, ...	1110_1000_1100_nnnn tttt_uuuu_xxxx_dddd */
	{ 0xfff00000, 0xe8c00000, decode_write_rd0 },
	/* ldrex, ...	1110_1000_x101_nnnn tttt_uuuu_xxxx_xxxx */
	{ 0, 0, decode_write_rt_rd },
};

static const struct arm32_encoding shifted_register[] = {
	/* cmp, ...	1110_101x_xxx1_nnnn xxxx_1111_xxxx_mmmm */
	{ 0x00000f00, 0x00000f00, arm32_decode_no_effect },
	/* mov		1110_1010_010S_1111 0000_dddd_0000_mmmm */
	{ 0xffeff0f0, 0xea4f0000, decode_mov_reg },
	/* add		1110_1011_000S_nnnn 0000_dddd_0000_mmmm */
	{ 0xffe0f0f0, 0xeb000000, decode_add_sub_reg },
	/* sub		1110_1011_101S_nnnn 0000_dddd_0000_mmmm */
	{ 0xffe0f0f0, 0xeba00000, decode_add_sub_reg },
	{ 0, 0, decode_write_rd },
};

static const struct arm32_encoding immediate_and_branch[] = {
	/* bl		1111_0Sii_iiii_iiii 11J1_Jiii_iiii_iiii */
	{ 0x0000d000, 0x0000d000, decode_bl },
	/* blx		1111_0Sii_iiii_iiii 11J0_Jiii_iiii_iii0 */
	{ 0x0000d001, 0x0000c000, decode_bl },
	/* cmp, ...	1111_0ixx_xxx1_nnnn 0iii_1111_iiii_iiii */
	{ 0x00008f00, 0x00000f00, arm32_decode_no_effect },
	/* add		1111_0i01_000S_nnnn 0iii_dddd_iiii_iiii */
	{ 0xfbe08000, 0xf1000000, decode_add_sub_imm },
	/* mov, mvn	1111_0i00_01NS_1111 0iii_dddd_iiii_iiii */
	{ 0xfbcf8000, 0xf04f0000, decode_mov_mvn_imm },
	/* sub		1111_0i01_101S_nnnn 0iii_dddd_iiii_iiii */
	{ 0xfbe08000, 0xf1a00000, decode_add_sub_imm },
	/* movw, movt	1111_0i10_T100_iiii 0iii_dddd_iiii_iiii */
	{ 0xfb708000, 0xf2400000, decode_movw_movt },
	/* addw		1111_0i10_0000_nnnn 0iii_dddd_iiii_iiii */
	{ 0xfbf08000, 0xf2000000, decode_add_sub_imm },
	/* subw		1111_0i10_1010_nnnn 0iii_dddd_iiii_iiii */
	{ 0xfbf08000, 0xf2a00000, decode_add_sub_imm },
	/* and, ...	1111_0xxx_xxxx_xxxx 0xxx_dddd_xxxx_xxxx */
	{ 0x00008000, 0x00000000, decode_write_rd },
	/* b		1111_0Sii_iiii_iiii 10J1_Jiii_iiii_iiii */
	{ 0x0000d000, 0x00009000, decode_b },
	/* nop, ...	1111_0011_1010_1111 1000_0000_xxxx_xxxx */
	{ 0xffffff00, 0xf3af8000, arm32_decode_nop },
	/* mrs		1111_0011_1110_1111 1000_dddd_0000_0000 */
	{ 0xfffff0ff, 0xf3ef8000, decode_write_rd },
	/* msr, dmb	1111_0011_10xx_xxxx 10x0_xxxx_xxxx_xxxx */
	{ 0xffc0d000, 0xf3808000, arm32_decode_no_effect },
	/* udf, smc	1111_0x11_1xxx_xxxx 10x0_xxxx_xxxx_xxxx */
	{ 0xfb80d000, 0xf3808000, arm32_decode_trap },
	/* b<cond>	1111_0Scc_ccii_iiii 10J0_Jiii_iiii_iiii */
	{ 0x0000d000, 0x00008000, decode_b_cond },
	{ 0, 0, arm32_decode_trap },
};

static const struct arm32_encoding load_store[] = {
	/* vld1, ...	1111_1001_xxx0_nnnn xxxx_xxxx_xxxx_mmmm */
	{ 0xff100000, 0xf9000000, arm32_decode_neon_transfer },
	/*		1111_100x_x11x_xxxx xxxx_xxxx_xxxx_xxxx */
	{ 0xfe600000, 0xf8600000, arm32_decode_trap },
	/* ldr, str	1111_100S_1zzL_nnnn tttt_iiii_iiii_iiii */
	{ 0xfe800000, 0xf8800000, decode_single_imm12 },
	/* ldr literal	1111_100S_0zz1_1111 tttt_iiii_iiii_iiii */
	{ 0xfe9f0000, 0xf81f0000, decode_single_imm12 },
	/* ldr, str	1111_100S_0zzL_nnnn tttt_1PUW_iiii_iiii */
	{ 0xfe800800, 0xf8000800, decode_single_imm8 },
	/* ldr, str	1111_100S_0zzL_nnnn tttt_0000_00ii_mmmm */
	{ 0xfe800fc0, 0xf8000000, decode_single_reg },
	{ 0, 0, arm32_decode_trap },
};

static const struct arm32_encoding register_and_multiply[] = {
	/* umull, ...	1111_1011_1xxx_nnnn llll_hhhh_xxxx_mmmm */
	{ 0xff800000, 0xfb800000, decode_write_rt_rd },
	/* lsl, mul	1111_101x_xxxx_nnnn xxxx_dddd_xxxx_mmmm */
	{ 0, 0, decode_write_rd },
};

/* By bits 28 to 25, of which the first two are never both clear */
const struct arm32_encoding *const arm32_thumb32_tables[16] = {
	[4] = multiple_and_dual, shifted_register,
	arm32_coprocessor_table, arm32_coprocessor_table,
	immediate_and_branch, immediate_and_branch, immediate_and_branch, immediate_and_branch,
	load_store, register_and_multiply,
	arm32_coprocessor_table, arm32_coprocessor_table,
};
