// SPDX-License-Identifier: GPL-2.0
/* Detects how the running ARM kernel handles call chains and stack dumps. */
#include "kernel-features.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <internal/lib.h>
#include <linux/arm32_unwind.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/ring_buffer.h>
#include <linux/string.h>

#include "perf-sys.h"
#include "util/debug.h"

#define NR_PROBE_PAGES		3
#define TAINT_WARN		9

/* On arm64, the stack of a 32-bit task starts at least this far below TASK_SIZE. */
#define COMPAT_STACK_TOP_GAP	0xf000

/* With the PER_LINUX32 personality, uname() reports arm64 as armv8l. */
bool ehabi_kernel__is_64_bit(void)
{
	struct utsname name;

	return !uname(&name) &&
	       (strstarts(name.machine, "aarch64") || strstarts(name.machine, "armv8"));
}

/* Return the entry that the walker gives the caller. A frame-pointer walk never subtracts 1. */
static noinline u64 touch_page(char *page)
{
	void *return_address = __builtin_return_address(0);

	WRITE_ONCE(*page, 1);
	return ((unsigned long)return_address & ~(unsigned long)ARM32_THUMB) - 1;
}

/* The samples contain only a call chain, and the ring buffer has not wrapped. */
static bool has_chain_entry(struct perf_event_mmap_page *ring, u64 entry)
{
	const u64 *words = (void *)ring + page_size;
	size_t nr_words = min_t(u64, ring_buffer_read_head(ring), page_size) / sizeof(*words);

	for (size_t i = 0; i < nr_words; i++) {
		if (words[i] == entry)
			return true;
	}
	return false;
}

/* Sample our own page faults. The first of them may find the kernel's rule cache empty. */
static bool probe_walker(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.exclude_callchain_kernel = 1,
	};
	const int prot = PROT_READ | PROT_WRITE;
	int fd = sys_perf_event_open(&attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	size_t ring_size = 2 * page_size, pages_size = NR_PROBE_PAGES * page_size;
	void *ring = mmap(NULL, ring_size, prot, MAP_SHARED, fd, 0);
	char *pages = mmap(NULL, pages_size, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool found = false;

	if (ring != MAP_FAILED && pages != MAP_FAILED && !ioctl(fd, PERF_EVENT_IOC_ENABLE, 0)) {
		for (int i = 0; i < NR_PROBE_PAGES && !found; i++)
			found = has_chain_entry(ring, touch_page(pages + i * page_size));
	}

	if (pages != MAP_FAILED)
		munmap(pages, pages_size);
	if (ring != MAP_FAILED)
		munmap(ring, ring_size);
	if (fd >= 0)
		close(fd);
	return found;
}

/* Return true if the kernel has CONFIG_ARM_USER_UNWIND. Only a 32-bit ARM perf detects it. */
bool ehabi_kernel__has_walker(void)
{
	static int has_walker = -1;

	if (has_walker < 0)
		has_walker = probe_walker();
	return has_walker;
}

static bool is_sysctl_set(const char *name)
{
	int value;

	return !sysctl__read_int(name, &value) && value;
}

static bool panics_on_warning_taint(void)
{
	FILE *file = fopen("/proc/cmdline", "re");
	char *line = NULL, *option = NULL;
	unsigned long mask = 0;
	size_t size;

	if (file && getline(&line, &size, file) > 0)
		option = strstr(line, "panic_on_taint=");
	if (option)
		mask = strtoul(strchr(option, '=') + 1, NULL, 16);
	free(line);
	if (file)
		fclose(file);
	return mask & BIT(TAINT_WARN);
}

/* Return the name of a setting under which a kernel warning can cause a panic, or NULL. */
static const char *find_panic_setting(void)
{
	if (is_sysctl_set("kernel/panic_on_warn"))
		return "panic_on_warn";
	if (is_sysctl_set("kernel/warn_limit"))
		return "warn_limit";
	return panics_on_warning_taint() ? "panic_on_taint" : NULL;
}

/*
 * The kernel clips a dump at TASK_SIZE, and warns if the result is not a multiple of 8 bytes.
 * On arm, any process can have its stack there. A kernel with the walker has the fix, for which
 * there is no harmless test.
 */
static u32 find_max_dump_size(void)
{
	const char *setting = find_panic_setting();

	if (!setting || ehabi_kernel__has_walker())
		return USHRT_MAX;
	if (ehabi_kernel__is_64_bit())
		return COMPAT_STACK_TOP_GAP;

	pr_warning("%s is set, and a stack dump can make this kernel warn. Dumping no stacks:\n"
		   "call chains will have at most two user frames.\n", setting);
	return 0;
}

/* Return the largest size up to @dump_size that cannot cause a panic. */
u32 ehabi_kernel__limit_dump_size(u32 dump_size)
{
	static int max_dump_size = -1;

	if (max_dump_size < 0)
		max_dump_size = find_max_dump_size();
	return min_t(u32, dump_size, max_dump_size);
}
