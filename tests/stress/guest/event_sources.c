// SPDX-License-Identifier: GPL-2.0
/* The events of a stress run. Together they call the walker in every context. */
#include <errno.h>
#include <linux/bpf.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "stress.h"

static struct perf_event_attr make_cycles_attr(const char *name, __u64 period)
{
	return make_sampling_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, period);
}

static struct perf_event_attr make_cpu_clock_attr(const char *name, __u64 period)
{
	return make_sampling_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, period);
}

static struct perf_event_attr make_page_fault_attr(const char *name, __u64 period)
{
	return make_sampling_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, period);
}

/* Uprobes work only on ARM code. */
__attribute__((target("arm"), noipa)) int recurse_with_probe(int depth)
{
	return depth ? 1 / (recurse_with_probe(depth - 1) | 1) : getppid();
}

static struct perf_event_attr make_self_uprobe_attr(const char *name, __u64 period)
{
	/* The program headers are in the file's first page. */
	__u32 offset = ADDRESS(recurse_with_probe) - (getauxval(AT_PHDR) & -PAGE_SIZE);

	return make_uprobe_attr("/proc/self/exe", offset, !strcmp(name, "uretprobe"));
}

static struct source {
	unsigned int set_mask;
	struct perf_event_attr (*make_attr)(const char *name, __u64 period);
	const char *name;
	__u64 period;
	long samples;
	int fds[GUEST_CPUS];
	__u64 ids[GUEST_CPUS];
} sources[] = {
	{ BASE_EVENTS, make_cpu_clock_attr, "cpu-clock", 47000011 },
	{ BASE_EVENTS, make_cycles_attr, "cycles", 29000011 },
	{ BASE_EVENTS, make_page_fault_attr, "page-faults", 1 },
	{ KERNEL_EVENTS | INJECTION_EVENTS, make_tracepoint_attr, INJECTION_TRACEPOINT, 1 },
	{ KERNEL_EVENTS | SYSCALL_EVENTS, make_tracepoint_attr, "raw_syscalls/sys_exit", 1 },
	{ KERNEL_EVENTS, make_tracepoint_attr, "sched/sched_switch", 1 },
	/* These fire throughout the kernel, including inside the faultable unwind. */
	{ NESTED_EVENTS, make_tracepoint_attr, "lock/lock_acquire", 61 },
	{ NESTED_EVENTS, make_tracepoint_attr, "lock/lock_release", 67 },
	{ NESTED_EVENTS, make_tracepoint_attr, "preemptirq/irq_disable", 71 },
	{ NESTED_EVENTS, make_tracepoint_attr, "preemptirq/irq_enable", 73 },
	{ SYSCALL_EVENTS, make_tracepoint_attr, "raw_syscalls/sys_enter", 1 },
	{ BPF_EVENTS, make_tracepoint_attr, "raw_syscalls/sys_enter", 1 },
	{ UPROBE_EVENTS, make_self_uprobe_attr, "uprobe", 1 },
	{ UPROBE_EVENTS, make_self_uprobe_attr, "uretprobe", 1 },
};

#define SOURCES_END (sources + ARRAY_SIZE(sources))

static unsigned int open_set_mask;
static struct perf_event_mmap_page *rings[GUEST_CPUS];

/* Attach a program that accepts a sample only if bpf_get_stackid() has stored a caller. */
static void attach_bpf_program(int event)
{
	union bpf_attr map_attr = {
		.map_type = BPF_MAP_TYPE_STACK_TRACE,
		.key_size = sizeof(__u32),
		.value_size = PERF_MAX_STACK_DEPTH * sizeof(__u64),
		.max_entries = 64,
	};
	int map_fd = CHECK_SYSCALL(syscall(SYS_bpf, BPF_MAP_CREATE, &map_attr, sizeof(map_attr)));
	int skipped_frames = 1, program_fd;
	struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_2, BPF_PSEUDO_MAP_FD, .imm = map_fd },
		{},
		{ BPF_ALU64 | BPF_MOV, BPF_REG_3,
		  .imm = BPF_F_USER_STACK | BPF_F_REUSE_STACKID | skipped_frames },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_stackid },
		{ BPF_ALU64 | BPF_RSH, BPF_REG_0, .imm = 63 },
		{ BPF_ALU64 | BPF_XOR, BPF_REG_0, .imm = 1 },
		{ BPF_JMP | BPF_EXIT },
	};
	union bpf_attr program_attr = {
		.prog_type = BPF_PROG_TYPE_TRACEPOINT,
		.insn_cnt = ARRAY_SIZE(code),
		.insns = ADDRESS(code),
		.license = ADDRESS("GPL"),
	};

	program_fd =
		CHECK_SYSCALL(syscall(SYS_bpf, BPF_PROG_LOAD, &program_attr, sizeof(program_attr)));
	CHECK_SYSCALL(ioctl(event, PERF_EVENT_IOC_SET_BPF, program_fd));
	close(program_fd);
	close(map_fd);
}

static void open_cpu_sources(int cpu)
{
	int ring_fd = -1;

	for (struct source *source = sources; source < SOURCES_END; source++) {
		int fd;

		source->fds[cpu] = -1;
		if (!(source->set_mask & open_set_mask))
			continue;
		fd = open_event(source->make_attr(source->name, source->period), -1, cpu);
		if (fd < 0 && errno == ENODEV && cpu)
			continue;	/* The CPU is offline. */
		if (fd < 0)
			err(1, "%s", source->name);

		source->fds[cpu] = fd;
		CHECK_SYSCALL(ioctl(fd, PERF_EVENT_IOC_ID, &source->ids[cpu]));
		if (source->set_mask == BPF_EVENTS && !cpu)
			attach_bpf_program(fd);
		if (ring_fd < 0) {
			ring_fd = fd;
			rings[cpu] = map_ring(fd);
		} else {
			CHECK_SYSCALL(ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd));
		}
	}
}

void open_sources(unsigned int set_mask)
{
	open_set_mask = set_mask;
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		open_cpu_sources(cpu);
}

void close_sources(void)
{
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++) {
		if (rings[cpu])
			unmap_ring(rings[cpu]);
		rings[cpu] = NULL;
		for (struct source *source = sources; source < SOURCES_END; source++)
			if (source->fds[cpu] >= 0)
				close(source->fds[cpu]);
	}
}

void count_samples(struct sample_counts *counts)
{
	__u32 own_pid = getpid();
	struct sample sample;

	for (int cpu = 0; cpu < GUEST_CPUS; cpu++) {
		while (rings[cpu] && read_next_sample(rings[cpu], &sample)) {
			if (sample.pid == own_pid || count_callers(&sample) < 0)
				continue;
			counts->samples++;
			counts->with_callers += count_callers(&sample) > 0;
			counts->completed += is_completed_sample(&sample);
			counts->file_chains += is_cached_file_chain(&sample);
			if (count_callers(&sample) > counts->max_callers)
				counts->max_callers = count_callers(&sample);
			for (struct source *source = sources; source < SOURCES_END; source++)
				source->samples += source->ids[cpu] == sample.id;
		}
	}
}

bool has_samples_from_all_sources(unsigned int set_mask)
{
	for (struct source *source = sources; source < SOURCES_END; source++)
		if (source->set_mask & set_mask && !source->samples)
			return false;
	return true;
}

void print_sources(unsigned int set_mask)
{
	for (struct source *source = sources; source < SOURCES_END; source++)
		if (source->set_mask & set_mask)
			printf(" %s=%ld", source->name, source->samples);
	putchar('\n');
}
