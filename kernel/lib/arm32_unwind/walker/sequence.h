/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sequence count for one set of a cache. Unlike with seqcount_t, writers need no other lock
 * and nobody waits, as a sample can interrupt a writer: a conflict is a miss or a lost insertion.
 */
#ifndef _ARM_USER_UNWIND_SEQUENCE_H
#define _ARM_USER_UNWIND_SEQUENCE_H

#include <linux/atomic.h>

static inline u32 begin_set_read(const u32 *sequence)
{
	/* Pairs with end_set_write(). An odd count makes is_set_read_valid() fail. */
	return smp_load_acquire(sequence) & ~1U;
}

static inline bool is_set_read_valid(const u32 *sequence, u32 start)
{
	/* Pairs with the cmpxchg() in try_begin_set_write(). */
	smp_rmb();
	return READ_ONCE(*sequence) == start;
}

static inline bool try_begin_set_write(u32 *sequence)
{
	u32 start = READ_ONCE(*sequence) & ~1U;

	return cmpxchg(sequence, start, start + 1) == start;
}

static inline void end_set_write(u32 *sequence)
{
	/* Pairs with begin_set_read(). */
	smp_store_release(sequence, *sequence + 1);
}

#endif /* _ARM_USER_UNWIND_SEQUENCE_H */
