// SPDX-License-Identifier: GPL-2.0
/* ARM encodings: chapter A5 of the ARMv7-A Architecture Reference Manual. */
#include "decode.h"

static u32 get_rn(u32 code)
{
	return get_bits(code, 19, 16);
}

static u32 get_rd(u32 code)
{
	return get_bits(code, 15, 12);
}

/* ARMExpandImm() */
static u32 expand_imm(u32 code)
{
	u32 imm = get_bits(code, 7, 0), rotation = 2 * get_bits(code, 11, 8);

	return imm >> rotation | imm << (-rotation % 32);
}

static void decode_write_rd16(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_rn(code));
}

static void decode_write_rd16_rd12(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_rn(code)) | REG(get_rd(code));
}

static void decode_write_pair(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_rd(code)) | REG(get_rd(code) | 1);
}

static void decode_bx(struct arm32_insn *insn, u32 code)
{
	insn->op = OP_BX;
	insn->rm = get_bits(code, 3, 0);
}

static void decode_mov_reg(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_rd(code), get_bits(code, 3, 0), 0);
}

static void decode_add_sub_reg(struct arm32_insn *insn, u32 code)
{
	set_add_reg(insn, get_rd(code), get_rn(code), get_bits(code, 3, 0), get_bit(code, 23));
}

static void decode_add_sp_shifted(struct arm32_insn *insn, u32 code)
{
	decode_add_sub_reg(insn, code);
	insn->imm <<= get_bits(code, 11, 7);
}

static void decode_add_sub_imm(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_rd(code), get_rn(code),
		get_bit(code, 23) ? expand_imm(code) : -expand_imm(code));
}

static void decode_mov_mvn_imm(struct arm32_insn *insn, u32 code)
{
	set_result(insn, OP_MOV_IMM, get_rd(code), 0,
		   get_bit(code, 22) ? ~expand_imm(code) : expand_imm(code));
}

static void decode_movw_movt(struct arm32_insn *insn, u32 code)
{
	set_result(insn, get_bit(code, 22) ? OP_MOVT : OP_MOV_IMM, get_rd(code), 0,
		   get_rn(code) << 12 | get_bits(code, 11, 0));
}

static void set_indexed_transfer(struct arm32_insn *insn, u32 code, bool load, u32 regs, u32 offset)
{
	set_indexed(insn, load, regs, get_rn(code), apply_offset_sign(get_bit(code, 23), offset),
		    get_bit(code, 24), get_bit(code, 21));
}

/* Returns REG(Rn) if a transfer with a register offset writes its base back, otherwise 0. */
static u32 get_writeback_mask(u32 code)
{
	return !get_bit(code, 24) || get_bit(code, 21) ? REG(get_rn(code)) : 0;
}

static void decode_extra_transfer(struct arm32_insn *insn, u32 code)
{
	bool dual = !get_bit(code, 20) && get_bit(code, 6);
	bool load = dual ? !get_bit(code, 5) : get_bit(code, 20);
	u32 regs = REG(get_rd(code)) | (dual ? REG(get_rd(code) | 1) : 0);

	if (get_bit(code, 22))
		set_indexed_transfer(insn, code, load, dual ? regs : 0,
				     get_bits(code, 11, 8) << 4 | get_bits(code, 3, 0));
	else
		insn->writes = get_writeback_mask(code);
	if (load)
		insn->writes |= regs;
}

static void decode_transfer_imm(struct arm32_insn *insn, u32 code)
{
	bool load = get_bit(code, 20), byte = get_bit(code, 22);

	set_indexed_transfer(insn, code, load, byte ? 0 : REG(get_rd(code)), get_bits(code, 11, 0));
	if (load)
		insn->writes |= REG(get_rd(code));
}

static void decode_transfer_reg(struct arm32_insn *insn, u32 code)
{
	insn->writes = get_writeback_mask(code) | (get_bit(code, 20) ? REG(get_rd(code)) : 0);
}

static void decode_b(struct arm32_insn *insn, u32 code)
{
	set_branch(insn, get_signed_bits(code, 23, 0) << 2);
}

static void decode_bl(struct arm32_insn *insn, u32 code)
{
	decode_b(insn, code);
	set_link(insn);
}

static void decode_blx_imm(struct arm32_insn *insn, u32 code)
{
	insn->imm += get_bit(code, 24) << 1 | ARM32_THUMB;
	decode_bl(insn, code);
}

