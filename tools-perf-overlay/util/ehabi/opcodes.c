// SPDX-License-Identifier: GPL-2.0
/* Decodes the opcodes in the EHABI table "Arm-defined frame-unwinding instructions". */
#include "opcodes.h"

#include <linux/arm32_unwind.h>
#include <linux/bitops.h>
#include <linux/bits.h>
#include <linux/kernel.h>

/* FSTMFDX stores one word more than the registers need. */
#define FSTMX_PAD	4

#define ULEB128_CONTINUE	BIT(7)

enum form {
	SPARE,
	ADD_SHORT,
	SUBTRACT_SHORT,
	ADD_ULEB128,
	SKIP,
	SET_VSP,
	POP_MASK_FROM_R0,
	POP_MASK_FROM_R4,
	POP_RANGE_FROM_R4,
	POP_DOUBLE_COUNT,
	POP_DOUBLE_RANGE,
	POP_DOUBLE_RANGE_OF_32,
	POP_CONTROL_MASK,
	FINISH,
	REFUSE,
};

/* The first match applies. @pad is added to vsp in addition to the effect of @form. */
static const struct encoding {
	u16 mask;
	u16 bits;
	u8 size;
	u8 form;
	u8 pad;
} encodings[] = {
	/* 00xxxxxx		vsp = vsp + (xxxxxx << 2) + 4 */
	{ 0xc000, 0x0000, 1, ADD_SHORT, 0 },
	/* 01xxxxxx		vsp = vsp - (xxxxxx << 2) - 4 */
	{ 0xc000, 0x4000, 1, SUBTRACT_SHORT, 0 },
	/* 10000000 00000000	refuse to unwind */
	{ 0xffff, 0x8000, 2, REFUSE, 0 },
	/* 1000iiii iiiiiiii	pop under mask {r15-r4} */
	{ 0xf000, 0x8000, 2, POP_MASK_FROM_R4, 0 },
	/* 100111x1		reserved prefixes */
	{ 0xfd00, 0x9d00, 1, SPARE, 0 },
	/* 1001nnnn		vsp = r[nnnn] */
	{ 0xf000, 0x9000, 1, SET_VSP, 0 },
	/* 1010Lnnn		pop r4-r[4+nnn], and r14 if L */
	{ 0xf000, 0xa000, 1, POP_RANGE_FROM_R4, 0 },
	/* 10110000		finish */
	{ 0xff00, 0xb000, 1, FINISH, 0 },
	/* 10110001 00000000	spare */
	{ 0xffff, 0xb100, 2, SPARE, 0 },
	/* 10110001 0000iiii	pop under mask {r3-r0} */
	{ 0xfff0, 0xb100, 2, POP_MASK_FROM_R0, 0 },
	/* 10110010 uleb128	vsp = vsp + 0x204 + (uleb128 << 2) */
	{ 0xff00, 0xb200, 1, ADD_ULEB128, 0 },
	/* 10110011 sssscccc	pop D[ssss]-D[ssss+cccc], saved by FSTMFDX */
	{ 0xff00, 0xb300, 2, POP_DOUBLE_RANGE, FSTMX_PAD },
	/* 10110100		pop the return address authentication code */
	{ 0xff00, 0xb400, 1, SKIP, 4 },
	/* 10110101		use vsp as the modifier of that authentication */
	{ 0xff00, 0xb500, 1, SKIP, 0 },
	/* 10111nnn		pop D[8]-D[8+nnn], saved by FSTMFDX */
	{ 0xf800, 0xb800, 1, POP_DOUBLE_COUNT, FSTMX_PAD },
	/* 11000110 sssscccc	pop wR[ssss]-wR[ssss+cccc] */
	{ 0xff00, 0xc600, 2, POP_DOUBLE_RANGE, 0 },
	/* 11000111 00000000	spare */
	{ 0xffff, 0xc700, 2, SPARE, 0 },
	/* 11000111 0000iiii	pop under mask {wCGR3-wCGR0} */
	{ 0xfff0, 0xc700, 2, POP_CONTROL_MASK, 0 },
	/* 11000111 xxxxyyyy	spare */
	{ 0xff00, 0xc700, 2, SPARE, 0 },
	/* 11000nnn		pop wR[10]-wR[10+nnn] */
	{ 0xf800, 0xc000, 1, POP_DOUBLE_COUNT, 0 },
	/* 11001000 sssscccc	pop D[16+ssss]-D[16+ssss+cccc], saved by VPUSH */
	{ 0xff00, 0xc800, 2, POP_DOUBLE_RANGE, 0 },
	/* 11001001 sssscccc	pop D[ssss]-D[ssss+cccc], saved by VPUSH */
	{ 0xff00, 0xc900, 2, POP_DOUBLE_RANGE_OF_32, 0 },
	/* 11010nnn		pop D[8]-D[8+nnn], saved by VPUSH */
	{ 0xf800, 0xd000, 1, POP_DOUBLE_COUNT, 0 },
	/* all others		spare */
	{ 0x0000, 0x0000, 1, SPARE, 0 },
};

