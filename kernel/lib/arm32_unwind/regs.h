/* SPDX-License-Identifier: GPL-2.0 */
/* Register masks, condition codes and bit fields, as all layers use them. */
#ifndef _ARM32_UNWIND_REGS_H
#define _ARM32_UNWIND_REGS_H

#include <linux/arm32_unwind.h>
#include <linux/bitops.h>
#include <linux/bits.h>

#define REG(n)		((u32)BIT(n))

/* Condition codes. Flipping bit 0 inverts any condition below COND_AL. */
#define COND_HI		8
#define COND_AL		14
#define COND_REG	15	/* cbz and cbnz, which ignore the flags */

static inline u32 get_bits(u32 code, unsigned int high, unsigned int low)
{
	return (code >> low) & ((2U << (high - low)) - 1);
}

static inline u32 get_signed_bits(u32 code, unsigned int high, unsigned int low)
{
	return (s32)(code << (31 - high)) >> (31 - high + low);
}

static inline bool get_bit(u32 code, unsigned int bit)
{
	return get_bits(code, bit, bit);
}

/* The inverse of ARM32_LOC_REG() */
static inline u32 get_location_reg(s16 location)
{
	return get_bits(location, 5, 2);
}

/* Returns the mask of the register that @location refers to, or 0. */
static inline u32 get_location_inputs(s16 location)
{
	return (location & 3) == ARM32_LOC_REG(0) ? REG(get_location_reg(location)) : 0;
}

/* Returns the mask of the registers from which @rule computes the CFA. */
static inline u32 get_cfa_inputs(const struct arm32_rule *rule)
{
	return REG(rule->base) | (rule->index ? REG(rule->index) : 0);
}

#endif /* _ARM32_UNWIND_REGS_H */