static const struct arm32_encoding data_register[] = {
	/* nop		1110_0001_1010_0000 0000_0000_0000_0000 */
	{ 0xffffffff, 0xe1a00000, arm32_decode_nop },
	/* mov		cccc_0001_1010_0000 dddd_0000_0000_mmmm */
	{ 0x0fff0ff0, 0x01a00000, decode_mov_reg },
	/* add		cccc_0000_100S_nnnn dddd_0000_0000_mmmm */
	{ 0x0fe00ff0, 0x00800000, decode_add_sub_reg },
	/* sub		cccc_0000_010S_nnnn dddd_0000_0000_mmmm */
	{ 0x0fe00ff0, 0x00400000, decode_add_sub_reg },
	/* add sp, sp	cccc_0000_1000_1101 1101_iiii_i000_mmmm */
	{ 0x0ffff070, 0x008dd000, decode_add_sp_shifted },
	/* add pc, pc	cccc_0000_1000_1111 1111_iiii_ixx0_mmmm */
	{ 0x0ffff010, 0x008ff000, decode_add_sub_reg },
	/* padding	0000_0000_0000_0000 0000_0000_0000_0000 */
	{ 0xffffffff, 0x00000000, arm32_decode_trap },
	/* and, ...	cccc_0000_xxxS_nnnn dddd_iiii_ixx0_mmmm */
	{ 0x0f000010, 0x00000000, arm32_decode_write_rd12 },
	/* orr, ...	cccc_0001_1xxS_nnnn dddd_iiii_ixx0_mmmm */
	{ 0x0f800010, 0x01800000, arm32_decode_write_rd12 },
	/* cmp, ...	cccc_0001_0xx1_nnnn xxxx_iiii_ixx0_mmmm */
	{ 0x0f900010, 0x01100000, arm32_decode_no_effect },
	/* ldrd, strd	cccc_000P_UIWL_nnnn tttt_iiii_11x1_iiii */
	{ 0x0e0000d0, 0x000000d0, decode_extra_transfer },
	/* mul, mla	cccc_0000_0xxx_dddd aaaa_mmmm_1001_nnnn */
	{ 0x0f8000f0, 0x00000090, decode_write_rd16 },
	/* umull, ...	cccc_0000_1xxx_hhhh llll_mmmm_1001_nnnn */
	{ 0x0f8000f0, 0x00800090, decode_write_rd16_rd12 },
	/* ldrexd	cccc_0001_1011_nnnn tttt_1111_1001_1111 */
	{ 0x0ff000f0, 0x01b00090, decode_write_pair },
	/* ldrex, ...	cccc_0001_xxxx_nnnn dddd_xxxx_1001_xxxx */
	{ 0x0f0000f0, 0x01000090, arm32_decode_write_rd12 },
	/* ldrh, strh	cccc_000P_UIWL_nnnn tttt_iiii_1xx1_iiii */
	{ 0x0e000090, 0x00000090, decode_extra_transfer },
	/* cmp, ...	cccc_0001_0xx1_nnnn xxxx_xxxx_xxxx_xxxx */
	{ 0x0f900000, 0x01100000, arm32_decode_no_effect },
	/* bx		cccc_0001_0010_1111 1111_1111_0001_mmmm */
	{ 0x0ffffff0, 0x012fff10, decode_bx },
	/* blx		cccc_0001_0010_1111 1111_1111_0011_mmmm */
	{ 0x0ffffff0, 0x012fff30, arm32_decode_call },
	/* smlalbb, ...	cccc_0001_0100_hhhh llll_mmmm_1xx0_nnnn */
	{ 0x0ff00090, 0x01400080, decode_write_rd16_rd12 },
	/* smlabb, ...	cccc_0001_0xx0_dddd aaaa_mmmm_1xx0_nnnn */
	{ 0x0f900090, 0x01000080, decode_write_rd16 },
	/* msr		cccc_0001_0x10_xxxx 1111_xxxx_0000_nnnn */
	{ 0x0fb000f0, 0x01200000, arm32_decode_no_effect },
	/* bkpt, ...	cccc_0001_0xx0_xxxx xxxx_xxxx_0111_xxxx */
	{ 0x0f9000f0, 0x01000070, arm32_decode_trap },
	{ 0, 0, arm32_decode_write_rd12 },
};

/*
 * A rotated zero added to the pc starts a group of additions that a linker has relocated, as in a
 * PLT entry. Unlike adr, it does not refer to data.
 */
