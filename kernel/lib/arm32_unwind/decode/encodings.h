/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The encodings that searches match in raw code, which is cheaper than decoding it. T16 is a
 * 16-bit Thumb instruction, T32 the first halfword of a 32-bit one, and A32 an ARM
 * instruction.
 */
#ifndef _ARM32_UNWIND_ENCODINGS_H
#define _ARM32_UNWIND_ENCODINGS_H

#include <linux/compiler.h>
#include <linux/types.h>

/* Bits 15 to 11 */
#define T16_GROUP_LDR_LITERAL	0x09
#define T16_GROUP_ADR		0x14
#define T16_GROUP_PUSH		0x16	/* and sub sp, among others */

/* The lowest encoding of the miscellaneous group; ldm, stm and the branches follow it. */
#define T16_FIRST_MISCELLANEOUS	0xb000

struct arm32_pattern {
	u32 mask;
	u32 value;
};

#define PATTERN(mask, value)	((struct arm32_pattern){ mask, value })

#define T16_PUSH		PATTERN(0xfe00, 0xb400)
#define T16_PUSH_LR		PATTERN(0xffff, 0xb500)
#define T16_SUB_SP		PATTERN(0xff80, 0xb080)
#define T16_MOV_SP		PATTERN(0xff87, 0x4685)
#define T16_MOV_SP_ARGUMENT	PATTERN(0xffe7, 0x4685)	/* from r0 to r3 */
#define T16_ADD_MOV_SP_PC	PATTERN(0xfd85, 0x4485)
#define T16_BX_BLX		PATTERN(0xff00, 0x4700)
#define T16_IT_HINT		PATTERN(0xff00, 0xbf00)
#define T16_BREAKPOINT		PATTERN(0xffff, 0xde01)
#define T16_LDM_STM		PATTERN(0xf000, 0xc000)
#define T16_CMP_IMM(rn)		PATTERN(0xff00, 0x2800 | (rn) << 8)
#define T16_MOV_REG		PATTERN(0xff00, 0x4600)
#define T16_MOV_LR(rd)		PATTERN(0xffff, 0x4670 | ((rd) * 0x11 & 0x87))	/* D:Rd */
#define T16_CMP_SMALL		PATTERN(0xf8fc, 0x2800)
#define T16_INCREMENT_R0	PATTERN(0xffff, 0x3001)	/* adds r0, #1 */
#define T16_MOVS_R0		PATTERN(0xff80, 0x2000)
#define T16_ADD_PC		PATTERN(0xfff8, 0x4478)	/* add Rd, pc */
#define T16_CBZ_CBNZ_R0		PATTERN(0xf507, 0xb100)
#define T16_LDR_LITERAL		PATTERN(0xf800, 0x4800)
#define T16_LDR_SP_SMALL	PATTERN(0xf8e0, 0x9800)
#define T16_ADD_SP_SMALL	PATTERN(0xf8e0, 0xa800)	/* add Rd, sp, #imm */
#define T16_LDR_SMALL		PATTERN(0xfc00, 0x6800)
#define T16_MOVS_SMALL		PATTERN(0xfcf0, 0x2000)
#define T16_ADD_SP		PATTERN(0xff80, 0xb000)	/* add sp, #imm */
#define T16_SUBS_R0_ZERO	PATTERN(0xfff8, 0x1e00)	/* subs Rd, r0, #0 */
#define T16_STR_SP_SMALL	PATTERN(0xf8e0, 0x9000)
#define T16_B_BACK		PATTERN(0xfe00, 0xe600)	/* up to 1 KiB */
#define T16_ADDS_R7		PATTERN(0xffc0, 0x3700)	/* in an epilogue */
#define T16_STR_R0		PATTERN(0xfc07, 0x6000)

