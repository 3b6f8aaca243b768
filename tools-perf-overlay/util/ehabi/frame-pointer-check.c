// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the user call chains of a kernel that follows frame pointers.
 *
 * Such a kernel reads an APCS frame record below r11, which few programs keep. A recording does not
 * say what produced its chains, and its events can differ in that, so decide for each chain: a
 * frame-pointer walk stores return addresses, whereas the kernel's walker and --call-graph ehabi
 * store the last byte of each call.
 */
#include "backend.h"

#include <stdint.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/string.h>

#include "dso-binary.h"
#include "truncation-stats.h"
#include "util/env.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/thread.h"

#define NR_DECISIVE_CALLERS	3

/* ARM32_STOP_CODE means that the code is unavailable, and ARM32_STOP_CHECK that it has no call. */
static enum arm32_unwind_status check_return_address(struct ehabi_walk *walk, u32 pc)
{
	struct ehabi_binary *binary = ehabi_walk__find_binary(walk, (pc & ~ARM32_THUMB) - 1);

	return binary ? ehabi_binary__check_call(binary, pc + walk->mapping.offset_bias) :
			ARM32_STOP_CHECK;
}

/* The last byte of a call is odd, and does not tell the instruction set. */
static enum arm32_unwind_status check_last_byte(struct ehabi_walk *walk, u32 addr)
{
	enum arm32_unwind_status status;

	if (addr % 2 == 0)
		return check_return_address(walk, addr) == ARM32_STOP_CODE ? ARM32_STOP_CODE :
									    ARM32_STOP_CHECK;

	status = check_return_address(walk, (addr + 1) | ARM32_THUMB);
	return status == ARM32_STOP_CHECK ? check_return_address(walk, addr + 1) : status;
}

static bool has_signal_rule(struct ehabi_walk *walk, u32 pc, enum ehabi_pc_type pc_type)
{
	const struct ehabi_rules *rules = ehabi_walk__find_rules(walk, pc, pc_type);

	for (int i = 0; i < rules->nr_candidates; i++) {
		if (rules->candidates[i].rule.kind == ARM32_RULE_SIGNAL)
			return true;
	}
	return rules->status == ARM32_STOP_CODE;
}

static bool may_be_signal_trampoline(struct ehabi_walk *walk, const u64 *frames, size_t index)
{
	u32 addr = frames[index];

	if (!index)
		return has_signal_rule(walk, addr, EHABI_PC_USER_SAMPLE);
	if (addr % 2)
		return false;
	return has_signal_rule(walk, addr, EHABI_PC_RETURN_ADDRESS) ||
	       has_signal_rule(walk, addr | ARM32_THUMB, EHABI_PC_RETURN_ADDRESS);
}

/*
 * Decide by the first caller in @frames that only one kind of walk can have stored. An unwinder
 * stores exact addresses for a signal trampoline and for the instruction that was interrupted.
 */
static bool is_frame_pointer_chain(struct ehabi_walk *walk, const u64 *frames, size_t nr_frames)
{
	bool has_ambiguous_frame = false;

	for (size_t i = 1; i < nr_frames; i++) {
		enum arm32_unwind_status status = check_last_byte(walk, frames[i]);

		if (status == ARM32_STOP_CODE)
			continue;
		if (status == ARM32_OK && check_return_address(walk, frames[i]) != ARM32_OK)
			return false;

		if (status == ARM32_OK || !ehabi_walk__find_binary(walk, frames[i]))
			has_ambiguous_frame = true;
		else if (!may_be_signal_trampoline(walk, frames, i) &&
			 !may_be_signal_trampoline(walk, frames, i - 1))
			return true;
	}
	return has_ambiguous_frame;
}

/* The kernel reads the caller's r11 at r11 - 12, and the return address at r11 - 4. */
static bool is_apcs_rule(const struct arm32_rule *rule)
{
	if (rule->kind != ARM32_RULE_CALL || rule->indirect || rule->pc % 4 ||
	    rule->r11 != rule->pc - 8)
		return false;
	return rule->base == ARM32_R11 ? rule->offset + rule->pc == -4 : rule->sp == rule->pc - 4;
}

static bool may_have_apcs_frame(struct ehabi_walk *walk, u32 pc, enum ehabi_pc_type pc_type)
{
	const struct ehabi_rules *rules = ehabi_walk__find_rules(walk, pc, pc_type);

	for (int i = 0; i < rules->nr_candidates; i++) {
		if (is_apcs_rule(&rules->candidates[i].rule))
			return true;
	}
	return rules->status == ARM32_STOP_CODE;
}

static size_t count_valid_frames(struct ehabi_walk *walk, const u64 *frames, size_t nr_frames)
{
	enum ehabi_pc_type pc_type = EHABI_PC_USER_SAMPLE;
	size_t count = 1;

	if (!is_frame_pointer_chain(walk, frames, nr_frames))
		return nr_frames;

	while (count < nr_frames && may_have_apcs_frame(walk, frames[count - 1], pc_type) &&
	       check_return_address(walk, frames[count]) != ARM32_STOP_CHECK) {
		pc_type = EHABI_PC_RETURN_ADDRESS;
		count++;
	}
	return count;
}

/*
 * Only ARM code has frame records, so a frame-pointer walk hardly starts with several odd
 * callers. This test needs no binaries, which may be slow to read, or from another build.
 */
static bool has_odd_callers(const u64 *frames, size_t nr_frames)
{
	size_t index = 1;

	while (index < nr_frames && index <= NR_DECISIVE_CALLERS && frames[index] % 2)
		index++;
	return index > NR_DECISIVE_CALLERS;
}

/* An arm64 kernel also runs 64-bit programs, which only their files identify. */
static bool is_32_bit_code(struct ehabi_walk *walk, struct perf_env *env, u32 pc)
{
	const struct ehabi_binary *binary;

	if (env && env->arch && strstarts(env->arch, "armv") && !strstarts(env->arch, "armv8"))
		return true;

	binary = ehabi_walk__find_binary(walk, pc);
	return binary && binary->sources.image;
}

/* Return the number of leading entries of @chain that are consistent with the code of @thread. */
u64 ehabi__count_valid_entries(struct thread *thread, const struct ip_callchain *chain)
{
	struct perf_env *env = maps__machine(thread__maps(thread))->env;
	struct ehabi_maps_walk maps_walk;
	size_t first = 0, nr_frames, nr_valid;
	const u64 *frames;

	/* With a thread stack, the chain has been synthesized from a branch trace. */
	if (!ehabi__supports_env(env) || thread__ts(thread))
		return chain->nr;

	while (first < chain->nr && chain->ips[first++] != PERF_CONTEXT_USER)
		;
	frames = &chain->ips[first];
	nr_frames = chain->nr - first;
	if (!nr_frames || frames[0] > UINT32_MAX)
		return chain->nr;

	nr_valid = nr_frames;
	if (nr_frames > 1 && !has_odd_callers(frames, nr_frames)) {
		ehabi_maps_walk__begin(&maps_walk, thread__maps(thread));
		if (is_32_bit_code(&maps_walk.walk, env, frames[0]))
			nr_valid = count_valid_frames(&maps_walk.walk, frames, nr_frames);
		ehabi_maps_walk__end(&maps_walk);
	}

	ehabi_truncation_stats__add_chain(&(struct ehabi_cause) {
		.kind = nr_valid < nr_frames ? EHABI_CAUSE_FRAME_POINTERS : EHABI_CAUSE_NONE,
	});
	return first + nr_valid;
}
