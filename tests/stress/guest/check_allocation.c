// SPDX-License-Identifier: GPL-2.0
/* Checks how much memory the walker takes, and that it handles allocation failures. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/bpf.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "cache_probe.h"

#define MAX_AREAS	16

struct vmalloc_usage {
	int area_count;
	unsigned long total_size;
	unsigned long area_sizes[MAX_AREAS];	/* including the guard page */
};

static struct vmalloc_usage read_vmalloc_usage(void)
{
	FILE *file = fopen("/proc/vmallocinfo", "r");
	struct vmalloc_usage usage = {};
	char line[256];

	EXPECT(file);
	while (fgets(line, sizeof(line), file)) {
		if (!strstr(line, "user_unwind") && !strstr(line, "perf_pending_sample") &&
		    !strstr(line, "arch_perf_callchain"))
			continue;
		EXPECT(usage.area_count < MAX_AREAS);
		EXPECT(sscanf(line, "%*s %lu", &usage.area_sizes[usage.area_count]) == 1);
		usage.total_size += usage.area_sizes[usage.area_count++] - PAGE_SIZE;
	}
	fclose(file);
	return usage;
}

/* /proc has no list of percpu areas, so trace those that this thread allocates and frees. */
#define PERCPU_ALLOC	"percpu/percpu_alloc_percpu"
#define PERCPU_FREE	"percpu/percpu_free_percpu"
#define PERCPU_FAILURE	"percpu/percpu_alloc_percpu_fail"

/* perf's own percpu areas are smaller. */
#define PERCPU_FILTER	"size >= 4096"

static struct {
	struct perf_event_mmap_page *ring;
	__u64 alloc_id;
	int size_offset, alloc_pointer_offset, free_pointer_offset;
	struct { __u32 pointer, size; } areas[MAX_AREAS];
} percpu_trace;

static int get_field_offset(const char *tracepoint, const char *field)
{
	char path[PATH_MAX], line[256];
	int offset = -1;
	FILE *file;

	snprintf(path, sizeof(path), "/sys/kernel/tracing/events/%s/format", tracepoint);
	file = fopen(path, "r");
	EXPECT(file);
	while (fgets(line, sizeof(line), file))
		if (strstr(line, field))
			offset = atoi(strstr(line, "offset:") + strlen("offset:"));
	fclose(file);
	EXPECT(offset >= 0);
	return offset;
}

/* The event has no call chains, and therefore does not allocate the walker's memory. */
static int open_tracepoint(const char *name, __u64 period, const char *filter)
{
	struct perf_event_attr attr = make_tracepoint_attr(name, period);
	int event;

	attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_RAW;
	event = CHECK_SYSCALL(open_event(attr, 0, -1));
	if (filter)
		CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_SET_FILTER, filter));
	return event;
}

static void start_percpu_trace(void)
{
	int alloc_event = open_tracepoint(PERCPU_ALLOC, 1, PERCPU_FILTER);
	int free_event = open_tracepoint(PERCPU_FREE, 1, NULL);

	percpu_trace.size_offset = get_field_offset(PERCPU_ALLOC, " size;");
	percpu_trace.alloc_pointer_offset = get_field_offset(PERCPU_ALLOC, " ptr;");
	percpu_trace.free_pointer_offset = get_field_offset(PERCPU_FREE, " ptr;");
	percpu_trace.ring = map_ring(alloc_event);
	CHECK_SYSCALL(ioctl(alloc_event, PERF_EVENT_IOC_ID, &percpu_trace.alloc_id));
	CHECK_SYSCALL(ioctl(free_event, PERF_EVENT_IOC_SET_OUTPUT, alloc_event));
}

/* Return the index of the area at @pointer, or MAX_AREAS. An unused entry has a pointer of 0. */
static int find_percpu_area(__u32 pointer)
{
	int index = 0;

	while (index < MAX_AREAS && percpu_trace.areas[index].pointer != pointer)
		index++;
	return index;
}

/* Return the bytes on each CPU that have been allocated and not freed since the trace started. */
static unsigned long read_percpu_usage(void)
{
	struct {
		struct perf_event_header header;
		__u64 id;
		__u32 raw_size;
		__u32 raw[63];
	} record;
	unsigned long total_size = 0;
	int index;

	while (read_next_record(percpu_trace.ring, &record, sizeof(record))) {
		EXPECT(record.header.type == PERF_RECORD_SAMPLE);
		if (record.id == percpu_trace.alloc_id) {
			index = find_percpu_area(0);
			EXPECT(index < MAX_AREAS);
			percpu_trace.areas[index].pointer =
				record.raw[percpu_trace.alloc_pointer_offset / 4];
			percpu_trace.areas[index].size = record.raw[percpu_trace.size_offset / 4];
			continue;
		}
		index = find_percpu_area(record.raw[percpu_trace.free_pointer_offset / 4]);
		if (index < MAX_AREAS)
			memset(&percpu_trace.areas[index], 0, sizeof(*percpu_trace.areas));
	}
	for (index = 0; index < MAX_AREAS; index++)
		total_size += percpu_trace.areas[index].size;
	return total_size;
}

/* There is no delay: the memory must be freed before the system call returns. */
static void expect_no_memory_in_use(void)
{
	EXPECT(!read_vmalloc_usage().area_count);
	EXPECT(!read_percpu_usage());
}

