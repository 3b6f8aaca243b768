// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the fields on both sides of a pending sample's call chain. The sample is taken on entry
 * to poll(), while the code of a caller is not present. By the time it is written, the system
 * call has changed r0 and the other counter of the group.
 */
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "checks.h"

/* From asm/perf_regs.h. checkpatch demands linux/perf_regs.h, which user space lacks. */
#define PERF_REG_ARM_PC	15
#define PERF_REG_ARM_R0	0
#define PERF_REG_ARM_R7	7

/* The first argument of poll(), which ignores it when the second is 0 */
#define ARGUMENT_BASE	0x5a5a0000

struct record {
	struct perf_event_header header;
	__u64 id;
	__u32 pid, tid;
	__u64 time;
	__u64 nr_values;
	struct {
		__u64 value, id;
	} values[2];
	__u64 nr;
	__u64 ips[PERF_MAX_STACK_DEPTH + 16];
};

/* This follows the last entry of the chain. */
struct record_tail {
	__u32 raw_size;
	/* The fields of raw_syscalls/sys_enter */
	__u32 common_fields[2];
	__u32 syscall_number;
	__u32 arguments[6];
	__u64 regs_abi;
	__u64 r0, r7, pc;
};

static struct perf_event_mmap_page *ring;
static __u64 entry_id, exit_id;
static int timeout_ms, call_count;

static int open_poll_event(struct perf_event_attr attr, int cpu, int leader, __u64 *id)
{
	int event = CHECK_SYSCALL(open_group_event(attr, 0, cpu, leader));
	char filter[16];

	snprintf(filter, sizeof(filter), "id == %d", SYS_poll);
	CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_SET_FILTER, filter));
	CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_ID, id));
	return event;
}

static void open_group(int cpu)
{
	struct perf_event_attr attr = make_tracepoint_attr("raw_syscalls/sys_enter", 1);
	int leader;

	attr.sample_type |= PERF_SAMPLE_READ | PERF_SAMPLE_RAW | PERF_SAMPLE_REGS_USER;
	attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	attr.sample_regs_user = 1 << PERF_REG_ARM_R0 | 1 << PERF_REG_ARM_R7 | 1 << PERF_REG_ARM_PC;
	attr.disabled = 1;
	leader = open_poll_event(attr, cpu, -1, &entry_id);
	ring = map_ring(leader);
	open_poll_event(make_tracepoint_attr("raw_syscalls/sys_exit", 0), cpu, leader, &exit_id);
	CHECK_SYSCALL(ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
}

static void evict_caller_and_poll(void *caller)
{
	CHECK_SYSCALL(madvise(caller, PAGE_SIZE, MADV_DONTNEED));
	CHECK_SYSCALL(syscall(SYS_poll, ARGUMENT_BASE + ++call_count, 0, timeout_ms));
}

static void check_fields(const struct record *record)
{
	const struct record_tail *tail = (const void *)&record->ips[record->nr];

	EXPECT(record->header.type == PERF_RECORD_SAMPLE && record->id == entry_id);
	EXPECT(record->pid == getpid() && record->tid == gettid());
	EXPECT(record->nr_values == 2);
	EXPECT(record->values[0].id == entry_id && record->values[0].value == call_count);
	EXPECT(record->values[1].id == exit_id && record->values[1].value == call_count - 1);
	EXPECT(record->nr >= 2 && record->ips[0] == PERF_CONTEXT_USER);
	EXPECT((const void *)(tail + 1) - (const void *)record == record->header.size);
	EXPECT(tail->raw_size == offsetof(struct record_tail, regs_abi) - sizeof(tail->raw_size));
	EXPECT(tail->syscall_number == SYS_poll);
	EXPECT(tail->arguments[0] == ARGUMENT_BASE + call_count);
	EXPECT(tail->arguments[2] == timeout_ms);
	EXPECT(tail->regs_abi == PERF_SAMPLE_REGS_ABI_32);
	EXPECT(tail->r0 == ARGUMENT_BASE + call_count);
	EXPECT(tail->r7 == SYS_poll && tail->pc == record->ips[1]);
}

/* Check one sample, and return true if its chain goes past the code that was not present. */
static bool take_and_check_sample(void)
{
	static void *caller;
	struct record record;

	count_attempt();
	if (!caller)
		caller = map_shared_caller();
	((void (*)(void *, void *))caller)(caller, evict_caller_and_poll);
	EXPECT(read_next_record(ring, &record, sizeof(record)));
	check_fields(&record);
	EXPECT(!read_next_record(ring, &record, sizeof(record)));
	return record.nr > 4 && record.ips[3] + 1 == ADDRESS(caller) + 8;
}

/* The second completed sample already has a caller when it becomes pending. */
static void complete_two_samples(void)
{
	for (int i = 0; i < 2; i++)
		while (!take_and_check_sample())
			;
}

static void check_per_cpu_pending_record_keeps_fields(void)
{
	open_group(0);
	complete_two_samples();
	timeout_ms = 1;
	complete_two_samples();
	/* The sample times out. */
	timeout_ms = 500;
	EXPECT(!take_and_check_sample());
}

static void check_per_thread_pending_record_keeps_fields(void)
{
	open_group(-1);
	complete_two_samples();
	/* The sample is flushed when the thread sleeps. */
	timeout_ms = 50;
	EXPECT(!take_and_check_sample());
}

const struct check pending_record_checks[] = {
	CHECK(check_per_cpu_pending_record_keeps_fields),
	CHECK(check_per_thread_pending_record_keeps_fields),
	{}
};
