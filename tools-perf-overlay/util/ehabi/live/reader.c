// SPDX-License-Identifier: GPL-2.0
/*
 * A thread that moves records from the ring buffers to a queue.
 *
 * A ring holds about a hundred stack dumps, so it would overflow whenever the tool analyses new
 * code, or waits for its output or for a CPU. This thread only copies, which bounds its running
 * time and makes real-time priority harmless. While the tool keeps up, the dumps stay in the rings.
 */
#include "reader.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <api/fd/array.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/mmap.h>

#include "ring.h"
#include "sample.h"
#include "side-band.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/mmap.h"

/* The tool must see a record while its process still exists, but each wakeup has a cost. */
#define BATCH_INTERVAL_MS	50
#define LOW_LATENCY_INTERVAL_MS	10
#define OWN_WAKEUP_DELAY_MS	1
#define BATCH_CHUNKS		((512 << 10) / EHABI_CHUNK_SIZE)

/* Beyond this backlog, the rings are left to overflow, and the kernel counts the lost samples. */
#define MAX_CHUNKS		((8 << 20) / EHABI_CHUNK_SIZE)

/* The tool takes this many records each time that it locks the queue. */
#define MAX_TAKEN_RECORDS	32

/* Contains the id, the task and the timestamp of a sample. */
#define SAMPLE_PREFIX_SIZE	128

/**
 * struct ehabi_reader - the state that the thread and the tool share
 * @evlist: has the ring buffers
 * @events: the events whose samples are unwound
 * @interval_ms: the maximum delay of a record
 * @max_pinned_size: as in @events if the thread has real-time priority, otherwise 0
 * @thread: the thread
 * @tid: its thread id
 * @started: posted when the thread has set itself up
 * @pollfd: the events' file descriptors, and the read end of @stop_pipe last
 * @ready_pipe: readable when there are records, and closed when all events have hung up
 * @stop_pipe: closed to end the thread
 * @taken_records: removed from @queue, but not yet released. Only the tool uses them.
 * @nr_taken_records: the number of @taken_records
 * @nr_returned_records: the number of those that ehabi_reader__take_record() has returned
 * @lock: protects the rings and the members below
 * @queue: the records that have been read
 * @is_tool_notified: @ready_pipe contains a byte
 * @nr_own_samples: the number of samples of the thread itself in the current pass
 * @batch_time: the newest timestamp at the start of the last batch
 * @loss_time: no record that is newer than this has been lost
 * @nr_loss_passes: the number of passes over the rings that have yet to advance @loss_time
 * @error: the first error, as a negative errno
 * @wrapped_record: a contiguous copy of the current record of a ring
 * @nr_tool_rings: the number of @rings that are those of @evlist, and come first
 * @nr_rings: the number of @rings
 * @rings: the rings that are mapped
 */
struct ehabi_reader {
	struct evlist *evlist;
	const struct ehabi_events *events;
	int interval_ms;
	size_t max_pinned_size;
	pthread_t thread;
	u32 tid;
	sem_t started;
	struct fdarray pollfd;
	int ready_pipe[2];
	int stop_pipe[2];
	struct ehabi_record *taken_records[MAX_TAKEN_RECORDS];
	int nr_taken_records;
	int nr_returned_records;
	pthread_mutex_t lock;
	struct ehabi_queue queue;
	bool is_tool_notified;
	unsigned int nr_own_samples;
	u64 batch_time;
	u64 loss_time;
	int nr_loss_passes;
	int error;
	u64 wrapped_record[PERF_SAMPLE_MAX_SIZE / sizeof(u64)];
	int nr_tool_rings;
	int nr_rings;
	struct ehabi_ring rings[];
};

/* Return the current record of @ring. Of a sample, only SAMPLE_PREFIX_SIZE bytes are valid. */
static union perf_event *peek_record(struct ehabi_reader *reader, const struct ehabi_ring *ring)
{
	struct perf_event_header header;
	const void *bytes;
	u32 size;

	ehabi_ring__copy(ring, 0, &header, sizeof(header));
	size = header.size;
	if (header.type == PERF_RECORD_SAMPLE)
		size = min_t(u32, size, SAMPLE_PREFIX_SIZE);

	bytes = ehabi_ring__get_bytes(ring, 0, size);
	if (bytes)
		return (void *)bytes;

	ehabi_ring__copy_wrapped(ring, 0, reader->wrapped_record, size);
	return (void *)reader->wrapped_record;
}

