// SPDX-License-Identifier: GPL-2.0
/*
 * A hash table of bounded size that allows duplicate keys. Every frame needs a lookup,
 * and the indirect calls of util/hashmap.h would double the cost of a frame.
 */
#include "cache.h"

#include <stdlib.h>
#include <string.h>
#include <linux/bits.h>
#include <linux/kernel.h>

#define MIN_HASH_BITS	6
/* The load factor is at most 1/2. A full cache of this size, about 2 MB, is cleared. */
#define MAX_HASH_BITS	16
#define HASH_BITS_STEP	2

#define MIN_SLAB_SIZE	1024
#define MAX_SLAB_SIZE	16384

/**
 * struct ehabi_cache_slab - memory for items, which are only freed together
 * @previous: the slab that was filled before this one, or NULL
 * @size: the size of @data
 * @used_size: the number of bytes of @data that have been allocated
 * @data: the items
 */
struct ehabi_cache_slab {
	struct ehabi_cache_slab *previous;
	size_t size;
	size_t used_size;
	char data[] __aligned(sizeof(void *));
};

static void link_item(struct ehabi_cache *cache, struct ehabi_cache_node *item)
{
	struct ehabi_cache_node **bucket = &cache->buckets[hash_32(item->key, cache->hash_bits)];

	item->next = *bucket;
	*bucket = item;
}

void ehabi_cache__clear(struct ehabi_cache *cache)
{
	while (cache->slab) {
		struct ehabi_cache_slab *slab = cache->slab;

		cache->slab = slab->previous;
		free(slab);
	}
	free(cache->buckets);
	*cache = (struct ehabi_cache) {};
}

/* Return false on allocation failure. */
static bool grow_table(struct ehabi_cache *cache)
{
	struct ehabi_cache old = *cache;
	unsigned int hash_bits = old.buckets ? old.hash_bits + HASH_BITS_STEP : MIN_HASH_BITS;
	struct ehabi_cache_node **buckets = calloc(BIT(hash_bits), sizeof(*buckets));

	if (!buckets)
		return false;

	cache->buckets = buckets;
	cache->hash_bits = hash_bits;
	for (size_t i = 0; old.buckets && i < BIT(old.hash_bits); i++) {
		struct ehabi_cache_node *item, *next;

		for (item = old.buckets[i]; item; item = next) {
			next = item->next;
			link_item(cache, item);
		}
	}
	free(old.buckets);
	return true;
}

/* Ensure that the table has capacity for one more item. Return false on allocation failure. */
static bool reserve_item(struct ehabi_cache *cache)
{
	if (cache->buckets && cache->nr_items < BIT(cache->hash_bits) / 2)
		return true;
	if (cache->hash_bits == MAX_HASH_BITS)
		ehabi_cache__clear(cache);
	return grow_table(cache);
}

/* Return NULL on allocation failure. */
static void *allocate_item(struct ehabi_cache *cache, size_t size)
{
	struct ehabi_cache_slab *slab = cache->slab;

	size = round_up(size, sizeof(void *));
	if (!slab || slab->size - slab->used_size < size) {
		size_t slab_size = slab ? min_t(size_t, 2 * slab->size, MAX_SLAB_SIZE) :
					  MIN_SLAB_SIZE;

		slab = malloc(sizeof(*slab) + slab_size);
		if (!slab)
			return NULL;

		*slab = (struct ehabi_cache_slab) { .previous = cache->slab, .size = slab_size };
		cache->slab = slab;
	}
	slab->used_size += size;
	return slab->data + slab->used_size - size;
}

/*
 * Insert a copy of the first @size bytes of @item, at most MIN_SLAB_SIZE. Return it, or NULL on
 * allocation failure.
 */
void *ehabi_cache__add(struct ehabi_cache *cache, u32 key, const struct ehabi_cache_node *item,
		       size_t size)
{
	struct ehabi_cache_node *copy = reserve_item(cache) ? allocate_item(cache, size) : NULL;

	if (copy) {
		memcpy(copy, item, size);
		copy->key = key;
		link_item(cache, copy);
		cache->nr_items++;
	}
	return copy;
}
