// SPDX-License-Identifier: GPL-2.0
/* Events that sample user call chains, and their ring buffers. */
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "support.h"

#define RING_SIZE	(128 * PAGE_SIZE)

struct perf_event_attr make_sampling_attr(__u32 type, __u64 config, __u64 period)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = type,
		.config = config,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CALLCHAIN,
		.exclude_callchain_kernel = 1,
	};
}

struct perf_event_attr make_tracepoint_attr(const char *name, __u64 period)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/kernel/tracing/events/%s/id", name);
	return make_sampling_attr(PERF_TYPE_TRACEPOINT, read_setting(path), period);
}

struct perf_event_attr make_uprobe_attr(const char *path, __u64 offset, bool at_return)
{
	long type = read_setting("/sys/bus/event_source/devices/uprobe/type");
	struct perf_event_attr attr = make_sampling_attr(type, at_return, 1);

	attr.uprobe_path = ADDRESS(path);
	attr.probe_offset = offset;
	return attr;
}

int open_group_event(struct perf_event_attr attr, pid_t pid, int cpu, int leader)
{
	return syscall(SYS_perf_event_open, &attr, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

int open_event(struct perf_event_attr attr, pid_t pid, int cpu)
{
	return open_group_event(attr, pid, cpu, -1);
}

struct perf_event_mmap_page *map_ring(int event)
{
	return CHECK_SYSCALL(mmap(NULL, PAGE_SIZE + RING_SIZE, PROT_DATA, MAP_SHARED, event, 0));
}

void unmap_ring(struct perf_event_mmap_page *ring)
{
	CHECK_SYSCALL(munmap(ring, PAGE_SIZE + RING_SIZE));
}

static void copy_from_ring(struct perf_event_mmap_page *ring, void *buffer, size_t size)
{
	size_t start = ring->data_tail % RING_SIZE;
	size_t head_size = size < RING_SIZE - start ? size : RING_SIZE - start;
	const void *data = (void *)ring + PAGE_SIZE;

	memcpy(buffer, data + start, head_size);
	memcpy(buffer + head_size, data, size - head_size);
}

bool read_next_record(struct perf_event_mmap_page *ring, void *record, size_t max_size)
{
	struct perf_event_header header;

	if (ring->data_tail == __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE))
		return false;
	copy_from_ring(ring, &header, sizeof(header));
	if (header.size < sizeof(header) || header.size > max_size)
		errx(1, "expected a record of %zu to %zu bytes, got %u", sizeof(header), max_size,
		     header.size);
	copy_from_ring(ring, record, header.size);
	__atomic_fetch_add(&ring->data_tail, header.size, __ATOMIC_RELEASE);
	return true;
}

bool read_next_sample(struct perf_event_mmap_page *ring, struct sample *sample)
{
	while (read_next_record(ring, sample, sizeof(*sample)))
		if (sample->header.type == PERF_RECORD_SAMPLE)
			return true;
	return false;
}
