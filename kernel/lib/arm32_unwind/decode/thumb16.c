// SPDX-License-Identifier: GPL-2.0
/* 16-bit Thumb encodings: section A6.2 of the ARMv7-A Architecture Reference Manual. */
#include "decode.h"

static void decode_write_rd0(struct arm32_insn *insn, u32 code)
{
	insn->writes = REG(get_bits(code, 2, 0));
}

static void decode_lsl_imm(struct arm32_insn *insn, u32 code)
{
	u32 shift = get_bits(code, 10, 6);

	set_result(insn, shift ? OP_LSL : OP_ADD, get_bits(code, 2, 0), get_bits(code, 5, 3),
		   shift);
}

static void decode_add_sub_imm3(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_bits(code, 2, 0), get_bits(code, 5, 3),
		apply_offset_sign(!get_bit(code, 9), get_bits(code, 8, 6)));
}

static void decode_add_sub_reg(struct arm32_insn *insn, u32 code)
{
	set_add_reg(insn, get_bits(code, 2, 0), get_bits(code, 5, 3), get_bits(code, 8, 6),
		    !get_bit(code, 9));
}

static void decode_mov_imm(struct arm32_insn *insn, u32 code)
{
	set_result(insn, OP_MOV_IMM, get_bits(code, 10, 8), 0, get_bits(code, 7, 0));
}

static void decode_add_sub_imm8(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_bits(code, 10, 8), get_bits(code, 10, 8),
		apply_offset_sign(!get_bit(code, 11), get_bits(code, 7, 0)));
}

static u32 get_high_rd(u32 code)
{
	return get_bit(code, 7) << 3 | get_bits(code, 2, 0);
}

static void decode_add_high(struct arm32_insn *insn, u32 code)
{
	set_add_reg(insn, get_high_rd(code), get_high_rd(code), get_bits(code, 6, 3), true);
}

static void decode_mov_high(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_high_rd(code), get_bits(code, 6, 3), 0);
}

static void decode_bx_pc(struct arm32_insn *insn, u32 code __always_unused)
{
	set_branch(insn, -(insn->imm % 4));
}

static void decode_bx(struct arm32_insn *insn, u32 code)
{
	insn->op = OP_BX;
	insn->rm = get_bits(code, 6, 3);
}

static void decode_ldr_literal(struct arm32_insn *insn, u32 code)
{
	set_transfer(insn, true, REG(get_bits(code, 10, 8)), ARM32_PC, 4 * get_bits(code, 7, 0), 0);
}

static void decode_transfer_imm(struct arm32_insn *insn, u32 code)
{
	set_transfer(insn, get_bit(code, 11), REG(get_bits(code, 2, 0)), get_bits(code, 5, 3),
		     4 * get_bits(code, 10, 6), 0);
}

static void decode_transfer_sp(struct arm32_insn *insn, u32 code)
{
	set_transfer(insn, get_bit(code, 11), REG(get_bits(code, 10, 8)), ARM32_SP,
		     4 * get_bits(code, 7, 0), 0);
}

static void decode_add_pc_or_sp(struct arm32_insn *insn, u32 code)
{
	set_add(insn, get_bits(code, 10, 8), get_bit(code, 11) ? ARM32_SP : ARM32_PC,
		4 * get_bits(code, 7, 0));
}

static void decode_add_sub_sp(struct arm32_insn *insn, u32 code)
{
	set_add(insn, ARM32_SP, ARM32_SP,
		apply_offset_sign(!get_bit(code, 7), 4 * get_bits(code, 6, 0)));
}

static void decode_cbz(struct arm32_insn *insn, u32 code)
{
	set_branch(insn, get_bit(code, 9) << 6 | get_bits(code, 7, 3) << 1);
	insn->cond = COND_REG;
}

static void decode_push(struct arm32_insn *insn, u32 code)
{
	u32 regs = get_bit(code, 8) << ARM32_LR | get_bits(code, 7, 0);
	s32 size = 4 * hweight32(regs);

	set_transfer(insn, false, regs, ARM32_SP, -size, -size);
}

static void decode_pop(struct arm32_insn *insn, u32 code)
{
	u32 regs = get_bit(code, 8) << ARM32_PC | get_bits(code, 7, 0);

	set_transfer(insn, true, regs, ARM32_SP, 0, 4 * hweight32(regs));
}

static void decode_it(struct arm32_insn *insn, u32 code)
{
	insn->op = OP_IT;
	insn->imm = get_bits(code, 7, 0);
}

static void decode_multiple(struct arm32_insn *insn, u32 code)
{
	u32 regs = get_bits(code, 7, 0), rn = get_bits(code, 10, 8);
	bool load = get_bit(code, 11);

	set_transfer(insn, load, regs, rn, 0,
		     load && regs & REG(rn) ? 0 : 4 * hweight32(regs));
}

static void decode_b_cond(struct arm32_insn *insn, u32 code)
{
	set_branch(insn, get_signed_bits(code, 7, 0) << 1);
	insn->cond = get_bits(code, 11, 8);
}

static void decode_b(struct arm32_insn *insn, u32 code)
{
	set_branch(insn, get_signed_bits(code, 10, 0) << 1);
}

