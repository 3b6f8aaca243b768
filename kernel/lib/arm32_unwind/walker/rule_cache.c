// SPDX-License-Identifier: GPL-2.0
/*
 * The rules for code in files, shared by all CPUs and processes. A key stands for a file, an
 * offset in it and a user (file_keys.c), so an entry never has to be invalidated.
 *
 * Lookups and insertions take no lock and work in any context. The caller disables preemption
 * and has a valid struct region_cursor, which keeps the cache allocated.
 */
#include <linux/vmalloc.h>

#include "rule_cache.h"
#include "sequence.h"

#define NR_SETS		3584
#define NR_WAYS		5

struct rule_entry {
	struct arm32_span keys;
	struct arm32_rule rule;
};

struct rule_set {
	u32 sequence;
	u32 next_victim;
	struct rule_entry entries[NR_WAYS];
};

struct rule_cache {
	struct packed_set packed_sets[1 << PACKED_SET_BITS];
	struct rule_set sets[NR_SETS];
};

static struct rule_cache *cache __read_mostly;
struct packed_set *user_unwind_packed_sets __read_mostly;

static struct rule_set *get_set(u32 block)
{
	return &cache->sets[reciprocal_scale(__hash_32(block), NR_SETS)];
}

bool user_unwind_lookup_rule(enum cache_key_type type, u32 key, struct arm32_rule *rule)
{
	struct arm32_span keys = arm32_pc_to_span(key);
	const struct rule_set *set = get_set(keys.block + type);
	u32 sequence = begin_set_read(&set->sequence);
	const struct rule_entry *entry;

	for (entry = set->entries; entry < set->entries + NR_WAYS; entry++) {
		if (entry->keys.block == keys.block + type && entry->keys.mask & keys.mask) {
			*rule = entry->rule;
			return is_set_read_valid(&set->sequence, sequence);
		}
	}
	return false;
}

void user_unwind_insert_rule(enum cache_key_type type, struct arm32_span keys,
			     const struct arm32_rule *rule)
{
	struct rule_set *set = get_set(keys.block + type);
	struct rule_entry *entry;

	keys.block += type;
	if (!try_begin_set_write(&set->sequence))
		return;
	for (entry = set->entries; entry < set->entries + NR_WAYS; entry++) {
		if (entry->keys.block == keys.block && !memcmp(&entry->rule, rule, sizeof(*rule))) {
			entry->keys.mask |= keys.mask;
			goto out;
		}
	}
	set->entries[set->next_victim] = (struct rule_entry){ keys, *rule };
	if (++set->next_victim == NR_WAYS)
		set->next_victim = 0;
out:
	end_set_write(&set->sequence);
}

/*
 * The new entry takes the first way, which is the fastest to find. Each entry is written
 * atomically, so concurrent insertions can at worst lose or duplicate one.
 */
void user_unwind_insert_packed_rule(u32 key, u32 packed)
{
	atomic64_t *entries = cache->packed_sets[hash_32(key, PACKED_SET_BITS)].entries;
	int way;

	for (way = NR_PACKED_WAYS - 1; way; way--)
		atomic64_set(&entries[way], atomic64_read(&entries[way - 1]));
	atomic64_set(&entries[0], (u64)packed << 32 | key);
}

int user_unwind_alloc_rule_cache(void)
{
	cache = vzalloc(sizeof(*cache));
	if (!cache)
		return -ENOMEM;
	user_unwind_packed_sets = cache->packed_sets;
	return 0;
}

void user_unwind_clear_rule_cache(void)
{
	memset(cache, 0, sizeof(*cache));
}

void user_unwind_free_rule_cache(void)
{
	vfree(cache);
	cache = NULL;
}