/* Queue the current record of @ring, which is @input. Return NULL on allocation failure. */
static struct ehabi_record *enqueue_record(struct ehabi_reader *reader, struct ehabi_ring *ring,
					   union perf_event *input)
{
	bool is_tool_ring = ring < &reader->rings[reader->nr_tool_rings];
	struct evsel *evsel = is_tool_ring ? evlist__event2evsel(reader->evlist, input) : NULL;
	const struct ehabi_event *event = NULL;
	u32 size = input->header.size;
	struct ehabi_record *record;
	u64 time = 0;

	if (evsel && input->header.type == PERF_RECORD_SAMPLE)
		event = ehabi_events__find(reader->events, evsel);

	if (!is_tool_ring)
		memcpy(&time, (void *)input + size - sizeof(time), sizeof(time));
	else if (evsel && !event)
		evsel__parse_sample_timestamp(evsel, input, &time);

	record = event ? ehabi_sample__enqueue(ring, input, event, &reader->queue) :
			 ehabi_queue__insert(&reader->queue, time, size);
	if (!record)
		return NULL;

	record->is_excluded = !is_tool_ring;
	if (!event) {
		ehabi_ring__copy(ring, 0, record->data, size);
	} else if (record->task.tid == reader->tid) {
		reader->nr_own_samples++;
		record->is_excluded = event->excludes_perf;
	}
	return record;
}

static void drain_ring(struct ehabi_reader *reader, struct ehabi_ring *ring)
{
	for (u64 head = ehabi_ring__read_head(ring); ring->position < head && !reader->error;) {
		union perf_event *input = peek_record(reader, ring);
		struct ehabi_record *record = enqueue_record(reader, ring, input);

		if (!record) {
			reader->error = -ENOMEM;
			break;
		}

		record->precedes_loss = ehabi_ring__advance(ring, input->header.size);
		/* The loss may end at a time that only the next pass reaches. */
		if (record->precedes_loss)
			reader->nr_loss_passes = 2;
	}

	if (list_empty(&ring->pinned_records) ||
	    ring->position - ring->tail > reader->max_pinned_size)
		ehabi_ring__release(ring);
}

static void drain_rings(struct ehabi_reader *reader)
{
	for (int i = 0; i < reader->nr_rings; i++)
		drain_ring(reader, &reader->rings[i]);

	if (reader->nr_loss_passes) {
		reader->nr_loss_passes--;
		reader->loss_time = reader->queue.max_time;
	}
}

/* Return true if the next wakeup for a ring could have to copy the dumps in it. */
static bool is_pinning_limit_near(const struct ehabi_reader *reader)
{
	for (int i = 0; i < reader->nr_tool_rings; i++) {
		if (reader->rings[i].position - reader->rings[i].tail > reader->max_pinned_size / 3)
			return true;
	}
	return false;
}

static bool should_notify_tool(const struct ehabi_reader *reader, bool timed_out)
{
	const struct ehabi_queue *queue = &reader->queue;

	if (list_empty(&queue->records))
		return reader->error;
	return timed_out || is_pinning_limit_near(reader) || queue->nr_used_chunks > BATCH_CHUNKS ||
	       queue->max_time - reader->batch_time >= (u64)reader->interval_ms * NSEC_PER_MSEC;
}

/* Drain the rings, and return the number of this thread's own samples in them. */
static unsigned int run_pass(struct ehabi_reader *reader, bool timed_out)
{
	unsigned int nr_own_samples;

	pthread_mutex_lock(&reader->lock);
	reader->nr_own_samples = 0;
	if (reader->queue.nr_used_chunks < MAX_CHUNKS)
		drain_rings(reader);
	if (!reader->is_tool_notified && should_notify_tool(reader, timed_out))
		reader->is_tool_notified = write(reader->ready_pipe[1], "", 1) == 1;
	nr_own_samples = reader->nr_own_samples;
	pthread_mutex_unlock(&reader->lock);
	return nr_own_samples;
}

/* poll() would report the hangup on every call. */
static void ignore_fd(struct fdarray *pollfd, int index, void *arg __maybe_unused)
{
	pollfd->entries[index].fd = -1;
}

