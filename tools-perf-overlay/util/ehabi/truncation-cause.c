// SPDX-License-Identifier: GPL-2.0
/* Derives the cause of a truncated call chain from the final state of its walk. */
#include "truncation-cause.h"

#include "walk.h"

/* The kernel reduces the largest dumps by the size of the sample's other fields. */
#define MAX_DUMP_THRESHOLD	60000

#define CAUSE(name, ...)	((struct ehabi_cause) { .kind = EHABI_CAUSE_##name, __VA_ARGS__ })

static struct ehabi_cause classify_stack_error(const struct ehabi_walk *walk, u32 dump_size)
{
	const struct arm32_walk *core = &walk->core;
	u32 copied_size = core->stack.size;

	if (!dump_size)
		return CAUSE(NO_DUMP);
	if (walk->crossed_signal_frame && core->regs[ARM32_SP] - core->stack.start > copied_size)
		return CAUSE(ALTERNATE_STACK);
	if (copied_size >= MAX_DUMP_THRESHOLD)
		return CAUSE(MAX_DUMP_TOO_SMALL);
	if (copied_size >= dump_size)
		return CAUSE(DUMP_TOO_SMALL, .dump_size = dump_size);
	return CAUSE(PARTIAL_DUMP);
}

static struct ehabi_cause classify_code_error(const struct ehabi_walk *walk)
{
	const struct ehabi_binary *binary = walk->mapping.binary;
	const char *error_message;

	if (walk->status == ARM32_STOP_REGISTER)
		return CAUSE(UNKNOWN_REGISTER);
	if (walk->status == ARM32_STOP_CHECK || !binary)
		return CAUSE(INVALID_ADDRESS);
	if (ehabi_binary__is_uprobes(binary))
		return CAUSE(UPROBE);
	if (binary->type == EHABI_BINARY_GENERATED || binary->type == EHABI_BINARY_SIGPAGE)
		return CAUSE(GENERATED_CODE);

	error_message = ehabi_binary__get_error(binary);
	if (!error_message)
		return CAUSE(NO_RULE, .path = binary->name);
	if (binary->type == EHABI_BINARY_VDSO)
		return CAUSE(MISSING_VDSO);
	return CAUSE(UNUSABLE_FILE, .path = binary->path ?: binary->name,
		     .error_message = error_message);
}

/* @dump_size is the event's sample_stack_user. The result is valid as long as the binaries. */
struct ehabi_cause ehabi_walk__classify_stop(const struct ehabi_walk *walk, u32 dump_size)
{
	if (walk->status == ARM32_STOP_OUTERMOST || walk->status == ARM32_STOP_SYNTHETIC_RETURN ||
	    walk->status == ARM32_STOP_DEPTH)
		return CAUSE(NONE);
	if (walk->status == ARM32_STOP_STACK)
		return classify_stack_error(walk, dump_size);
	return classify_code_error(walk);
}
