/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_QUEUE_H
#define __PERF_EHABI_LIVE_QUEUE_H

#include <stdbool.h>
#include <string.h>
#include <asm/barrier.h>
#include <linux/list.h>
#include <linux/perf_event.h>
#include <linux/types.h>

struct ehabi_chunk;
struct ehabi_event;

struct ehabi_task_id {
	u32 pid;
	u32 tid;
};

/**
 * struct ehabi_record - a copy of a record from a ring buffer
 * @node: in the queue
 * @pin_node: in the list of the ring buffer that contains @stack, if any
 * @chunk: the memory that contains this structure
 * @time: the timestamp, or 0
 * @event: the event of a sample that has yet to be unwound, otherwise NULL
 * @stack: with @event, the stack dump. Another thread can move it: see ehabi_record__load_stack().
 * @task: with @event, the task that was sampled
 * @chain_offset: with @event, the offset of the call chain in @data
 * @regs_offset: with @event, the offset of the user registers' ABI field in @data
 * @tail_offset: with @event, the offset of the fields after the user registers in @data
 * @stack_size: with @event, the number of valid bytes of the stack dump
 * @precedes_loss: the ring was so full that the next record may have been lost, of any type
 * @is_excluded: not for the tool: a record of &struct ehabi_side_band, or a sample of perf's
 *	reader thread, which the event's filter was meant to omit
 * @data: the record. With @event, its header's size excludes the stack dump, for which there is
 *	space after it.
 */
struct ehabi_record {
	struct list_head node;
	struct list_head pin_node;
	struct ehabi_chunk *chunk;
	u64 time;
	const struct ehabi_event *event;
	const void *stack;
	struct ehabi_task_id task;
	u16 chain_offset;
	u16 regs_offset;
	u16 tail_offset;
	u16 stack_size;
	bool precedes_loss;
	bool is_excluded;
	u64 data[];
};

/**
 * struct ehabi_queue - records in the order of their timestamps
 * @records: the oldest first
 * @cursor: the node that was inserted last, or @records
 * @max_time: the newest timestamp that was ever inserted
 * @current_chunk: the chunk to allocate from, or NULL
 * @spare_chunks: unused chunks
 * @nr_spare_chunks: the number of @spare_chunks
 * @nr_used_chunks: the number of the other chunks
 */
struct ehabi_queue {
	struct list_head records;
	struct list_head *cursor;
	u64 max_time;
	struct ehabi_chunk *current_chunk;
	struct ehabi_chunk *spare_chunks;
	unsigned int nr_spare_chunks;
	unsigned int nr_used_chunks;
};

#define EHABI_CHUNK_SIZE	(128 << 10)

void ehabi_queue__init(struct ehabi_queue *queue);
void ehabi_queue__exit(struct ehabi_queue *queue);
struct ehabi_record *ehabi_queue__insert(struct ehabi_queue *queue, u64 time, size_t data_size);
struct ehabi_record *ehabi_queue__pop(struct ehabi_queue *queue, u64 max_time);
void ehabi_queue__release(struct ehabi_queue *queue, struct ehabi_record *record);

static inline void *ehabi_record__get_stack_buffer(struct ehabi_record *record)
{
	const struct perf_event_header *header = (const void *)record->data;

	return (void *)record->data + header->size;
}

/* Copy the stack dump of @record out of its ring buffer. */
static inline void ehabi_record__move_stack(struct ehabi_record *record)
{
	void *copy = ehabi_record__get_stack_buffer(record);

	memcpy(copy, record->stack, record->stack_size);
	/* Pairs with ehabi_record__load_stack(). */
	smp_wmb();
	WRITE_ONCE(record->stack, copy);
}

/*
 * Return the stack dump of @record, without a lock. The bytes that the caller reads there are
 * valid only if ehabi_record__has_stack_moved() then returns false.
 */
static inline const void *ehabi_record__load_stack(const struct ehabi_record *record)
{
	const void *stack = READ_ONCE(record->stack);

	/* Pairs with ehabi_record__move_stack(). */
	smp_rmb();
	return stack;
}

static inline bool ehabi_record__has_stack_moved(const struct ehabi_record *record,
						 const void *stack)
{
	/* Pairs with ring_buffer_write_tail(), which lets the kernel overwrite @stack. */
	smp_rmb();
	return READ_ONCE(record->stack) != stack;
}

#endif /* __PERF_EHABI_LIVE_QUEUE_H */
