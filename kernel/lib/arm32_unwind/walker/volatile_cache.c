// SPDX-License-Identifier: GPL-2.0
/*
 * The rules for code outside any region: generated code, the vDSO, and files that have
 * breakpoints or can be written. Another mapping or process can change such code without any
 * notification. Each entry therefore has a hash of the code that its analysis read, and is used
 * only while the code still matches.
 */
#include <linux/hash.h>
#include <linux/perf_callchain_state.h>
#include <linux/random.h>
#include <linux/vmalloc.h>

#include "sequence.h"
#include "uaccess.h"
#include "volatile_cache.h"

#define SET_BITS	8
#define NR_WAYS		4

struct volatile_entry {
	u64 owner;	/* never 0, which marks an empty entry */
	u32 pc;
	enum cache_key_type type;
	struct code_digest digest;
	struct arm32_rule rule;
};

struct volatile_set {
	u32 sequence;
	u32 next_victim;
	struct volatile_entry entries[NR_WAYS];
};

static struct volatile_set *sets __read_mostly;

/* Keeps the timing of one user's misses from revealing another's addresses. */
static u32 salt __read_mostly;

/* Returns NULL if the cache may have been freed. Preemption must be disabled. */
static struct volatile_set *get_set(u64 owner, u32 pc)
{
	/* Pairs with arch_perf_callchain_alloc(). */
	if (!smp_load_acquire(&arch_perf_callchain_active))
		return NULL;
	return &sets[hash_32(__hash_32(pc ^ salt) ^ owner ^ owner >> 32, SET_BITS)];
}

static struct volatile_entry *find_entry(struct volatile_set *set, u64 owner, u32 pc,
					 enum cache_key_type type)
{
	struct volatile_entry *entry;

	for (entry = set->entries; entry < set->entries + NR_WAYS; entry++)
		if (entry->pc == pc && entry->owner == owner && entry->type == type)
			return entry;
	return NULL;
}

static bool copy_entry(u64 owner, u32 pc, enum cache_key_type type, struct volatile_entry *copy)
{
	struct volatile_entry *entry;
	struct volatile_set *set;
	bool found = false;
	u32 sequence;

	rcu_read_lock_sched();
	set = get_set(owner, pc);
	if (set) {
		sequence = begin_set_read(&set->sequence);
		entry = find_entry(set, owner, pc, type);
		if (entry) {
			*copy = *entry;
			found = is_set_read_valid(&set->sequence, sequence);
		}
	}
	rcu_read_unlock_sched();
	return found;
}

bool user_unwind_lookup_volatile_rule(struct user_walker *walker, u32 pc,
				      enum cache_key_type type, struct arm32_rule *rule)
{
	struct volatile_entry entry;

	if (!copy_entry(walker->region.owner, pc, type, &entry) ||
	    !user_unwind_matches_digest(walker, &entry.digest))
		return false;
	*rule = entry.rule;
	return true;
}

/* Follows the analysis of @pc, whose reads are in walker->digest. */
void user_unwind_insert_volatile_rule(struct user_walker *walker, u32 pc,
				      enum cache_key_type type, const struct arm32_rule *rule)
{
	u64 owner = walker->region.owner;
	struct volatile_entry *entry;
	struct volatile_set *set;

	rcu_read_lock_sched();
	set = get_set(owner, pc);
	if (set && try_begin_set_write(&set->sequence)) {
		entry = find_entry(set, owner, pc, type) ?:
			&set->entries[set->next_victim++ % NR_WAYS];
		*entry = (struct volatile_entry){
			.owner = owner,
			.pc = pc,
			.type = type,
			.digest = walker->digest,
			.rule = *rule,
		};
		end_set_write(&set->sequence);
	}
	rcu_read_unlock_sched();
}

int user_unwind_alloc_volatile_cache(void)
{
	salt = get_random_u32();
	sets = vzalloc(sizeof(*sets) << SET_BITS);
	return sets ? 0 : -ENOMEM;
}

void user_unwind_free_volatile_cache(void)
{
	vfree(sets);
	sets = NULL;
}
