// SPDX-License-Identifier: GPL-2.0
/*
 * Sorts records by time. Unlike ordered_events, it accepts records while earlier ones are being
 * processed. It reuses its memory, where malloc() would cause a page fault for most samples.
 */
#include "queue.h"

#include <stdlib.h>
#include <linux/kernel.h>

#define MAX_SPARE_CHUNKS	8

/**
 * struct ehabi_chunk - memory for records, EHABI_CHUNK_SIZE bytes in all
 * @next_spare: the next in the list of spare chunks
 * @nr_users: the number of records, plus one while this is the current chunk
 * @used_size: the number of bytes of @data that have been allocated
 * @data: the records
 */
struct ehabi_chunk {
	struct ehabi_chunk *next_spare;
	unsigned int nr_users;
	size_t used_size;
	u64 data[];
};

void ehabi_queue__init(struct ehabi_queue *queue)
{
	*queue = (struct ehabi_queue) { .cursor = &queue->records };
	INIT_LIST_HEAD(&queue->records);
}

static void put_chunk(struct ehabi_queue *queue, struct ehabi_chunk *chunk)
{
	if (!chunk || --chunk->nr_users)
		return;

	queue->nr_used_chunks--;
	if (queue->nr_spare_chunks == MAX_SPARE_CHUNKS) {
		free(chunk);
		return;
	}
	chunk->next_spare = queue->spare_chunks;
	queue->spare_chunks = chunk;
	queue->nr_spare_chunks++;
}

static struct ehabi_chunk *take_spare_chunk(struct ehabi_queue *queue)
{
	struct ehabi_chunk *chunk = queue->spare_chunks;

	queue->spare_chunks = chunk->next_spare;
	queue->nr_spare_chunks--;
	return chunk;
}

void ehabi_queue__exit(struct ehabi_queue *queue)
{
	struct ehabi_record *record;

	while ((record = ehabi_queue__pop(queue, UINT64_MAX)))
		ehabi_queue__release(queue, record);
	put_chunk(queue, queue->current_chunk);
	while (queue->spare_chunks)
		free(take_spare_chunk(queue));
}

static struct ehabi_record *allocate_record(struct ehabi_queue *queue, size_t data_size)
{
	size_t size = sizeof(struct ehabi_record) + round_up(data_size, sizeof(u64));
	struct ehabi_chunk *chunk = queue->current_chunk;
	struct ehabi_record *record;

	if (!chunk || sizeof(*chunk) + chunk->used_size + size > EHABI_CHUNK_SIZE) {
		chunk = queue->spare_chunks ? take_spare_chunk(queue) : malloc(EHABI_CHUNK_SIZE);
		if (!chunk)
			return NULL;

		*chunk = (struct ehabi_chunk) { .nr_users = 1 };
		put_chunk(queue, queue->current_chunk);
		queue->current_chunk = chunk;
		queue->nr_used_chunks++;
	}

	record = (void *)chunk->data + chunk->used_size;
	INIT_LIST_HEAD(&record->pin_node);
	record->chunk = chunk;
	record->event = NULL;
	chunk->used_size += size;
	chunk->nr_users++;
	return record;
}

static u64 get_time(struct list_head *node)
{
	return list_entry(node, struct ehabi_record, node)->time;
}

/*
 * Add a record after those with the same or an earlier @time, for the caller to fill in.
 * @data_size is at most 64 KiB. Return NULL on allocation failure.
 */
struct ehabi_record *ehabi_queue__insert(struct ehabi_queue *queue, u64 time, size_t data_size)
{
	struct ehabi_record *record = allocate_record(queue, data_size);
	struct list_head *head = &queue->records, *previous = queue->cursor;

	if (!record)
		return NULL;

	/* Each ring is sorted, so the position is usually just after the last one. */
	if (time >= queue->max_time) {
		queue->max_time = time;
		previous = head->prev;
	}
	while (previous != head && get_time(previous) > time)
		previous = previous->prev;
	while (previous->next != head && get_time(previous->next) <= time)
		previous = previous->next;

	record->time = time;
	list_add(&record->node, previous);
	queue->cursor = &record->node;
	return record;
}

/* Remove the oldest record unless it is newer than @max_time. It is valid until released. */
struct ehabi_record *ehabi_queue__pop(struct ehabi_queue *queue, u64 max_time)
{
	struct list_head *node = queue->records.next;

	if (node == &queue->records || get_time(node) > max_time)
		return NULL;

	if (queue->cursor == node)
		queue->cursor = &queue->records;
	list_del(node);
	return list_entry(node, struct ehabi_record, node);
}

void ehabi_queue__release(struct ehabi_queue *queue, struct ehabi_record *record)
{
	list_del(&record->pin_node);
	put_chunk(queue, record->chunk);
}
