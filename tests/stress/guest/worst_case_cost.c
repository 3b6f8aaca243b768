// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: worst_case_cost NR_ADDRESSES
 *
 * Searches for the most expensive single sample. Each kind of stack ends in a signal frame whose
 * pc is in each kind of code, at NR_ADDRESSES random addresses. Each stack and each kind of code
 * is also tried with the other backings. Prints the maximum cost of each combination: under
 * -icount, the instructions added to a sample without a call chain.
 */
#include <stdio.h>

#include "code.h"
#include "random_code.h"
#include "support.h"

#define CODE_SIZE	(64 * PAGE_SIZE)
#define MAX_CODE_KINDS	64
#define MAX_FRAMES	(PERF_MAX_STACK_DEPTH - 4)

/* Each frame has its own code, which straddles the boundary between two pages. */
#define FRAME_AREA_SIZE	(2 * PAGE_SIZE)
#define FRAME_CODE_AREA	((MAX_FRAMES + 1) * FRAME_AREA_SIZE)
#define STACK_SIZE	((MAX_FRAMES + 3) * 2 * PAGE_SIZE)

enum backing { ANONYMOUS, ONE_FILE, FILE_PER_FRAME, NR_BACKINGS };

static const char *const backing_names[] = { "anonymous", "one-file", "file-per-frame" };

/* @nr_frames frames, and then the signal frame */
static const struct stack_kind {
	const char *name;
	int nr_frames;
	const char *code;	/* NULL for signal frames, which straddle page boundaries */
	int frame_size;
	bool cached;
	bool straddles;		/* the saved registers of each frame are in two pages */
	const char *odd_code;	/* replaces @code in every other frame */
} stack_kinds[] = {
	{ "none" },
	{ "calls", MAX_FRAMES, large_frame, PAGE_SIZE },
	{ "cached-calls", MAX_FRAMES, large_frame, PAGE_SIZE, true },
	{ "some-cached-calls", MAX_FRAMES / 4, large_frame, PAGE_SIZE, true },
	{ "few-cached-calls", MAX_FRAMES / 16, large_frame, PAGE_SIZE, true },
	{ "straddling-cached-calls", MAX_FRAMES, two_page_frame, 2 * PAGE_SIZE, true, true },
	{ "small-cached-calls", MAX_FRAMES, small_frame, 16, true },
	{ "apcs-cached-calls", MAX_FRAMES, apcs_frame, 16, true },
	{ "straddling-apcs-cached-calls", MAX_FRAMES, apcs_frame, 2 * PAGE_SIZE, true, true },
	{ "indirect-cached-calls", MAX_FRAMES, indirect_frame, 16, true },
	{ "straddling-indirect-cached-calls", MAX_FRAMES, indirect_frame, PAGE_SIZE, true, true },
	/* Each frame enters or leaves the fast path. */
	{ "alternating-cached-calls", MAX_FRAMES, small_frame, 16, true, false, indirect_frame },
	{ "signals", MAX_FRAMES },
	{ "cached-signals", MAX_FRAMES, .cached = true },
};

static struct code_kind {
	char name[32];
	int thumb;
	bool is_uniform;	/* one address is like any other */
	void *anonymous, *file;
} code_kinds[MAX_CODE_KINDS], *code_kinds_end = code_kinds;

static void *frame_code, *stack;

/* Map a new file with the @size bytes at @contents. */
static void *map_as_file(void *addr, const void *contents, size_t size)
{
	static int file_count;
	char path[32];

	snprintf(path, sizeof(path), "/tmp/code%d", file_count++);
	create_file(path, contents, size);
	addr = map_file(addr, size, PROT_CODE, path);
	CHECK_SYSCALL(unlink(path));
	touch_pages(addr, size);
	return addr;
}