static void *run_reader(void *arg)
{
	struct ehabi_reader *reader = arg;
	struct pollfd *stop = &reader->pollfd.entries[reader->pollfd.nr - 1];
	struct sched_param priority = { .sched_priority = 1 };

	reader->tid = syscall(SYS_gettid);
	/* Otherwise the tool could not enter mount namespaces. */
	unshare(CLONE_FS);
	/* This fails without privileges, which leaves the free space of the rings as the margin. */
	if (!pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority))
		reader->max_pinned_size = reader->events->max_pinned_size;
	sem_post(&reader->started);

	for (;;) {
		int nr_ready = fdarray__poll(&reader->pollfd, reader->interval_ms);

		if (stop->revents)
			break;
		/* If its own samples suffice to wake this thread, it would starve other tasks. */
		if (run_pass(reader, !nr_ready) >= reader->events->nr_samples_per_wakeup)
			poll(NULL, 0, OWN_WAKEUP_DELAY_MS);
		if (nr_ready > 0 &&
		    !fdarray__filter(&reader->pollfd, POLLERR | POLLHUP, ignore_fd, NULL))
			break;
	}

	close(reader->ready_pipe[1]);
	return NULL;
}

/*
 * Polling an event consumes its wakeup, so only the thread may do it. Give the tool the pipe
 * instead, in the entry of one event: it then sees a hangup when the last event has one.
 */
static int transfer_pollfd(struct ehabi_reader *reader)
{
	struct fdarray *tool_pollfd = &evlist__core(reader->evlist)->pollfd;
	int pipe_index = -1;

	for (int i = 0; i < tool_pollfd->nr; i++) {
		unsigned int flags = tool_pollfd->priv[i].flags;

		if (flags & fdarray_flag__non_perf_event)
			continue;
		if (fdarray__dup_entry_from(&reader->pollfd, i, tool_pollfd) < 0)
			return -ENOMEM;
		if (pipe_index < 0 || !(flags & fdarray_flag__nonfilterable))
			pipe_index = i;
		tool_pollfd->entries[i] = (struct pollfd) { .fd = -1 };
	}
	if (pipe_index < 0)
		return -EINVAL;

	tool_pollfd->entries[pipe_index] = (struct pollfd) {
		.fd = reader->ready_pipe[0],
		.events = POLLIN,
	};
	if (fdarray__add(&reader->pollfd, reader->stop_pipe[0], POLLIN,
			 fdarray_flag__nonfilterable) < 0)
		return -ENOMEM;
	return 0;
}

/* The tool can be preempted while it holds the lock. Not all kernels have priority inheritance. */
static void init_lock(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attr;

	pthread_mutexattr_init(&attr);
	pthread_mutexattr_setprotocol(&attr, PTHREAD_PRIO_INHERIT);
	if (pthread_mutex_init(lock, &attr))
		pthread_mutex_init(lock, NULL);
	pthread_mutexattr_destroy(&attr);
}

static int start_thread(struct ehabi_reader *reader)
{
	sigset_t all_signals, old_mask;
	int err;

	if (pipe2(reader->ready_pipe, O_CLOEXEC) || pipe2(reader->stop_pipe, O_CLOEXEC))
		return -errno;
	err = transfer_pollfd(reader);
	if (err)
		return err;

	sigfillset(&all_signals);
	pthread_sigmask(SIG_SETMASK, &all_signals, &old_mask);
	sem_init(&reader->started, 0, 0);
	err = pthread_create(&reader->thread, NULL, run_reader, reader);
	if (!err)
		sem_wait(&reader->started);
	pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
	return -err;
}

static void free_reader(struct ehabi_reader *reader)
{
	close(reader->ready_pipe[0]);
	close(reader->stop_pipe[0]);
	fdarray__exit(&reader->pollfd);
	ehabi_queue__exit(&reader->queue);
	pthread_mutex_destroy(&reader->lock);
	free(reader);
}

static void add_rings(struct ehabi_reader *reader, const struct ehabi_side_band *side_band)
{
	for (int i = 0; i < evlist__core(reader->evlist)->nr_mmaps; i++) {
		struct perf_mmap *map = &evlist__mmap(reader->evlist)[i].core;

		if (!map->base)
			continue;
		/* Keep it mapped after a hangup, until the evlist is unmapped. */
		perf_mmap__get(map);
		ehabi_ring__init(&reader->rings[reader->nr_rings++], map->base, map->mask + 1);
	}
	reader->nr_tool_rings = reader->nr_rings;

	for (int i = 0; i < side_band->nr_rings; i++) {
		if (side_band->ring_bases[i])
			ehabi_ring__init(&reader->rings[reader->nr_rings++],
					 side_band->ring_bases[i], side_band->ring_size);
	}
}

