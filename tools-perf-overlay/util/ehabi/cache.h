/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_CACHE_H
#define __PERF_EHABI_CACHE_H

#include <linux/hash.h>
#include <linux/types.h>

/* Must be the first member of a cached item. */
struct ehabi_cache_node {
	struct ehabi_cache_node *next;
	u32 key;
};

struct ehabi_cache_slab;

/* A zero-initialized cache is empty. */
struct ehabi_cache {
	struct ehabi_cache_slab *slab;
	struct ehabi_cache_node **buckets;
	unsigned int hash_bits;
	unsigned int nr_items;
};

void *ehabi_cache__add(struct ehabi_cache *cache, u32 key, const struct ehabi_cache_node *item,
		       size_t size);
void ehabi_cache__clear(struct ehabi_cache *cache);

static inline void *ehabi_cache_node__find_key(struct ehabi_cache_node *item, u32 key)
{
	while (item && item->key != key)
		item = item->next;
	return item;
}

/* Return the first item with @key, or NULL. It is valid until the next ehabi_cache__add(). */
static inline void *ehabi_cache__find(const struct ehabi_cache *cache, u32 key)
{
	if (!cache->buckets)
		return NULL;
	return ehabi_cache_node__find_key(cache->buckets[hash_32(key, cache->hash_bits)], key);
}

/* Return the next item with the same key as @item, or NULL. */
static inline void *ehabi_cache_node__find_next(const struct ehabi_cache_node *item)
{
	return ehabi_cache_node__find_key(item->next, item->key);
}

#endif /* __PERF_EHABI_CACHE_H */