/* Return the anonymous copy of the new kind, for the caller to fill. */
static void *add_code_kind(const char *name, int thumb, bool is_uniform)
{
	struct code_kind *kind = code_kinds_end++;

	if (kind == code_kinds + MAX_CODE_KINDS)
		errx(1, "there are more than %d kinds of code", MAX_CODE_KINDS);
	snprintf(kind->name, sizeof(kind->name), "%s-%s", thumb ? "thumb" : "arm", name);
	kind->thumb = thumb;
	kind->is_uniform = is_uniform;
	kind->anonymous = map_anonymous(NULL, CODE_SIZE, PROT_ALL);
	return kind->anonymous;
}

static void create_code_kinds(void)
{
	char name[24];

	for (int thumb = 0; thumb <= THUMB; thumb++) {
		fill_with_random_bytes(add_code_kind("random", thumb, false), CODE_SIZE);
		fill_with_library_code(add_code_kind("library", thumb, false), CODE_SIZE);
		fill_with_mixed_code(add_code_kind("mixed", thumb, false), CODE_SIZE);
	}
	for (const char *filler = arm_fillers; filler < fillers_end; filler += SNIPPET_SIZE) {
		snprintf(name, sizeof(name), "filler+%d", filler - arm_fillers);
		fill_with_snippet(add_code_kind(name, filler >= thumb_fillers, true), CODE_SIZE,
				  filler);
	}
	for (struct code_kind *kind = code_kinds; kind < code_kinds_end; kind++)
		kind->file = map_as_file(NULL, kind->anonymous, CODE_SIZE);
}

static bool is_signal_frame(const struct stack_kind *kind, int index)
{
	return !kind->code || index == kind->nr_frames;
}

static void *get_frame_code(int index)
{
	return frame_code + index * FRAME_AREA_SIZE + PAGE_SIZE - 4;
}

static void map_frame_code(const struct stack_kind *kind, enum backing backing)
{
	size_t file_size = backing == ONE_FILE ? FRAME_CODE_AREA : FRAME_AREA_SIZE;

	frame_code = map_anonymous(frame_code, FRAME_CODE_AREA, PROT_ALL);
	for (int index = 0; index <= kind->nr_frames; index++) {
		const char *code = index % 2 && kind->odd_code ? kind->odd_code : kind->code;

		if (is_signal_frame(kind, index))
			memcpy(get_frame_code(index), sigreturn_trampoline, SNIPPET_SIZE);
		else
			memcpy(get_frame_code(index), code, FRAME_CODE_SIZE);
	}
	for (size_t offset = 0; backing != ANONYMOUS && offset < FRAME_CODE_AREA;
	     offset += file_size)
		map_as_file(frame_code + offset, frame_code + offset, file_size);
	advance_clock();
}

/*
 * Build a stack whose outermost frame has @regs. Return the registers of the innermost frame.
 * @is_variant gives the frame before the last signal frame another return address.
 */
static mcontext_t build_stack(const struct stack_kind *kind, mcontext_t regs, bool is_variant)
{
	for (int index = kind->nr_frames; index >= 0 && kind->nr_frames; index--) {
		int code_index = is_variant && index == kind->nr_frames - 1 ? 0 : index;
		__u32 code = ADDRESS(get_frame_code(code_index));
		__u32 *sp;

		if (is_signal_frame(kind, index)) {
			sp = stack + (2 * index + 1) * PAGE_SIZE + (kind->straddles ? 4 : -64);
			write_signal_frame(sp, &regs);
			regs = make_registers(code, sp);
		} else {
			__u32 *cfa = (__u32 *)regs.arm_sp;

			/* The return address, and the sp and r11 of apcs_frame */
			cfa[-1] = regs.arm_pc;
			cfa[-2] = ADDRESS(cfa);
			cfa[-3] = regs.arm_fp;
			/* The saved sp of indirect_frame */
			sp = (void *)cfa - kind->frame_size;
			*sp = ADDRESS(cfa - 3);
			regs = make_registers(code + 4, sp);
			regs.arm_fp = ADDRESS(cfa);
		}
	}
	return regs;
}