/* check_capacity.c verifies the limit on region tables, and check_cache.c their removal. */
static void check_memory_is_bounded_and_freed(void)
{
	unsigned long vmalloc_size, percpu_size, total_size;

	start_percpu_trace();
	expect_no_memory_in_use();
	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);

	vmalloc_size = read_vmalloc_usage().total_size;
	percpu_size = GUEST_CPUS * read_percpu_usage();
	total_size = vmalloc_size + percpu_size + MAX_REGION_TABLES_SIZE;
	EXPECT(vmalloc_size && percpu_size);
	printf("%lu bytes, of which %lu are vmalloc and %lu percpu\n", total_size, vmalloc_size,
	       percpu_size);
	EXPECT(total_size <= MIB);

	close_injection_events();
	expect_no_memory_in_use();
}

#define FAULT_SETTING(name)	"/sys/kernel/debug/fail_page_alloc/" name

static void configure_allocation_failures(int min_order)
{
	if (access(FAULT_SETTING(""), F_OK))
		CHECK_SYSCALL(mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL));
	write_setting(FAULT_SETTING("task-filter"), 1);
	write_setting(FAULT_SETTING("ignore-gfp-wait"), 0);
	write_setting(FAULT_SETTING("ignore-gfp-highmem"), 0);
	write_setting(FAULT_SETTING("verbose"), 0);
	write_setting(FAULT_SETTING("times"), -1);
	write_setting(FAULT_SETTING("probability"), 100);
	write_setting(FAULT_SETTING("min-order"), min_order);
	write_setting(FAULT_SETTING("space"), 0);
}

/* The file stays open, because open() allocates memory and would fail while failures are on. */
static void set_allocation_failure(bool fail)
{
	static int fd = -1;

	if (fd < 0)
		fd = CHECK_SYSCALL(open("/proc/self/make-it-fail", O_WRONLY | O_CLOEXEC));
	CHECK_SYSCALL(pwrite(fd, &(char){ '0' + fail }, 1, 0));
}

/* Return -1 if the event needs more than @allowed_pages. */
static int try_open_event(long allowed_pages)
{
	struct perf_event_attr attr =
		make_sampling_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, 1);
	int event, error;

	write_setting(FAULT_SETTING("space"), allowed_pages);
	set_allocation_failure(true);
	event = open_event(attr, 0, -1);
	error = errno;
	set_allocation_failure(false);
	EXPECT(event >= 0 || error == ENOMEM);
	return event;
}

static int open_area_counter(const struct vmalloc_usage *usage)
{
	char filter[MAX_AREAS * 32], *end = filter;

	for (int i = 0; i < usage->area_count; i++)
		end += sprintf(end, "%ssize == %lu", i ? " || " : "", usage->area_sizes[i]);
	return open_tracepoint("vmalloc/alloc_vmap_area", 0, filter);
}

static __u64 read_and_reset_counter(int counter)
{
	__u64 count;

	CHECK_SYSCALL(read(counter, &count, sizeof(count)));
	CHECK_SYSCALL(ioctl(counter, PERF_EVENT_IOC_RESET, 0));
	return count;
}

/* A percpu allocation can fail only if no free area of its @size has pages already. */
static void occupy_percpu_areas(__u32 size)
{
	union bpf_attr attr = {
		.map_type = BPF_MAP_TYPE_PERCPU_ARRAY,
		.key_size = sizeof(__u32),
		.value_size = size,
		.max_entries = 4,
	};

	CHECK_SYSCALL(syscall(SYS_bpf, BPF_MAP_CREATE, &attr, sizeof(attr)));
	read_percpu_usage();
	memset(percpu_trace.areas, 0, sizeof(percpu_trace.areas));
}

/* Allow one more page for each attempt, until every allocation has been the one that failed. */
static void check_failed_allocation_leaks_no_memory(void)
{
	int failure_counter = open_tracepoint(PERCPU_FAILURE, 0, PERCPU_FILTER);
	unsigned int untested_areas, percpu_size;
	bool is_percpu_tested = false;
	struct vmalloc_usage usage;
	int area_counter, event;

	configure_allocation_failures(0);
	start_percpu_trace();
	event = CHECK_SYSCALL(try_open_event(INT_MAX));
	usage = read_vmalloc_usage();
	percpu_size = read_percpu_usage();
	EXPECT(usage.area_count && percpu_size);
	close(event);
	area_counter = open_area_counter(&usage);

	/* Bit N stands for a failure in the Nth vmalloc area. */
	untested_areas = (2 << usage.area_count) - 2;
	while (untested_areas || !is_percpu_tested) {
		count_attempt();
		occupy_percpu_areas(percpu_size);
		read_and_reset_counter(area_counter);
		for (long pages = 0; (event = try_open_event(pages)) < 0; pages++) {
			__u64 area_count = read_and_reset_counter(area_counter);

			if (read_and_reset_counter(failure_counter))
				is_percpu_tested = true;
			else
				untested_areas &= ~(1 << area_count);
			expect_no_memory_in_use();
		}
		close(event);
		expect_no_memory_in_use();
	}

	map_code(OLD_CODE);
	open_injection_events();
	cache_rule(OLD_CODE);
}

static void check_caches_need_no_high_order_allocation(void)
{
	configure_allocation_failures(4);
	set_allocation_failure(true);
	open_injection_events();
	set_allocation_failure(false);
	map_code(OLD_CODE);
	cache_rule(OLD_CODE);
}

const struct check allocation_checks[] = {
	CHECK(check_memory_is_bounded_and_freed),
	CHECK(check_failed_allocation_leaks_no_memory),
	CHECK_BOTH(check_caches_need_no_high_order_allocation),
	{}
};