static struct ehabi_op make_op(enum ehabi_op_kind kind, s32 operand)
{
	return (struct ehabi_op) { .kind = kind, .operand = operand };
}

/* Accept at most 4 bytes, enough for a frame of 1 GB, so that the operand cannot overflow. */
static struct ehabi_op decode_uleb128(const struct ehabi_opcodes *opcodes, size_t *pos)
{
	s32 nr_words = 0;

	for (int i = 0; i < 4 && *pos < opcodes->size; i++) {
		u8 byte = opcodes->bytes[(*pos)++];

		nr_words |= (byte & ~ULEB128_CONTINUE) << (i * 7);
		if (!(byte & ULEB128_CONTINUE))
			return make_op(EHABI_OP_ADD, 0x204 + nr_words * 4);
	}
	return make_op(EHABI_OP_INVALID, 0);
}

static struct ehabi_op decode_fixed_size(const struct encoding *encoding, u8 first_byte,
					 u8 second_byte)
{
	unsigned int xxxxxx = first_byte & GENMASK(5, 0), nnnn = first_byte & GENMASK(3, 0);
	unsigned int nnn = first_byte & GENMASK(2, 0);
	unsigned int ssss = second_byte >> 4, cccc = second_byte & GENMASK(3, 0);

	switch (encoding->form) {
	case ADD_SHORT:
		return make_op(EHABI_OP_ADD, (xxxxxx + 1) * 4);
	case SUBTRACT_SHORT:
		return make_op(EHABI_OP_ADD, -(s32)(xxxxxx + 1) * 4);
	case SKIP:
		return make_op(EHABI_OP_ADD, encoding->pad);
	case SET_VSP:
		return make_op(EHABI_OP_SET, nnnn);
	case POP_MASK_FROM_R0:
		return make_op(EHABI_OP_POP, second_byte);
	case POP_MASK_FROM_R4:
		return make_op(EHABI_OP_POP, nnnn << ARM32_IP | second_byte << 4);
	case POP_RANGE_FROM_R4:
		return make_op(EHABI_OP_POP, (BIT(nnn + 1) - 1) << 4 | (nnnn >> 3) << ARM32_LR);
	case POP_DOUBLE_COUNT:
		return make_op(EHABI_OP_ADD, (nnn + 1) * 8 + encoding->pad);
	case POP_DOUBLE_RANGE:
		if (ssss + cccc >= 16)
			return make_op(EHABI_OP_INVALID, 0);
		fallthrough;
	case POP_DOUBLE_RANGE_OF_32:
		return make_op(EHABI_OP_ADD, (cccc + 1) * 8 + encoding->pad);
	case POP_CONTROL_MASK:
		return make_op(EHABI_OP_ADD, hweight32(second_byte) * 4);
	case FINISH:
		return make_op(EHABI_OP_FINISH, 0);
	case REFUSE:
		return make_op(EHABI_OP_REFUSE, 0);
	default:
		return make_op(EHABI_OP_INVALID, 0);
	}
}

/* Decode the opcode at @pos and advance @pos. The sequence ends with an implicit finish. */
struct ehabi_op ehabi_opcodes__decode(const struct ehabi_opcodes *opcodes, size_t *pos)
{
	const struct encoding *encoding = encodings;
	size_t bytes_left = opcodes->size - *pos;
	u8 first_byte, second_byte;

	if (!bytes_left)
		return make_op(EHABI_OP_FINISH, 0);

	first_byte = opcodes->bytes[*pos];
	second_byte = bytes_left > 1 ? opcodes->bytes[*pos + 1] : 0;
	while (((first_byte << BITS_PER_BYTE | second_byte) & encoding->mask) != encoding->bits)
		encoding++;
	if (encoding->size > bytes_left)
		return make_op(EHABI_OP_INVALID, 0);

	*pos += encoding->size;
	if (encoding->form == ADD_ULEB128)
		return decode_uleb128(opcodes, pos);
	return decode_fixed_size(encoding, first_byte, second_byte);
}
