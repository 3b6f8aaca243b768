// SPDX-License-Identifier: GPL-2.0
/* The entry points of the ehabi unwinder, which convert a sample to call chain entries. */
#include "backend.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "dso-binary.h"
#include "registers.h"
#include "truncation-cause.h"
#include "truncation-stats.h"
#include "util/callchain.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/memswap.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"

#define PREFETCH_BYTES		1024
#define CACHE_LINE_BYTES	64

/**
 * struct ehabi_frame - one entry of a call chain
 * @addr: the result of arm32_walk_get_address()
 * @owns_map: this frame holds a reference to @map. Reference counting is expensive, so
 *	consecutive frames in one map share the reference of the first.
 * @map: the map that contains @addr, or NULL
 * @symbol: the symbol that contains @addr, or NULL
 */
struct ehabi_frame {
	u32 addr;
	bool owns_map;
	struct map *map;
	struct symbol *symbol;
};

/* Return true if the machine that @env describes can run 32-bit ARM programs. */
bool ehabi__supports_env(struct perf_env *env)
{
	u16 e_machine;

	/* In pipe mode, perf may have cached the host's e_machine before env->arch arrived. */
	if (env && env->arch)
		return strstarts(env->arch, "arm") || strstarts(env->arch, "aarch64");

	e_machine = perf_env__e_machine(env, NULL);
	return e_machine == EM_ARM || e_machine == EM_AARCH64;
}

/*
 * Do not use the thread's e_machine: it is stale after exec, and on another machine it may
 * come from an unrelated file with the same path.
 */
bool ehabi__supports_sample(struct thread *thread, const struct perf_sample *sample)
{
	return sample->user_regs && sample->user_regs->regs &&
	       sample->user_regs->abi == PERF_SAMPLE_REGS_ABI_32 &&
	       ehabi__supports_env(maps__machine(thread__maps(thread))->env);
}

/* Point core->stack at the dump. Return a byte-swapped copy for the caller to free, or NULL. */
static void *set_stack(struct arm32_walk *core, const struct perf_sample *sample)
{
	const struct stack_dump *dump = &sample->user_stack;
	void *copy = NULL;

	core->stack.start = core->regs[ARM32_SP];
	if (!dump->size || !(core->known & BIT(ARM32_SP)) || core->stack.start % sizeof(u32))
		return NULL;

	/* A host of the opposite endianness has byte-swapped the sample as 64-bit words. */
	if (sample->evsel && sample->evsel->needs_swap) {
		int size = round_up(dump->size, sizeof(u64));

		copy = memdup(dump->data, size);
		if (!copy) {
			ehabi_truncation_stats__set_out_of_memory();
			return NULL;
		}
		mem_bswap_64(copy, size);
	}
	core->stack.data = copy ?: dump->data;
	core->stack.size = dump->size;

	/* The dump is not in the CPU cache yet, so each step would stall on a miss. */
	for (u32 i = 0; i < min_t(u32, core->stack.size, PREFETCH_BYTES); i += CACHE_LINE_BYTES)
		__builtin_prefetch(core->stack.data + i);
	return copy;
}

/*
 * Late in execve(), the registers still belong to the previous program, so no chain is expected.
 * Its pc may lie in the new program, but is unlikely to follow a system call there.
 */
static bool is_in_exec(const struct perf_sample *sample, struct ehabi_walk *walk, u32 pc, u32 r7)
{
	struct ehabi_binary *binary;

	if (sample->cpumode != PERF_RECORD_MISC_KERNEL || walk->status == ARM32_STOP_OUTERMOST)
		return false;
	binary = ehabi_walk__find_binary(walk, pc);
	if (!walk->mapping.size)
		return true;
	if (!ehabi_is_exec_call(r7))
		return false;
	return !binary || (binary->sources.image &&
			   !ehabi_binary__follows_svc(binary, pc + walk->mapping.offset_bias));
}

static struct symbol *find_symbol(struct ehabi_maps_walk *maps_walk, u32 addr)
{
	struct ehabi_frame_info *info = maps_walk->walk.info;
	struct map *map = maps_walk->map;

	if (!info->symbol_resolved && map) {
		info->symbol = map__find_symbol(map, map__map_ip(map, addr));
		info->symbol_resolved = true;
	}
	return info->symbol;
}

/*
 * The rules of another build of a file can skip a caller and still pass every check of a step. So
 * unless the file is known to be the recorded one, also check what its calls lead to.
 */
static bool is_mismatched_call(struct ehabi_walk *walk, struct ehabi_mapping *callee_mapping,
			       u32 callee)
{
	struct ehabi_binary *binary = callee_mapping->binary;
	u32 offset = walk->core.regs[ARM32_PC] + walk->mapping.offset_bias;

	return binary && binary->is_unverified && binary == walk->mapping.binary &&
	       walk->core.is_return_address &&
	       !ehabi_binary__may_call(binary, offset, callee + callee_mapping->offset_bias);
}

/*
 * Fill @frames, which has core.frames_left + 1 elements, and set @cause if the walk's status does
 * not show it. Return the number of frames.
 */
