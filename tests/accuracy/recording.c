// SPDX-License-Identifier: GPL-2.0
/* The pipe format of tools/perf/Documentation/perf.data-file-format.txt */
#include <err.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>

#include "recording.h"

#define RECORD_HEADER_ATTR	64
#define RECORD_HEADER_FEATURE	80
#define FEATURE_ARCH		6

#define NR_REGS		16
#define PC		15
#define PID		1
#define MAX_DUMP_SIZE	64000U

static FILE *output;

static void write_bytes(const void *data, size_t size)
{
	if (size && fwrite(data, size, 1, output) != 1)
		err(1, "writing the recording");
}

static void write_record(u32 type, const void *body, size_t size, size_t trailing_size)
{
	const struct perf_event_header header = {
		.type = type,
		.misc = PERF_RECORD_MISC_USER,
		.size = sizeof(header) + size + trailing_size,
	};

	write_bytes(&header, sizeof(header));
	write_bytes(body, size);
}

void recording_start(FILE *file)
{
	const struct {
		[[gnu::nonstring]] char magic[8];
		u64 size;
	} header = { "PERFILE2", sizeof(header) };
	const struct {
		u64 feature;
		u32 length;
		char name[12];
	} arch = { FEATURE_ARCH, sizeof(arch.name), "armv7l" };
	const struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN |
			       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
		.exclude_callchain_user = 1,
		.sample_regs_user = (1 << NR_REGS) - 1,
		.sample_stack_user = MAX_DUMP_SIZE,
	};

	output = file;
	write_bytes(&header, sizeof(header));
	write_record(RECORD_HEADER_FEATURE, &arch, sizeof(arch), 0);
	write_record(RECORD_HEADER_ATTR, &attr, sizeof(attr), 0);
}

void recording_add_mapping(const char *path, u32 start, u32 size)
{
	const struct {
		u32 pid, tid;
		u64 start, size, offset, inode[3];
		u32 prot, flags;
	} mapping = { PID, PID, start, size, .prot = PROT_READ | PROT_EXEC, .flags = MAP_PRIVATE };
	size_t length = (strlen(path) + 8) & ~7;
	char padded[PATH_MAX + 8] = {};

	if (!output)
		return;
	memcpy(padded, path, strlen(path));
	write_record(PERF_RECORD_MMAP2, &mapping, sizeof(mapping), length);
	write_bytes(padded, length);
}

void recording_add_sample(const u32 *regs, const void *stack, u32 size)
{
	u64 dump_size = (size < MAX_DUMP_SIZE ? size : MAX_DUMP_SIZE) & ~7;
	struct {
		u64 ip;
		u32 pid, tid;
		u64 chain_length, abi, regs[NR_REGS], dump_size;
	} sample = { regs[PC], PID, PID, .abi = PERF_SAMPLE_REGS_ABI_32, .dump_size = dump_size };

	for (int i = 0; i < NR_REGS; i++)
		sample.regs[i] = regs[i];
	write_record(PERF_RECORD_SAMPLE, &sample, sizeof(sample), dump_size + sizeof(dump_size));
	write_bytes(stack, dump_size);
	write_bytes(&dump_size, sizeof(dump_size));
}