/* Empty the caches. Then rebuild the region table, and cache the rules of a cached @kind. */
static void reset_caches(const struct stack_kind *kind)
{
	mcontext_t regs = make_registers(0, NULL);
	struct sample sample;

	close_injection_events();
	open_injection_events();
	if (kind->cached)
		regs = build_stack(kind, regs, false);
	sample_registers(&regs, &sample);
	if (!kind->cached)
		return;

	/* The next sample compares its frames with these, which differ only at the end. */
	regs = build_stack(kind, make_registers(0, NULL), true);
	for (int i = 0; i < 2; i++)
		sample_registers(&regs, &sample);
}

struct measurement {
	long cost;
	int callers;
	bool is_repeated;
	bool reaches_code;
};

/* The second sample at each address finds the rule that the first one's faultable unwind cached. */
static struct measurement find_max_cost(const struct stack_kind *kind, const void *code, int thumb,
					int nr_addresses)
{
	struct measurement max = {};
	bool reaches_code = false;
	struct sample sample;

	while (nr_addresses--) {
		__u32 pc = ADDRESS(code) + 4 * get_random_below(CODE_SIZE / 4) + thumb;
		mcontext_t regs;

		reset_caches(kind);
		regs = build_stack(kind, make_registers(pc, stack + STACK_SIZE - PAGE_SIZE - 8),
				   false);
		for (int i = 0; i < 2; i++) {
			long cost = sample_registers(&regs, &sample);

			if (cost > max.cost)
				max = (struct measurement){ cost, count_callers(&sample), i };
			reaches_code |= count_callers(&sample) >= kind->nr_frames;
		}
	}
	max.reaches_code = reaches_code;
	return max;
}

static void print_max_costs(const struct stack_kind *kind, enum backing backing, int nr_addresses)
{
	map_frame_code(kind, backing);
	for (const struct code_kind *code = code_kinds; code < code_kinds_end; code++) {
		struct measurement max =
			find_max_cost(kind, backing == ANONYMOUS ? code->anonymous : code->file,
				      code->thumb, code->is_uniform ? 1 : nr_addresses);

		printf("%ld instructions, %d callers: %s sample, %s stack %s, code %s\n", max.cost,
		       max.callers, max.is_repeated ? "second" : "first", backing_names[backing],
		       kind->name, code->name);
		/* If the stack exhausts the budget, the kind of code has no effect. */
		if (!max.reaches_code)
			break;
		/* The other backings only change how much budget a stack leaves for the code. */
		if (backing != ONE_FILE && kind->nr_frames)
			break;
	}
}

/* Return the callers that a sample gets after many others, with a page of stack for each frame. */
static int count_deep_chain_callers(enum backing backing)
{
	static const struct stack_kind deep = { "deep", MAX_FRAMES, large_frame, PAGE_SIZE, true };
	struct sample sample;
	mcontext_t regs;

	map_frame_code(&deep, backing);
	reset_caches(&deep);
	regs = build_stack(&deep, make_registers(0, NULL), false);
	for (int remaining = 100; remaining--;)
		sample_registers(&regs, &sample);
	printf("deep chain, %s: %d of %d callers\n", backing_names[backing], count_callers(&sample),
	       MAX_FRAMES + 1);
	return count_callers(&sample);
}

int main(int argc, char **argv)
{
	int nr_addresses = argc == 2 ? atoi(argv[1]) : 0;
	int caller_count;

	if (nr_addresses <= 0)
		errx(2, "usage: worst_case_cost NR_ADDRESSES");
	create_code_kinds();
	stack = memset(map_anonymous(NULL, STACK_SIZE, PROT_DATA), 0, STACK_SIZE);
	open_injection_events();

	for (size_t i = 0; i < ARRAY_SIZE(stack_kinds); i++)
		for (enum backing backing = 0; backing < NR_BACKINGS; backing++)
			print_max_costs(&stack_kinds[i], backing, nr_addresses);

	count_deep_chain_callers(ANONYMOUS);
	count_deep_chain_callers(FILE_PER_FRAME);
	caller_count = count_deep_chain_callers(ONE_FILE);
	if (caller_count < MAX_FRAMES)
		errx(1, "expected at least %d callers, got %d", MAX_FRAMES, caller_count);
	return 0;
}
