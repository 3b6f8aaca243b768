// SPDX-License-Identifier: GPL-2.0
/*
 * Writes one sample of itself, with a stack dump, in perf's pipe format. It needs
 * no permission to open a perf event. For x86-64, linked statically.
 */
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../workloads/workload.h"

#define RECORD_HEADER_ATTR	64
#define PID			1
#define LINK_ADDRESS		0x400000
#define DUMP_SIZE		1024
#define REGS_BP_SP_IP		0x1c0

static void write_record(int type, const void *body, size_t size)
{
	struct perf_event_header header = { type, PERF_RECORD_MISC_USER, sizeof(header) + size };

	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(body, size, 1, stdout);
}

KEEP_FRAME void inner(void)
{
	static struct {
		__u64 ip;
		__u32 pid, tid;
		__u64 nr_callers, abi, reg_bp, reg_sp, reg_ip, size;
		char stack[DUMP_SIZE];
		__u64 used_size;
	} sample = {
		.pid = PID, .tid = PID, .abi = PERF_SAMPLE_REGS_ABI_64,
		.size = DUMP_SIZE, .used_size = DUMP_SIZE,
	};

	asm volatile("mov %%rbp, %0; mov %%rsp, %1; lea (%%rip), %2"
		     : "=m"(sample.reg_bp), "=m"(sample.reg_sp), "=a"(sample.reg_ip));
	sample.ip = sample.reg_ip;
	memcpy(sample.stack, (void *)sample.reg_sp, DUMP_SIZE);
	write_record(PERF_RECORD_SAMPLE, &sample, sizeof(sample));
}

KEEP_FRAME void outer(void)
{
	inner();
}

int main(int argc, char **argv)
{
	struct {
		char magic[8];
		__u64 size;
	} header = { "PERFILE2", sizeof(header) };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN |
			       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
		.sample_regs_user = REGS_BP_SP_IP,
		.sample_stack_user = DUMP_SIZE,
	};
	struct {
		__u32 pid, tid;
		__u64 start, size, offset;
		char path[PATH_MAX];
	} map = { PID, PID, LINK_ADDRESS, LINK_ADDRESS };

	snprintf(map.path, sizeof(map.path), "%s", argv[0]);
	fwrite(&header, sizeof(header), 1, stdout);
	write_record(RECORD_HEADER_ATTR, &attr, sizeof(attr));
	write_record(PERF_RECORD_MMAP, &map, sizeof(map));
	outer();
	return 0;
}
