/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_RING_H
#define __PERF_EHABI_LIVE_RING_H

#include <stdbool.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/list.h>
#include <linux/types.h>

struct ehabi_record;
struct perf_event_mmap_page;

/**
 * struct ehabi_ring - a ring buffer whose records can stay in use after they have been read
 * @control: its first page
 * @data: its other pages
 * @size: the size of @data, a power of 2
 * @tail: the kernel may overwrite the bytes before this position
 * @position: the start of the current record, which is the first that has not been read
 * @loss_start: a record that ends after this position and up to @loss_end may precede a lost one
 * @loss_end: see @loss_start
 * @pinned_records: the &struct ehabi_record whose stack dumps are in @data
 */
struct ehabi_ring {
	struct perf_event_mmap_page *control;
	const void *data;
	u32 size;
	u64 tail;
	u64 position;
	u64 loss_start;
	u64 loss_end;
	struct list_head pinned_records;
};

void ehabi_ring__init(struct ehabi_ring *ring, void *base, u32 size);
u64 ehabi_ring__read_head(struct ehabi_ring *ring);
void ehabi_ring__copy_wrapped(const struct ehabi_ring *ring, u32 offset, void *buffer, u32 size);
void ehabi_ring__set_stack(struct ehabi_ring *ring, u32 offset, struct ehabi_record *record);
void ehabi_ring__release(struct ehabi_ring *ring);

/* Return the @size bytes at @offset in the current record, or NULL if they are not contiguous. */
static inline const void *ehabi_ring__get_bytes(const struct ehabi_ring *ring, u32 offset, u32 size)
{
	u32 index = (ring->position + offset) & (ring->size - 1);

	return index + size <= ring->size ? ring->data + index : NULL;
}

/* Copy the @size bytes at @offset in the current record. */
static __always_inline void ehabi_ring__copy(const struct ehabi_ring *ring, u32 offset,
					     void *buffer, u32 size)
{
	const void *bytes = ehabi_ring__get_bytes(ring, offset, size);

	if (likely(bytes))
		memcpy(buffer, bytes, size);
	else
		ehabi_ring__copy_wrapped(ring, offset, buffer, size);
}

/* Move past the current record, of @size bytes. Return true if a record may be lost after it. */
static inline bool ehabi_ring__advance(struct ehabi_ring *ring, u32 size)
{
	ring->position += size;
	return ring->position <= ring->loss_end && ring->position > ring->loss_start;
}

#endif /* __PERF_EHABI_LIVE_RING_H */
