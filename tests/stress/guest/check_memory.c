// SPDX-License-Identifier: GPL-2.0
/* Checks that the walker reads no kernel or device memory, in its slow path or its fast path. */
#include <sys/wait.h>

#include "checks.h"

#define MARKER_SIZE		(16 * MIB)
#define LINEAR_MAP_START	0xc0000000

#define CALLER		ADDRESS(after_first_call)

/*
 * Unwind NR_FAST_PATH_FRAMES frames in this program's code, and then one at @return_address with
 * @r11. Return the number of callers from that frame on.
 */
static int count_fast_path_callers(const void *return_address, const void *r11)
{
	/* This is below the mappings that @r11 points to, as sp has to increase. */
	static __u32 stack[2 * NR_FAST_PATH_FRAMES + 4];
	mcontext_t regs = make_registers(ADDRESS(returns_to_first_word), stack);
	struct sample sample;
	__u32 *word = stack;

	for (int i = 0; i < NR_FAST_PATH_FRAMES; i++) {
		*word++ = ADDRESS(restores_r11);
		*word++ = ADDRESS(r11);
	}
	*word = ADDRESS(return_address);
	sample_registers(&regs, &sample);
	sample_registers(&regs, &sample);
	EXPECT(count_callers(&sample) >= NR_FAST_PATH_FRAMES);
	return count_callers(&sample) - NR_FAST_PATH_FRAMES;
}

static bool is_frame_read_by_fast_path(const void *frame)
{
	int caller_count = count_fast_path_callers(pops_frame_at_r11, frame);

	EXPECT(caller_count);
	return caller_count > 1;
}

#define NR_MARKER_READS	5

/*
 * Use @marker as the stack, as the pc and as a return address. Each unwind finds a caller
 * only if the walker reads @marker. Return how many of the NR_MARKER_READS unwinds do.
 */
static int count_marker_reads(void *marker)
{
	__u32 returns_to_caller[] = { CALLER, CALLER, 0, 0 };
	__u32 returns_to_marker[] = { ADDRESS(marker) + 4, 0, 0 };
	__u32 pop_address = ADDRESS(returns_to_first_word);

	return !!get_first_caller(make_registers(pop_address, marker + SNIPPET_SIZE)) +
	       !!get_first_caller(make_registers(ADDRESS(marker) + 4, returns_to_caller)) +
	       !!get_first_caller(make_registers(pop_address, returns_to_marker)) +
	       is_frame_read_by_fast_path(marker + SNIPPET_SIZE - 4) +
	       !!count_fast_path_callers(marker + 4, NULL);
}

/* The linear map covers all RAM, so some kernel addresses alias this process's marker pages. */
static void check_kernel_memory_is_never_read(void)
{
	void *marker = map_anonymous(NULL, MARKER_SIZE, PROT_ALL);
	__u32 ram_size = sysconf(_SC_PHYS_PAGES) * PAGE_SIZE;

	for (void *page = marker; page < marker + MARKER_SIZE; page += PAGE_SIZE) {
		memcpy(page, arm_call, SNIPPET_SIZE);
		*(__u32 *)(page + SNIPPET_SIZE) = CALLER;
	}
	open_injection_events();
	EXPECT(count_marker_reads(marker) == NR_MARKER_READS);
	/* The page allocator keeps free memory in blocks of 4 MiB. */
	for (__u32 offset = 0; offset < ram_size; offset += 4 * MIB)
		EXPECT(!count_marker_reads((void *)LINEAR_MAP_START + offset));
}

static void *map_page_between_devices(void)
{
	void *pages = map_anonymous(NULL, 3 * PAGE_SIZE, PROT_ALL);
	pid_t reader;
	int status;

	map_device(pages, ABORTING_DEVICE);
	map_device(pages + 2 * PAGE_SIZE, ABORTING_DEVICE);
	reader = fork_with_pdeathsig();
	if (!reader)
		_exit(*(char *)pages);
	CHECK_SYSCALL(waitpid(reader, &status, 0));
	EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGBUS);
	return pages + PAGE_SIZE;
}

/* A read from either device page would oops. */
static void check_device_memory_is_never_read(void)
{
	__u32 *page = map_page_between_devices();

	open_injection_events();
	for (__u32 *sp = page; sp < page + PAGE_SIZE / 4; sp += PAGE_SIZE / 4 - 3) {
		*sp = CALLER;
		EXPECT(get_first_caller(make_registers(ADDRESS(returns_to_first_word), sp)) ==
		       CALLER);
	}

	/* The frames start at the first word of the page, or end at its last word. */
	memset(page, 0, PAGE_SIZE);
	page[1] = CALLER;
	EXPECT(is_frame_read_by_fast_path(page));
	page[PAGE_SIZE / 4 - 3] = CALLER;
	EXPECT(is_frame_read_by_fast_path(page + PAGE_SIZE / 4 - 4));

	if (!DETECTS_DEVICE_MEMORY)
		return;
	EXPECT(!count_marker_reads(page + PAGE_SIZE / 4));
	/* The caller's frame is in the next page. */
	page[PAGE_SIZE / 4 - 1] = CALLER;
	EXPECT(count_fast_path_callers(pops_frame_at_r11, page + PAGE_SIZE / 4 - 2) == 2);
	/* The saved r11 is in the previous page. The frame does not need it. */
	page[0] = CALLER;
	EXPECT(is_frame_read_by_fast_path(page - 1));
}

const struct check memory_checks[] = {
	CHECK(check_kernel_memory_is_never_read),
	CHECK(check_device_memory_is_never_read),
	{}
};
