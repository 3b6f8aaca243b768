// SPDX-License-Identifier: GPL-2.0
/*
 * A minimal profiler, independent of the perf tool. It runs a command, reads
 * PERF_SAMPLE_CALLCHAIN from the ring buffer and prints each chain in the format of "perf script".
 */
#include <err.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Large enough for a short command, so that the ring buffer never wraps. */
#define RING_PAGES	1024
#define MAX_MAPS	64

struct mmap_record {
	struct perf_event_header header;
	__u32 pid, tid;
	__u64 start, size, offset;
	char file[];
};

struct sample_record {
	struct perf_event_header header;
	__u32 pid, tid;
	__u64 depth;
	__u64 frames[];
};

static const struct mmap_record *maps[MAX_MAPS];
static int nr_maps;

static void print_frame(__u64 address)
{
	for (int i = nr_maps - 1; i >= 0; i--) {
		__u64 offset = address - maps[i]->start;

		if (offset < maps[i]->size) {
			printf("\t%llx (%s+0x%llx)\n", address, maps[i]->file,
			       maps[i]->offset + offset);
			return;
		}
	}
	printf("\t%llx ([unknown])\n", address);
}

static void print_sample(const struct sample_record *sample)
{
	printf("%u/%u\n", sample->pid, sample->tid);
	for (__u64 i = 0; i < sample->depth; i++) {
		if (sample->frames[i] < PERF_CONTEXT_MAX)
			print_frame(sample->frames[i]);
	}
	putchar('\n');
}

static void print_ring(const struct perf_event_mmap_page *ring)
{
	const void *data = (const void *)ring + ring->data_offset;
	const struct perf_event_header *header;

	for (__u64 offset = 0; offset < ring->data_head; offset += header->size) {
		header = data + offset;
		if (header->type == PERF_RECORD_SAMPLE)
			print_sample(data + offset);
		else if (header->type == PERF_RECORD_MMAP && nr_maps < MAX_MAPS)
			maps[nr_maps++] = data + offset;
		else if (header->type == PERF_RECORD_LOST)
			errx(1, "records lost: RING_PAGES (%d) is too small", RING_PAGES);
	}
}

static struct perf_event_mmap_page *open_ring(pid_t pid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 10007,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN,
		.disabled = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
		.mmap = 1,
	};
	int event_fd = syscall(SYS_perf_event_open, &attr, pid, -1, -1, 0);
	void *ring;

	if (event_fd < 0)
		return MAP_FAILED;
	ring = mmap(NULL, (1 + RING_PAGES) * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
		    event_fd, 0);
	return ring;
}

int main(int argc, char **argv)
{
	struct perf_event_mmap_page *ring;
	int status;
	pid_t pid;

	if (argc < 2)
		errx(2, "usage: callchain_client PROGRAM [ARGUMENT]...");

	pid = fork();
	if (!pid) {
		raise(SIGSTOP);
		execv(argv[1], argv + 1);
		err(1, "%s", argv[1]);
	}
	if (pid < 0 || waitpid(pid, NULL, WUNTRACED) < 0)
		err(1, "cannot start %s", argv[1]);

	ring = open_ring(pid);
	if (ring == MAP_FAILED) {
		warn("cannot sample %s", argv[1]);
		kill(pid, SIGKILL);
		return 1;
	}
	kill(pid, SIGCONT);
	if (waitpid(pid, &status, 0) < 0 || status)
		errx(1, "%s did not exit with status 0", argv[1]);

	print_ring(ring);
	return 0;
}
