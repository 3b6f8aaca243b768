/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Symbolic values: expressions in the initial registers. Code analysis and perf's interpreter
 * of EHABI opcodes both compute with them.
 */
#ifndef _ARM32_UNWIND_VALUE_H
#define _ARM32_UNWIND_VALUE_H

#include <linux/arm32_unwind.h>
#include <linux/compiler.h>

/* Bases other than a register */
#define BASE_ZERO	ARM32_PC
#define BASE_UNKNOWN	ARM32_NR_REGS
#define BASE_STACK	(BASE_UNKNOWN + 1)	/* unknown, but in the same stack as sp */
#define BASE_INDEXED(reg) (BASE_STACK + (reg))	/* sp plus one of r1 to ip */

/*
 * With 0, 1 or 2 loads, a value is respectively
 *
 *	base + offset
 *	[base + offset] + displacement
 *	[[base + offset] + displacement]
 */
struct arm32_value {
	u32 offset;
	s16 displacement;
	u8 base;
	u8 loads;
};

#define UNKNOWN_VALUE		((struct arm32_value){ .base = BASE_UNKNOWN })
#define STACK_VALUE		((struct arm32_value){ .base = BASE_STACK })
#define CONSTANT_VALUE(n)	((struct arm32_value){ .base = BASE_ZERO, .offset = (n) })

/* Returns @value + @addend, or UNKNOWN_VALUE if that has none of the three forms. */
static inline struct arm32_value add_offset(struct arm32_value value, u32 addend)
{
	u32 displacement = value.displacement + addend;

	if (!value.loads)
		value.offset += addend;
	else if (value.loads == 1 && (s16)displacement == (s32)displacement)
		value.displacement = displacement;
	else if (addend)
		return UNKNOWN_VALUE;
	return value;
}

/* Returns the word at @address, or UNKNOWN_VALUE if that needs a third load. */
static inline struct arm32_value dereference_value(struct arm32_value address)
{
	if (address.loads == 2)
		return UNKNOWN_VALUE;
	address.loads++;
	return address;
}

/* Takes pointers: GCC copies operands passed by value to the stack, even when it inlines. */
static __always_inline bool is_same_value(const struct arm32_value *a, const struct arm32_value *b)
{
	return a->offset == b->offset && a->base == b->base && a->displacement == b->displacement &&
	       a->loads == b->loads;
}

static inline bool is_offset_from(struct arm32_value value, u32 base)
{
	return value.base == base && !value.loads;
}

/* Returns true if @value is the initial value of @reg. */
static inline bool is_initial(struct arm32_value value, u32 reg)
{
	return is_offset_from(value, reg) && !value.offset;
}

#endif /* _ARM32_UNWIND_VALUE_H */