/* Take over the rings of @evlist and @side_band. On failure, return NULL and set errno. */
struct ehabi_reader *ehabi_reader__new(struct evlist *evlist, const struct ehabi_events *events,
				       const struct ehabi_side_band *side_band, bool low_latency)
{
	int nr_rings = evlist__core(evlist)->nr_mmaps + side_band->nr_rings, err;
	struct ehabi_reader *reader;

	reader = zalloc(struct_size(reader, rings, nr_rings));
	if (!reader)
		return NULL;

	reader->evlist = evlist;
	reader->events = events;
	reader->interval_ms = low_latency ? LOW_LATENCY_INTERVAL_MS : BATCH_INTERVAL_MS;
	memset(reader->ready_pipe, -1, sizeof(reader->ready_pipe));
	memset(reader->stop_pipe, -1, sizeof(reader->stop_pipe));
	fdarray__init(&reader->pollfd, 64);
	ehabi_queue__init(&reader->queue);
	init_lock(&reader->lock);
	add_rings(reader, side_band);

	err = start_thread(reader);
	if (!err)
		return reader;

	close(reader->ready_pipe[1]);
	close(reader->stop_pipe[1]);
	free_reader(reader);
	errno = -err;
	return NULL;
}

static void release_taken_records(struct ehabi_reader *reader)
{
	for (int i = 0; i < reader->nr_taken_records; i++)
		ehabi_queue__release(&reader->queue, reader->taken_records[i]);
	reader->nr_taken_records = 0;
	reader->nr_returned_records = 0;
}

void ehabi_reader__delete(struct ehabi_reader *reader)
{
	if (!reader)
		return;

	close(reader->stop_pipe[1]);
	pthread_join(reader->thread, NULL);
	release_taken_records(reader);
	free_reader(reader);
}

/*
 * Set @end_time so that the batch up to it has every record written so far. The records that
 * those depend on were written earlier still, so a second pass finds them in the other rings.
 */
int ehabi_reader__begin_batch(struct ehabi_reader *reader, u64 *end_time)
{
	char byte;
	int err;

	pthread_mutex_lock(&reader->lock);
	if (reader->is_tool_notified)
		reader->is_tool_notified = read(reader->ready_pipe[0], &byte, 1) != 1;
	drain_rings(reader);
	reader->batch_time = reader->queue.max_time;
	*end_time = reader->batch_time;
	drain_rings(reader);
	err = reader->error;
	pthread_mutex_unlock(&reader->lock);
	return err;
}

static void take_records(struct ehabi_reader *reader, u64 end_time)
{
	struct ehabi_record *record;

	pthread_mutex_lock(&reader->lock);
	release_taken_records(reader);
	while (reader->nr_taken_records < MAX_TAKEN_RECORDS &&
	       (record = ehabi_queue__pop(&reader->queue, end_time)))
		reader->taken_records[reader->nr_taken_records++] = record;

	/* The batch has ended, so few dumps are left to copy. */
	for (int i = 0; !reader->nr_taken_records && i < reader->nr_rings; i++)
		ehabi_ring__release(&reader->rings[i]);
	pthread_mutex_unlock(&reader->lock);
}

/* Return the next record up to @end_time, or NULL. It is valid until the next call. */
struct ehabi_record *ehabi_reader__take_record(struct ehabi_reader *reader, u64 end_time)
{
	if (reader->nr_returned_records == reader->nr_taken_records)
		take_records(reader, end_time);
	return reader->nr_taken_records ? reader->taken_records[reader->nr_returned_records++] :
					  NULL;
}

/* Return a time after which no side-band record has been lost, as far as the rings are read. */
u64 ehabi_reader__get_loss_time(struct ehabi_reader *reader)
{
	u64 time;

	pthread_mutex_lock(&reader->lock);
	time = reader->loss_time;
	pthread_mutex_unlock(&reader->lock);
	return time;
}

/*
 * Pass every record that has been written but not taken to @visit, until that returns false.
 * Return true if it has seen all of them.
 */
bool ehabi_reader__visit_backlog(struct ehabi_reader *reader,
				 bool (*visit)(const struct ehabi_record *record, void *arg),
				 void *arg)
{
	struct ehabi_record *record;
	bool complete;

	pthread_mutex_lock(&reader->lock);
	complete = reader->queue.nr_used_chunks < 2 * MAX_CHUNKS;
	if (complete)
		drain_rings(reader);
	for (int i = reader->nr_returned_records; complete && i < reader->nr_taken_records; i++)
		complete = visit(reader->taken_records[i], arg);
	list_for_each_entry(record, &reader->queue.records, node) {
		complete = complete && visit(record, arg);
		if (!complete)
			break;
	}
	pthread_mutex_unlock(&reader->lock);
	return complete;
}