static const struct arm32_encoding data_immediate[] = {
	/* add group	cccc_0010_1000_1111 dddd_x1xx_0000_0000 */
	{ 0x0fff04ff, 0x028f0400, arm32_decode_write_rd12 },
	/* add group	cccc_0010_1000_1111 dddd_xx1x_0000_0000 */
	{ 0x0fff02ff, 0x028f0200, arm32_decode_write_rd12 },
	/* add		cccc_0010_100S_nnnn dddd_iiii_iiii_iiii */
	{ 0x0fe00000, 0x02800000, decode_add_sub_imm },
	/* mov, mvn	cccc_0011_1N1S_0000 dddd_iiii_iiii_iiii */
	{ 0x0fa00000, 0x03a00000, decode_mov_mvn_imm },
	/* cmp, ...	cccc_0011_0xx1_nnnn 0000_iiii_iiii_iiii */
	{ 0x0f900000, 0x03100000, arm32_decode_no_effect },
	/* sub		cccc_0010_010S_nnnn dddd_iiii_iiii_iiii */
	{ 0x0fe00000, 0x02400000, decode_add_sub_imm },
	/* movw, movt	cccc_0011_0T00_iiii dddd_iiii_iiii_iiii */
	{ 0x0fb00000, 0x03000000, decode_movw_movt },
	/* nop, msr	cccc_0011_0x10_xxxx 1111_xxxx_xxxx_xxxx */
	{ 0x0fb00000, 0x03200000, arm32_decode_nop },
	{ 0, 0, arm32_decode_write_rd12 },
};

static const struct arm32_encoding load_store_immediate[] = {
	/* ldr, str	cccc_010P_UBWL_nnnn tttt_iiii_iiii_iiii */
	{ 0, 0, decode_transfer_imm },
};

static const struct arm32_encoding load_store_register_and_media[] = {
	/* ldr, str	cccc_011P_UBWL_nnnn tttt_iiii_ixx0_mmmm */
	{ 0x00000010, 0x00000000, decode_transfer_reg },
	/* udf		cccc_0111_1111_iiii iiii_iiii_1111_iiii */
	{ 0x0ff000f0, 0x07f000f0, arm32_decode_trap },
	/* smlald, ...	cccc_0111_0100_hhhh llll_mmmm_xxx1_nnnn */
	{ 0x0ff00000, 0x07400000, decode_write_rd16_rd12 },
	/* sdiv, ...	cccc_0111_0xxx_dddd aaaa_mmmm_xxx1_nnnn */
	{ 0x0f800000, 0x07000000, decode_write_rd16 },
	/* usad8	cccc_0111_1000_dddd aaaa_mmmm_0001_nnnn */
	{ 0x0ff00000, 0x07800000, decode_write_rd16 },
	{ 0, 0, arm32_decode_write_rd12 },
};

static const struct arm32_encoding multiple[] = {
	/* ldm, stm	cccc_100P_U0WL_nnnn rrrr_rrrr_rrrr_rrrr */
	{ 0x00400000, 0x00000000, arm32_decode_ldm_stm },
	{ 0, 0, arm32_decode_trap },
};

static const struct arm32_encoding branch[] = {
	/* b		cccc_1010_iiii_iiii iiii_iiii_iiii_iiii */
	{ 0x0f000000, 0x0a000000, decode_b },
	/* bl		cccc_1011_iiii_iiii iiii_iiii_iiii_iiii */
	{ 0, 0, decode_bl },
};

static const struct arm32_encoding supervisor_call[] = {
	/* svc		cccc_1111_iiii_iiii iiii_iiii_iiii_iiii */
	{ 0, 0, arm32_decode_svc },
};

/* By bits 27 to 24 */
const struct arm32_encoding *const arm32_arm_tables[16] = {
	data_register, data_register, data_immediate, data_immediate,
	load_store_immediate, load_store_immediate,
	load_store_register_and_media, load_store_register_and_media,
	multiple, multiple, branch, branch,
	arm32_coprocessor_table, arm32_coprocessor_table, arm32_coprocessor_table,
	supervisor_call,
};

const struct arm32_encoding arm32_unconditional_table[] = {
	/* blx		1111_101H_iiii_iiii iiii_iiii_iiii_iiii */
	{ 0xfe000000, 0xfa000000, decode_blx_imm },
	/* vadd, ...	1111_001x_xxxx_xxxx xxxx_xxxx_xxxx_xxxx */
	{ 0xfe000000, 0xf2000000, arm32_decode_no_effect },
	/* vld1, ...	1111_0100_xxx0_nnnn xxxx_xxxx_xxxx_mmmm */
	{ 0xff100000, 0xf4000000, arm32_decode_neon_transfer },
	/* pld, dmb	1111_01xx_xxx1_xxxx xxxx_xxxx_xxxx_xxxx */
	{ 0xfc100000, 0xf4100000, arm32_decode_no_effect },
	/* setend	1111_0001_0000_0001 0000_00E0_0000_0000 */
	{ 0xfffffdff, 0xf1010000, arm32_decode_no_effect },
	/* vsel, ...	1111_1110_xxxx_xxxx xxxx_xxxx_xxxx_xxxx (ARMv8) */
	{ 0xff000000, 0xfe000000, arm32_decode_no_effect },
	/* vsdot, ...	1111_110x_xxxx_xxxx xxxx_xxxx_xxxx_xxxx (ARMv8) */
	{ 0xfe000000, 0xfc000000, arm32_decode_no_effect },
	{ 0, 0, arm32_decode_trap },
};