static int collect_frames(struct ehabi_maps_walk *maps_walk, struct ehabi_frame *frames,
			  struct ehabi_cause *cause)
{
	struct ehabi_walk *walk = &maps_walk->walk;
	struct ehabi_frame *frame = frames;

	do {
		struct ehabi_mapping mapping = walk->mapping;

		frame->addr = arm32_walk_get_address(&walk->core);
		frame->symbol = find_symbol(maps_walk, frame->addr);
		frame->map = maps_walk->map;
		frame->owns_map = maps_walk->owns_map;
		maps_walk->owns_map = false;

		if (ehabi_walk__step(walk) && is_mismatched_call(walk, &mapping, frame->addr)) {
			walk->status = ARM32_STOP_CHECK;
			cause->kind = EHABI_CAUSE_MISMATCHED_FILE;
			cause->path = mapping.binary->path;
		}
		if (verbose > 0)
			ehabi_walk__debug_print(walk, frame->addr,
						frame->symbol ? frame->symbol->name : "[unknown]");
		frame++;
	} while (!walk->status);
	return frame - frames;
}

static void put_maps(struct ehabi_frame *frames, int nr_frames)
{
	for (int i = 0; i < nr_frames; i++) {
		if (frames[i].owns_map)
			map__put(frames[i].map);
	}
}

/* Reduce @frames to an unresolved pc, and return their new number. */
static int keep_address_only(struct ehabi_frame *frames, int nr_frames)
{
	put_maps(frames, nr_frames);
	*frames = (struct ehabi_frame) { .addr = frames->addr };
	return 1;
}

static int emit_entries(const struct ehabi_frame *frames, int nr_frames, struct thread *thread,
			unwind_entry_cb_t cb, void *arg)
{
	bool callers_first = callchain_param.order == ORDER_CALLER;
	int err = 0;

	for (int i = 0; i < nr_frames && !err; i++) {
		const struct ehabi_frame *frame = &frames[callers_first ? nr_frames - 1 - i : i];
		struct unwind_entry entry = {
			.ip = frame->addr,
			.ms = { .thread = thread, .map = frame->map, .sym = frame->symbol },
		};

		err = cb(&entry, arg);
	}
	return err;
}

/* Return the number of frames, 0 if the sample is unsupported or has no pc, or -ENOMEM. */
int ehabi__get_entries(unwind_entry_cb_t cb, void *arg, struct thread *thread,
		       struct perf_sample *sample, int max_stack, bool best_effort)
{
	struct ehabi_frame local_frames[PERF_MAX_STACK_DEPTH], *frames = local_frames;
	struct ehabi_maps_walk maps_walk;
	struct ehabi_walk *walk = &maps_walk.walk;
	void *stack_copy = NULL;
	int nr_frames = 0, err;

	if (max_stack <= 0 || !ehabi__supports_sample(thread, sample))
		return 0;

	/* Every return address occupies a register or a word of the stack dump. */
	max_stack = min_t(u64, max_stack, sample->user_stack.size / sizeof(u32) + ARM32_NR_REGS);
	if (max_stack > PERF_MAX_STACK_DEPTH)
		frames = malloc(max_stack * sizeof(*frames));
	if (!frames)
		return -ENOMEM;

	ehabi_maps_walk__begin(&maps_walk, thread__maps(thread));
	ehabi__set_registers(&walk->core, sample->user_regs);
	if (walk->core.known & BIT(ARM32_PC)) {
		u32 dump_size = sample->evsel ? sample->evsel->core.attr.sample_stack_user : 0;
		u32 r7 = walk->core.regs[ARM32_R7];
		struct ehabi_cause cause = {};

		walk->core.frames_left = max_stack - 1;
		stack_copy = set_stack(&walk->core, sample);
		ehabi_walk__start(walk, sample->cpumode == PERF_RECORD_MISC_KERNEL);
		nr_frames = collect_frames(&maps_walk, frames, &cause);
		if (!cause.kind)
			cause = ehabi_walk__classify_stop(walk, dump_size);

		if (is_in_exec(sample, walk, frames->addr, r7))
			nr_frames = keep_address_only(frames, nr_frames);
		else if (!best_effort && sample->evsel)
			ehabi_truncation_stats__add_chain(&cause);
	}
	ehabi_maps_walk__end(&maps_walk);

	err = emit_entries(frames, nr_frames, thread, cb, arg);
	put_maps(frames, nr_frames);
	free(stack_copy);
	if (frames != local_frames)
		free(frames);
	return err == -ENOMEM ? err : nr_frames;
}

/* Warn about the call chains that were truncated since the last call. */
void ehabi__warn_truncated_chains(void)
{
	bool is_out_of_memory;
	char *warning = ehabi_truncation_stats__flush(&is_out_of_memory);

	if (is_out_of_memory)
		ui__warning("Call chains are truncated because perf ran out of memory.\n");
	if (warning && *warning)
		ui__warning("%s\n", warning);
	free(warning);
}

void dso__free_ehabi(struct dso *dso)
{
	ehabi_binary__delete(dso__ehabi(dso));
	dso__set_ehabi(dso, NULL);
}
