/* SPDX-License-Identifier: GPL-2.0 */
/* The rule for nearly every frame fits in 32 bits, which the fast path applies. */
#ifndef _ARM_USER_UNWIND_PACKED_RULE_H
#define _ARM_USER_UNWIND_PACKED_RULE_H

#include <linux/arm32_unwind.h>
#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/minmax.h>

/* Without a flag, the CFA is based on sp and is the caller's sp. */
#define PACKED_BASE_R7		BIT(0)
#define PACKED_BASE_R11		BIT(1)
#define PACKED_R7_UNDEFINED	BIT(2)
#define PACKED_R11_UNDEFINED	BIT(3)
#define PACKED_SP_SAVED		BIT(4)	/* just below the return address, as in APCS frames */
#define PACKED_FLAGS		GENMASK(4, 0)

/* These count words. A slot is that far below the CFA, and 0 leaves r7 or r11 unchanged. */
#define PACKED_R7_SLOT		GENMASK(9, 5)
#define PACKED_R11_SLOT		GENMASK(14, 10)
#define PACKED_PC_SLOT		GENMASK(18, 15)
#define PACKED_OFFSET		GENMASK(31, 19)

/* The most that get_packed_depth() returns */
#define MAX_SLOT_DEPTH		(4 * 31U)

/* A rule that has no caller sets both bases. No packed rule is 0. */
#define PACKED_NO_CALLER	(PACKED_BASE_R7 | PACKED_BASE_R11)
#define PACKED_OUTERMOST	(PACKED_NO_CALLER | PACKED_R7_UNDEFINED)

/* Stays as it is when other fields are added with "|". */
#define PACK_FAILED		U32_MAX

static __always_inline u32 get_packed_bytes(u32 field, u32 packed)
{
	u32 words = (packed & field) / (field & -field);

	/* Keeps the multiplication, which is free as part of an addition, out of the extraction. */
	OPTIMIZER_HIDE_VAR(words);
	return 4 * words;
}

/* Returns the distance from the CFA to the lowest slot that @packed reads. */
static inline u32 get_packed_depth(u32 packed)
{
	return max3(get_packed_bytes(PACKED_PC_SLOT, packed) + (packed & PACKED_SP_SAVED ? 4 : 0),
		    get_packed_bytes(PACKED_R7_SLOT, packed),
		    get_packed_bytes(PACKED_R11_SLOT, packed));
}

static inline s16 unpack_location(u32 bytes, bool is_undefined, int reg)
{
	if (is_undefined)
		return ARM32_LOC_UNDEFINED;
	return bytes ? -bytes : ARM32_LOC_REG(reg);
}

static inline void unpack_rule(u32 packed, struct arm32_rule *rule)
{
	s16 pc = -get_packed_bytes(PACKED_PC_SLOT, packed);

	if ((packed & PACKED_NO_CALLER) == PACKED_NO_CALLER) {
		*rule = (struct arm32_rule){
			.kind = packed == PACKED_OUTERMOST ? ARM32_RULE_OUTERMOST : ARM32_RULE_NONE,
		};
		return;
	}
	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL,
		.base = packed & PACKED_BASE_R7 ? ARM32_R7 :
			packed & PACKED_BASE_R11 ? ARM32_R11 : ARM32_SP,
		.offset = get_packed_bytes(PACKED_OFFSET, packed),
		.sp = packed & PACKED_SP_SAVED ? pc - 4 : ARM32_LOC_CFA,
		.pc = pc,
		.r7 = unpack_location(get_packed_bytes(PACKED_R7_SLOT, packed),
				      packed & PACKED_R7_UNDEFINED, ARM32_R7),
		.r11 = unpack_location(get_packed_bytes(PACKED_R11_SLOT, packed),
				       packed & PACKED_R11_UNDEFINED, ARM32_R11),
	};
}

static __always_inline u32 pack_bytes(u32 field, u32 bytes)
{
	u32 unit = field & -field;

	return bytes & ~(field / unit * 4) ? PACK_FAILED : bytes / 4 * unit;
}

static __always_inline u32 pack_slot(u32 field, s32 location)
{
	return location ? pack_bytes(field, -location) : PACK_FAILED;
}

static __always_inline u32 pack_location(u32 field, u32 undefined_flag, int reg, s16 location,
					 s32 shift)
{
	if (location == ARM32_LOC_REG(reg))
		return 0;
	if (location == ARM32_LOC_UNDEFINED)
		return undefined_flag;
	return pack_slot(field, location - shift);
}

/* Returns 0 if @rule does not fit. */
static inline u32 pack_rule(const struct arm32_rule *rule)
{
	u32 packed = 0;
	s32 shift = 0;

	if (unlikely(rule->kind != ARM32_RULE_CALL)) {
		if (rule->kind == ARM32_RULE_SIGNAL)
			return 0;
		return rule->kind == ARM32_RULE_NONE ? PACKED_NO_CALLER : PACKED_OUTERMOST;
	}
	if (rule->indirect || rule->skip || rule->guess || rule->index || rule->saved_regs_offset)
		return 0;
	/* If sp is saved, the CFA only locates the slots, so move it above them. */
	if (unlikely(rule->sp != ARM32_LOC_CFA)) {
		if (rule->sp % 4 || rule->sp != rule->pc - 4)
			return 0;
		packed = PACKED_SP_SAVED;
		shift = rule->pc + 4;
	}

	packed |= pack_bytes(PACKED_OFFSET, rule->offset + shift) |
		  pack_slot(PACKED_PC_SLOT, rule->pc - shift) |
		  pack_location(PACKED_R7_SLOT, PACKED_R7_UNDEFINED, ARM32_R7, rule->r7, shift) |
		  pack_location(PACKED_R11_SLOT, PACKED_R11_UNDEFINED, ARM32_R11, rule->r11, shift);
	if (rule->base == ARM32_R7)
		packed |= PACKED_BASE_R7;
	else if (rule->base == ARM32_R11)
		packed |= PACKED_BASE_R11;
	/* The fast path does not check that the slots of an sp-based rule are above sp. */
	else if (rule->base != ARM32_SP || get_packed_depth(packed) > rule->offset + shift)
		return 0;
	return packed == PACK_FAILED ? 0 : packed;
}

#endif /* _ARM_USER_UNWIND_PACKED_RULE_H */
