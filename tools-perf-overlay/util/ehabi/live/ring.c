// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a ring buffer without copying its stack dumps. perf_mmap__read_event() is unsuitable: it
 * copies a record that wraps around in full, although most of a dump is padding.
 */
#include "ring.h"

#include <limits.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/ring_buffer.h>

#include "queue.h"

/* An mmap record with the longest path, after a PERF_RECORD_LOST */
#define MAX_SIDE_BAND_SIZE	(PATH_MAX + 256)

/* @base is a new mapping of a ring buffer with @size bytes of data. */
void ehabi_ring__init(struct ehabi_ring *ring, void *base, u32 size)
{
	*ring = (struct ehabi_ring) { .control = base, .data = base + page_size, .size = size };
	INIT_LIST_HEAD(&ring->pinned_records);
}

/*
 * Return the end of the last record, and update the range of losses. PERF_RECORD_LOST does not
 * tell a lost sample from a lost mmap record, and arrives after the samples in other rings that
 * depend on it. So watch the free space instead.
 */
u64 ehabi_ring__read_head(struct ehabi_ring *ring)
{
	/* A 32-bit kernel's head wraps after 4 GiB, which is about a minute of stack dumps. */
	u64 head = ring->tail + (u32)(ring_buffer_read_head(ring->control) - ring->tail);
	u64 safe_end = ring->tail + ring->size - min_t(u32, MAX_SIDE_BAND_SIZE, ring->size / 4);

	if (head > safe_end) {
		if (ring->loss_end <= ring->tail)
			ring->loss_start = safe_end;
		ring->loss_end = head;
	}
	return head;
}

/* The slow path of ehabi_ring__copy() */
void ehabi_ring__copy_wrapped(const struct ehabi_ring *ring, u32 offset, void *buffer, u32 size)
{
	u32 index = (ring->position + offset) & (ring->size - 1), first_size = ring->size - index;

	memcpy(mempcpy(buffer, ring->data + index, first_size), ring->data, size - first_size);
}

/* Give @record the stack dump at @offset in the current record. */
void ehabi_ring__set_stack(struct ehabi_ring *ring, u32 offset, struct ehabi_record *record)
{
	record->stack = ehabi_ring__get_bytes(ring, offset, record->stack_size);
	if (record->stack) {
		list_add_tail(&record->pin_node, &ring->pinned_records);
	} else {
		record->stack = ehabi_record__get_stack_buffer(record);
		ehabi_ring__copy_wrapped(ring, offset, ehabi_record__get_stack_buffer(record),
					 record->stack_size);
	}
}

/* Let the kernel overwrite the records that have been read. Copy the dumps that are in use. */
void ehabi_ring__release(struct ehabi_ring *ring)
{
	struct ehabi_record *record, *next;

	if (ring->tail == ring->position)
		return;

	list_for_each_entry_safe(record, next, &ring->pinned_records, pin_node) {
		ehabi_record__move_stack(record);
		list_del_init(&record->pin_node);
	}
	ring_buffer_write_tail(ring->control, ring->position);

	/* Until now, the kernel has had only the space up to the previous tail. */
	smp_mb();
	ehabi_ring__read_head(ring);
	ring->tail = ring->position;
}