#define T32_STMDB_SP		PATTERN(0xffff, 0xe92d)
#define T32_STRD_SP		PATTERN(0xffff, 0xe96d)	/* down, with writeback */
#define T32_STR_SP		PATTERN(0xffff, 0xf84d)
#define T32_LDR_STR_OFFSET	PATTERN(0xffe0, 0xf8c0)
#define T32_LDRD_STRD_OFFSET	PATTERN(0xffe0, 0xe9c0)
#define T32_MOV_W		PATTERN(0xffff, 0xf04f)
#define T32_MOVW		PATTERN(0xffff, 0xf240)
#define T32_ORR_IMM		PATTERN(0xfff0, 0xf040)
#define T32_CMP_IMM(rn)		PATTERN(0xffff, 0xf1b0 | (rn))
#define T32_HINT		PATTERN(0xffff, 0xf3af)
#define T32_SHIFTED_REGISTER	PATTERN(0xfe00, 0xea00)
#define T32_MODIFIED_IMMEDIATE	PATTERN(0xfa00, 0xf000)
#define T32_TRANSFER		PATTERN(0x0a00, 0x0800)	/* 111x_1x0x_xxxx_nnnn */
#define T32_RN_SP_PC		PATTERN(0xe00d, 0xe00d)
#define T32_MULTIPLE_DUAL	PATTERN(0xfe00, 0xe800)	/* with the exclusives */
#define T32_SMALL_NEGATIVE	PATTERN(0xfff0, 0xfff0)	/* the top of a literal */
#define T32_BRANCH		PATTERN(0xf800, 0xf000)	/* and data processing */
#define T32_BL_FORWARD		PATTERN(0xfffc, 0xf000)	/* up to 16 KiB */
#define T32_BL_BACK		PATTERN(0xfffc, 0xf7fc)
#define T32_LDR_OFFSET		PATTERN(0xfff0, 0xf8d0)
#define T32_LDRD_OFFSET		PATTERN(0xfff0, 0xe9d0)
#define T32_MOVW_ANY		PATTERN(0xfbf0, 0xf240)	/* with either value of i */
#define T32_ADD_IMM		PATTERN(0xfbf0, 0xf100)
#define T32_STR_OFFSET		PATTERN(0xfff0, 0xf8c0)
#define T32_STR_OFFSET_SP	PATTERN(0xffff, 0xf8cd)
#define T32_VMOV_VCMP		PATTERN(0xffb0, 0xeeb0)
#define T32_VLDR		PATTERN(0xffb0, 0xed90)
#define T32_POP			PATTERN(0xffff, 0xe8bd)
#define T32_RN_PC		PATTERN(0x000f, 0x000f)
#define T32_BRANCH_GROUP	PATTERN(0x1800, 0x1000)	/* T32_BRANCH, given a 32-bit encoding */
#define T32_SECOND_BL		PATTERN(0xd000, 0xd000)
#define T32_SECOND_BLX		PATTERN(0xd001, 0xc000)
#define T32_SECOND_BRANCH	PATTERN(0x8000, 0x8000)
#define T32_SECOND_RD_SP	PATTERN(0x0f00, 0x0d00)
#define T32_SECOND_RT2_PC	PATTERN(0x0f00, 0x0f00)

/* Both halfwords, read as one little-endian word */
#define T32_WORD_B_BACK		PATTERN(0xd000ffe0, 0x9000f7e0)
#define T32_WORD_B_FORWARD	PATTERN(0xd000ffe0, 0x9000f000)
#define T32_WORD_CALL_BACK	PATTERN(0xc000ff00, 0xc000f700)
#define T32_WORD_CALL_FORWARD	PATTERN(0xc000ff00, 0xc000f000)

/* In ARM code, and in the second half of a Thumb instruction */
#define RT_SP_PC		PATTERN(0xd000, 0xd000)

/* The first half in Thumb, and the high one in ARM code */
#define VPUSH			PATTERN(0xffbf, 0xed2d)
#define VPOP			PATTERN(0xffbf, 0xecbd)

#define A32_RN_SP_PC		PATTERN(0x000d0000, 0x000d0000)
#define A32_RN_SP		PATTERN(0x000f0000, 0x000d0000)
#define A32_RN_PC		PATTERN(0x000f0000, 0x000f0000)
#define A32_SUBTRACT		PATTERN(0x00800000, 0x00000000)	/* an offset or an operand */
#define A32_BRANCH_LDM_COPROC	PATTERN(0x08000000, 0x08000000)
#define A32_UNCONDITIONAL	PATTERN(0xf0000000, 0xf0000000)
#define A32_AL_DATA		PATTERN(0xfc000000, 0xe0000000)	/* data processing */
#define A32_AL_LDR_STR_IMM	PATTERN(0xfe000000, 0xe4000000)
#define A32_AL_B_BL		PATTERN(0xfe000000, 0xea000000)
#define A32_LDR_STR_OFFSET	PATTERN(0x0f200000, 0x05000000)
#define A32_LDRD_IP_LR		PATTERN(0x0e00c090, 0x0000c090)	/* and other extra loads */
#define A32_LDR_LDRB_REG	PATTERN(0xffb00010, 0xe7900000)
#define A32_LDRH_LDRS_REG	PATTERN(0xfff00f90, 0xe1900090)
#define A32_LDR_STR_SP_REG	PATTERN(0xfe4f0ff0, 0xe60d0000)	/* an unshifted offset */
#define A32_AL			PATTERN(0xf0000000, 0xe0000000)
#define A32_UDF			PATTERN(0x0ff00000, 0x07f00000)
#define A32_CLEAR_LR		PATTERN(0xffffffff, 0xe3a0e000)
#define A32_HIGH_BL		PATTERN(0xff00, 0xeb00)
#define A32_HIGH_BL_FORWARD	PATTERN(0xffff, 0xeb00)	/* up to 256 KiB */
#define A32_HIGH_BL_BACK	PATTERN(0xffff, 0xebff)
#define A32_HIGH_BREAKPOINT	PATTERN(0xffff, 0xe7f0)
#define A32_LOW_HINT		PATTERN(0xf000, 0xf000)
#define A32_LOW_STR_LR		PATTERN(0xffff, 0xe004)	/* str lr, [sp, #-4]! */
#define A32_LOW_MOV_LR(rd)	PATTERN(0xffff, (rd) << 12 | 0xe)
#define A32_LOW_STMDB_LR	PATTERN(0xffff, 0x4000)
#define A32_LOW_MOV_SP_ARGUMENT	PATTERN(0xfffc, 0xd000)

static __always_inline bool matches_pattern(u32 code, struct arm32_pattern pattern)
{
	return (code & pattern.mask) == pattern.value;
}

#endif /* _ARM32_UNWIND_ENCODINGS_H */
