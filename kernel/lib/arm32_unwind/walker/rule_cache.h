/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of rule_cache.c, and its lookup of packed rules. */
#ifndef _ARM_USER_UNWIND_RULE_CACHE_H
#define _ARM_USER_UNWIND_RULE_CACHE_H

#include <linux/arm32_unwind.h>
#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/kernel.h>

#define PACKED_SET_BITS		12
#define NR_PACKED_WAYS		4

/* Each entry has a key in its low half, and a packed rule in its high half. */
struct packed_set {
	atomic64_t entries[NR_PACKED_WAYS];
};

/* These are added to a key that is aligned to ARM32_SPAN_SIZE, apart from ARM32_THUMB. */
enum cache_key_type {
	CACHE_KEY_SPAN = 0,		/* instructions at which an analysis may stop */
	CACHE_KEY_INTERRUPTED = 2,	/* other instructions */
	CACHE_KEY_RETURN_ADDRESS = 4,	/* return addresses whose rule cannot be packed */
	CACHE_KEY_REGISTER = 6,		/* the first result of get_reg_key_type() */
};

static inline enum cache_key_type get_reg_key_type(u32 reg, bool is_return_address)
{
	return CACHE_KEY_REGISTER + 2 * (2 * reg + is_return_address);
}

extern struct packed_set *user_unwind_packed_sets;

int user_unwind_alloc_rule_cache(void);
void user_unwind_free_rule_cache(void);
void user_unwind_clear_rule_cache(void);
bool user_unwind_lookup_rule(enum cache_key_type type, u32 key, struct arm32_rule *rule);
void user_unwind_insert_rule(enum cache_key_type type, struct arm32_span keys,
			     const struct arm32_rule *rule);
void user_unwind_insert_packed_rule(u32 key, u32 packed);

static __always_inline bool read_packed_entry(const atomic64_t *entry, u32 key, u32 *packed)
{
	u64 value = atomic64_read(entry);

	*packed = upper_32_bits(value);
	return lower_32_bits(value) == key;
}

/* Finds the rule for the return address that has @key. Overwrites @packed on failure too. */
static __always_inline bool lookup_packed_rule(const struct packed_set *sets, u32 key, u32 *packed)
{
	const atomic64_t *entries = sets[hash_32(key, PACKED_SET_BITS)].entries;
	int way;

	if (likely(read_packed_entry(entries, key, packed)))
		return true;
	/* Otherwise the compiler prepares the loop before the first comparison. */
	OPTIMIZER_HIDE_VAR(entries);
	for (way = 1; way < NR_PACKED_WAYS; way++)
		if (read_packed_entry(&entries[way], key, packed))
			return true;
	return false;
}

#endif /* _ARM_USER_UNWIND_RULE_CACHE_H */
