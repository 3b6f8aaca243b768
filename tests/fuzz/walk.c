// SPDX-License-Identifier: GPL-2.0
/* Runs the analysis and the unwinder on arbitrary code, stack contents and registers. */
#include "fuzzer.h"

#define STACK_WORDS	64
#define MAX_FRAMES	8
#define WINDOW_SIZE	64
#define NR_SPANS	16

/* seeds.py generates this layout. @regs and @stack are encoded as decode_value() expects. */
struct input {
	u8 layout;
	u8 flags;		/* bit 0 is nofault, and bit 1 is_generated */
	u16 budget;		/* 0 means ARM32_FULL_BUDGET */
	u32 cpsr;
	u32 unknown_regs;
	u32 regs[ARM32_NR_REGS];
	u32 stack[STACK_WORDS];
	u8 code[];
};

struct region {
	u32 start;
	u32 size;
	const void *bytes;
	void *window;
};

struct process {
	struct arm32_walk walk;
	struct arm32_analysis analysis;
	struct region code, stack;
	struct arm32_span spans[NR_SPANS];
	struct arm32_rule rules[NR_SPANS];
};

struct walk_result {
	u32 frames[MAX_FRAMES];
	u32 status;
};

/* Each window is a new allocation, so that ASan detects overruns and uses of a stale window. */
static bool fill_window(struct region *region, struct arm32_window *window, u32 addr)
{
	u32 offset = round_down(addr - region->start, WINDOW_SIZE);

	free(region->window);
	region->window = nullptr;
	window->size = 0;
	if (offset >= region->size)
		return false;
	window->start = region->start + offset;
	window->size = min_t(u32, WINDOW_SIZE, region->size - offset);
	region->window = memcpy(malloc(window->size), region->bytes + offset, window->size);
	window->data = region->window;
	return true;
}

static bool fill_code(struct arm32_window *window, u32 addr)
{
	return fill_window(&container_of(window, struct process, analysis.code)->code, window,
			   addr);
}

static bool fill_stack(struct arm32_window *window, u32 addr)
{
	return fill_window(&container_of(window, struct process, walk.stack)->stack, window, addr);
}

static void insert_cached_rule(struct arm32_analysis *analysis, struct arm32_span span,
			       const struct arm32_rule *rule)
{
	struct process *process = container_of(analysis, struct process, analysis);
	u32 slot = span.block / ARM32_SPAN_SIZE % NR_SPANS;

	assert_valid_rule(rule);
	process->spans[slot] = span;
	process->rules[slot] = *rule;
}

static bool lookup_cached_rule(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule)
{
	struct process *process = container_of(analysis, struct process, analysis);
	struct arm32_span span = arm32_pc_to_span(pc);
	u32 slot = span.block / ARM32_SPAN_SIZE % NR_SPANS;

	if (process->spans[slot].block != span.block || !(process->spans[slot].mask & span.mask))
		return false;
	*rule = process->rules[slot];
	return true;
}

static enum arm32_unwind_status find_rule(struct arm32_walk *walk, u32 pc, bool is_return_address,
					  struct arm32_rule *rule)
{
	struct process *process = container_of(walk, struct process, walk);
	enum arm32_unwind_status status =
		arm32_analyse(&process->analysis, pc, is_return_address, rule);

	if (status == ARM32_STOP_NO_RULE && process->analysis.is_generated &&
	    arm32_find_shared_frame(&process->analysis, &walk->stack, walk->regs[ARM32_SP], rule))
		status = ARM32_OK;
	assert((status == ARM32_OK) == (rule->kind != ARM32_RULE_NONE));
	assert_valid_rule(rule);
	return status;
}

static enum arm32_unwind_status find_reg_rule(struct arm32_walk *walk, u32 reg,
					      struct arm32_rule *rule)
{
	return arm32_analyse_reg(&container_of(walk, struct process, walk)->analysis,
				 walk->regs[ARM32_PC], walk->is_return_address, reg, rule);
}

static enum arm32_unwind_status check_caller(struct arm32_walk *walk, u32 return_address)
{
	return arm32_check_caller(&container_of(walk, struct process, walk)->analysis,
				  return_address, walk->regs[ARM32_PC], &walk->rule);
}

/* The upper 16 bits select an offset into the code (0) or the stack (1), or else an integer. */
static u32 decode_value(const struct process *process, u32 value)
{
	if (value >> 16 > 1)
		return value - (2 << 16);
	return (value >> 16 ? process->stack.start : process->code.start) + (u16)value;
}

static void load_input(struct process *process, u32 *stack, const struct input *input,
		       u32 code_size)
{
	/* Include both ends of the address space, where address arithmetic wraps. */
	u32 code_starts[] = { 0x40000, 0, -round_up(code_size, 4) };
	u32 stack_starts[] = { 0x80000, 0, -4 * STACK_WORDS };

	process->code = (struct region){
		.start = code_starts[input->layout % 3],
		.size = code_size,
		.bytes = input->code,
	};
	process->stack = (struct region){
		.start = stack_starts[input->layout / 3 % 3],
		.size = 4 * STACK_WORDS,
		.bytes = stack,
	};
	for (int i = 0; i < STACK_WORDS; i++)
		stack[i] = decode_value(process, input->stack[i]);
	for (int i = 0; i < ARM32_NR_REGS; i++)
		process->walk.regs[i] = decode_value(process, input->regs[i]);
}

static struct walk_result walk_input(const struct input *input, u32 code_size, u8 scratch_fill)
{
	struct process process = {
		.walk = {
			.known = (ARM32_KNOWN_REGS | ARM32_KNOWN_CPSR) & ~input->unknown_regs,
			.cpsr = input->cpsr,
			.frames_left = MAX_FRAMES,
			.stack.fill = fill_stack,
			.find_rule = find_rule,
			.find_reg_rule = find_reg_rule,
			.check_caller = check_caller,
		},
		.analysis = {
			.code.fill = fill_code,
			.scratch = memset(malloc(arm32_get_scratch_size()), scratch_fill,
					  arm32_get_scratch_size()),
			.budget = input->budget ?: ARM32_FULL_BUDGET,
			.nofault = input->flags & 1,
			.is_generated = input->flags & 2,
			.cache_insert = insert_cached_rule,
			.cache_lookup = lookup_cached_rule,
		},
	};
	struct arm32_walk *walk = &process.walk;
	struct walk_result result = {};
	u32 stack[STACK_WORDS];

	load_input(&process, stack, input, code_size);
	arm32_walk_start(walk);
	for (int depth = 0; ; depth++) {
		u32 sp = walk->regs[ARM32_SP];

		result.status = arm32_walk_step(walk);
		if (result.status)
			break;
		assert(depth < MAX_FRAMES);
		/* Only a signal frame may decrease sp. */
		assert(!walk->is_return_address || walk->regs[ARM32_SP] >= sp);
		result.frames[depth] = arm32_walk_get_address(walk);
	}
	free(process.analysis.scratch);
	free(process.code.window);
	free(process.stack.window);
	return result;
}

int fuzz_input(const u8 *data, size_t size)
{
	const struct input *input = (const void *)data;
	struct walk_result first, second;

	if (size < sizeof(*input))
		return -1;

	/* The result must not depend on what an earlier unwind left in the scratch space. */
	first = walk_input(input, size - sizeof(*input), 0);
	second = walk_input(input, size - sizeof(*input), size | 0x80);
	assert(!memcmp(&first, &second, sizeof(first)));
	return 0;
}