static const struct arm32_encoding shift_add_sub[] = {
	{ 0xffff, 0x0000, arm32_decode_trap },		/* 0000_0000_0000_0000	padding, data */
	{ 0xf800, 0x0000, decode_lsl_imm },		/* 0000_0iii_iimm_mddd	lsls, movs */
	{ 0xfc00, 0x1c00, decode_add_sub_imm3 },	/* 0001_11Si_iinn_nddd	adds, subs */
	{ 0xfc00, 0x1800, decode_add_sub_reg },	/* 0001_10Sm_mmnn_nddd	adds, subs */
	{ 0, 0, decode_write_rd0 },			/* 000x_xiii_iimm_mddd	lsrs, asrs */
};

static const struct arm32_encoding immediate[] = {
	{ 0xf800, 0x2000, decode_mov_imm },		/* 0010_0ddd_iiii_iiii	movs */
	{ 0xf800, 0x2800, arm32_decode_no_effect },	/* 0010_1nnn_iiii_iiii	cmp */
	{ 0, 0, decode_add_sub_imm8 },			/* 0011_Sddd_iiii_iiii	adds, subs */
};

static const struct arm32_encoding data_and_special[] = {
	{ 0xff00, 0x4600, decode_mov_high },		/* 0100_0110_Dmmm_mddd	mov */
	{ 0xf800, 0x4800, decode_ldr_literal },	/* 0100_1ttt_iiii_iiii	ldr */
	{ 0xff00, 0x4400, decode_add_high },		/* 0100_0100_Dmmm_mddd	add */
	{ 0xff80, 0x4280, arm32_decode_no_effect },	/* 0100_0010_1xmm_mnnn	cmp, cmn */
	{ 0xffc0, 0x4200, arm32_decode_no_effect },	/* 0100_0010_00mm_mnnn	tst */
	{ 0xfc00, 0x4000, decode_write_rd0 },		/* 0100_00xx_xxmm_mddd	ands, ... */
	{ 0xff00, 0x4500, arm32_decode_no_effect },	/* 0100_0101_Nmmm_mnnn	cmp */
	{ 0xffff, 0x4778, decode_bx_pc },		/* 0100_0111_0111_1000	bx pc */
	{ 0xff87, 0x4700, decode_bx },			/* 0100_0111_0mmm_m000	bx */
	{ 0xff87, 0x4780, arm32_decode_call },		/* 0100_0111_1mmm_m000	blx */
	{ 0, 0, arm32_decode_trap },
};

static const struct arm32_encoding load_store[] = {
	{ 0xf000, 0x6000, decode_transfer_imm },	/* 0110_Liii_iinn_nttt	ldr, str */
	{ 0xf000, 0x9000, decode_transfer_sp },	/* 1001_Lttt_iiii_iiii	ldr, str */
	{ 0xf000, 0xc000, decode_multiple },		/* 1100_Lnnn_rrrr_rrrr	ldm, stm */
	{ 0x0800, 0x0800, decode_write_rd0 },		/* xxxx_1xxx_xxnn_nttt	other loads */
	{ 0xfe00, 0x5600, decode_write_rd0 },		/* 0101_011m_mmnn_nttt	ldrsb */
	{ 0, 0, arm32_decode_no_effect },		/* xxxx_0xxx_xxnn_nttt	other stores */
};

static const struct arm32_encoding address[] = {
	{ 0, 0, decode_add_pc_or_sp },			/* 1010_Sddd_iiii_iiii	adr, add */
};

static const struct arm32_encoding miscellaneous[] = {
	{ 0xf500, 0xb100, decode_cbz },		/* 1011_x0i1_iiii_innn	cbz, cbnz */
	{ 0xff00, 0xb000, decode_add_sub_sp },		/* 1011_0000_Siii_iiii	add, sub */
	{ 0xfe00, 0xbc00, decode_pop },		/* 1011_110P_rrrr_rrrr	pop */
	{ 0xfe00, 0xb400, decode_push },		/* 1011_010M_rrrr_rrrr	push */
	{ 0xff0f, 0xbf00, arm32_decode_nop },		/* 1011_1111_xxxx_0000	nop, yield, ... */
	{ 0xfff0, 0xbff0, arm32_decode_trap },		/* 1011_1111_1111_xxxx */
	{ 0xff00, 0xbf00, decode_it },			/* 1011_1111_cccc_mmmm	it */
	{ 0xf700, 0xb200, decode_write_rd0 },		/* 1011_x010_xxmm_mddd	uxtb, rev, ... */
	{ 0xfff7, 0xb650, arm32_decode_no_effect },	/* 1011_0110_0101_E000	setend */
	{ 0, 0, arm32_decode_trap },			/*			bkpt, cps */
};

static const struct arm32_encoding branch[] = {
	{ 0xf000, 0xe000, decode_b },			/* 1110_0iii_iiii_iiii	b */
	{ 0xff00, 0xde00, arm32_decode_trap },		/* 1101_1110_iiii_iiii	udf */
	{ 0xff00, 0xdf00, arm32_decode_svc },		/* 1101_1111_iiii_iiii	svc */
	{ 0, 0, decode_b_cond },			/* 1101_cccc_iiii_iiii	b<cond> */
};

/* By bits 15 to 12 */
const struct arm32_encoding *const arm32_thumb16_tables[16] = {
	shift_add_sub, shift_add_sub, immediate, immediate,
	data_and_special, load_store, load_store, load_store,
	load_store, load_store, address, miscellaneous,
	load_store, branch, branch, branch,
};
