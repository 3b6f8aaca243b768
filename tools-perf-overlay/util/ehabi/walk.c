// SPDX-License-Identifier: GPL-2.0
/* Supplies rules to arm32_walk_step(), and validates multiple candidates against the stack. */
#include "walk.h"

#include <string.h>
#include <linux/kernel.h>

#include "../../../lib/arm32_unwind/step/step.h"
#include "util/debug.h"

#define VECTORS_PAGE		0xffff0000
#define MIN_PAGE_SIZE		4096

/* The sigpage has no file to identify the trampoline, so try both signal frame layouts. */
static void set_sigpage_rules(struct ehabi_rules *rules)
{
	rules->nr_candidates = 2;
	for (int siginfo = 0; siginfo < rules->nr_candidates; siginfo++) {
		struct ehabi_candidate *candidate = &rules->candidates[siginfo];

		arm32_init_signal_rule(&candidate->rule, siginfo);
		candidate->source = EHABI_SOURCE_SIGPAGE;
		candidate->is_fallback = siginfo;
	}
}

/* The trampoline is the first word of its mapping, which is then left in walk->mapping. */
static bool find_uretprobe(struct ehabi_walk *walk, u32 pc)
{
	if (pc % MIN_PAGE_SIZE)
		return false;
	if (ehabi_walk__find_binary(walk, pc) && ehabi_binary__is_uprobes(walk->mapping.binary))
		return true;
	ehabi_walk__find_binary(walk, pc - 1);
	return false;
}

static noinline struct ehabi_frame_info *create_frame_info(struct ehabi_walk *walk, u32 pc,
							   enum ehabi_pc_type pc_type)
{
	bool is_uretprobe = pc_type == EHABI_PC_RETURN_ADDRESS && find_uretprobe(walk, pc);
	struct ehabi_binary *binary = walk->mapping.binary;
	struct ehabi_frame_info *info = &walk->uncached_info;
	struct ehabi_rules *rules = &info->rules;

	*info = (struct ehabi_frame_info) {};
	if (pc >= VECTORS_PAGE && pc_type != EHABI_PC_RETURN_ADDRESS) {
		ehabi_sources__find_rules(&(struct ehabi_sources) {}, pc, pc_type, rules);
	} else if (is_uretprobe) {
		rules->status = ARM32_STOP_CODE;
	} else if (binary && binary->type == EHABI_BINARY_SIGPAGE) {
		set_sigpage_rules(rules);
	} else if (binary) {
		info = ehabi_binary__add_frame_info(binary, pc + walk->mapping.offset_bias, pc_type,
						    info);
	} else {
		rules->status = ARM32_STOP_CHECK;
	}
	return info;
}

static __always_inline struct ehabi_frame_info *find_frame_info(struct ehabi_walk *walk, u32 pc,
								enum ehabi_pc_type pc_type)
{
	u32 addr = pc_type == EHABI_PC_RETURN_ADDRESS ? (pc & ~ARM32_THUMB) - 1 : pc;
	struct ehabi_binary *binary = ehabi_walk__find_binary(walk, addr);
	struct ehabi_frame_info *info = NULL;

	if (binary)
		info = ehabi_cache__find(&binary->frame_infos[pc_type],
					 pc + walk->mapping.offset_bias);
	return info ?: create_frame_info(walk, pc, pc_type);
}

/* Return the rules for @pc without stepping. They are valid until the next lookup. */
const struct ehabi_rules *ehabi_walk__find_rules(struct ehabi_walk *walk, u32 pc,
						 enum ehabi_pc_type pc_type)
{
	return &find_frame_info(walk, pc, pc_type)->rules;
}

static __always_inline enum ehabi_pc_type get_pc_type(const struct ehabi_walk *walk,
						      bool is_return_address)
{
	if (is_return_address)
		return EHABI_PC_RETURN_ADDRESS;
	return walk->crossed_signal_frame ? EHABI_PC_SIGNAL : walk->first_pc_type;
}

static __always_inline enum arm32_unwind_status find_rule(struct arm32_walk *core, u32 pc,
							  bool is_return_address,
							  struct arm32_rule *rule)
{
	struct ehabi_walk *walk = container_of(core, struct ehabi_walk, core);
	struct ehabi_frame_info *info;

	if (!is_return_address)
		walk->crossed_signal_frame = core->known & ARM32_KNOWN_CPSR;

	info = find_frame_info(walk, pc, get_pc_type(walk, is_return_address));
	walk->info = info;
	if (info->rules.nr_candidates)
		*rule = info->rules.candidates[0].rule;
	else
		*rule = (struct arm32_rule) {};
	return info->rules.status;
}

static enum arm32_unwind_status find_reg_rule(struct arm32_walk *core, u32 reg,
					      struct arm32_rule *rule)
{
	struct ehabi_walk *walk = container_of(core, struct ehabi_walk, core);
	struct ehabi_binary *binary = ehabi_walk__find_binary(walk, arm32_walk_get_address(core));

	if (!binary)
		return ARM32_STOP_NO_RULE;
	return ehabi_binary__find_reg_rule(binary, core->regs[ARM32_PC] + walk->mapping.offset_bias,
					   get_pc_type(walk, core->is_return_address), reg, rule);
}

/* If the caller's code is unavailable, the lookup of its rule decides whether it is a frame. */
static enum arm32_unwind_status check_caller(struct arm32_walk *core, u32 pc)
{
	struct ehabi_walk *walk = container_of(core, struct ehabi_walk, core);
	struct ehabi_binary *binary = ehabi_walk__find_binary(walk, (pc & ~ARM32_THUMB) - 1);

	if (!binary || !binary->sources.image)
		return ARM32_OK;
	return ehabi_binary__check_caller(binary, pc + walk->mapping.offset_bias,
					  core->regs[ARM32_PC] - pc, &core->rule);
}

static enum arm32_unwind_status apply_candidate(struct ehabi_walk *walk,
						const struct ehabi_candidate *candidate)
{
	walk->source = candidate->source;
	walk->core.rule = candidate->rule;
	return arm32_walk_step(&walk->core);
}

/* The result of a step. Unless @status is ARM32_OK, @sp and @pc are still the callee's. */
struct step_result {
	enum arm32_unwind_status status;
	u32 sp;
	u32 pc;
};

static struct step_result try_candidate(struct ehabi_walk *walk,
					const struct ehabi_candidate *candidate)
{
	struct arm32_walk saved_core = walk->core;
	struct step_result result = { .status = apply_candidate(walk, candidate) };

	result.sp = walk->core.regs[ARM32_SP];
	result.pc = walk->core.regs[ARM32_PC];
	walk->core = saved_core;
	return result;
}

/*
 * A return address of 0 terminates some stacks, but is also the most common result of an
 * incorrect rule. A register that the sample lacks does not invalidate a rule. At a return
 * address, a rule that needs an unknown register comes from a table, and code analysis can
 * provide one that does not.
 */
static bool is_candidate_invalid(const struct ehabi_walk *walk,
				 const struct ehabi_candidate *candidate,
				 enum arm32_unwind_status status)
{
	return status == ARM32_STOP_CHECK ||
	       (status == ARM32_STOP_REGISTER && walk->core.is_return_address) ||
	       (status == ARM32_STOP_OUTERMOST && candidate->rule.kind != ARM32_RULE_OUTERMOST);
}

/* Step only if all candidates that are valid for the sampled stack give the same caller. */
static noinline enum arm32_unwind_status step_with_candidates(struct ehabi_walk *walk)
{
	const struct ehabi_candidate *chosen = NULL;
	struct step_result chosen_result = {};
	struct ehabi_rules rules;

	memcpy(&rules, &walk->info->rules, ehabi_rules__get_size(&walk->info->rules));
	for (int i = 0; i < rules.nr_candidates; i++) {
		const struct ehabi_candidate *candidate = &rules.candidates[i];
		struct step_result result;

		if (chosen && candidate->is_fallback)
			break;

		result = try_candidate(walk, candidate);
		if (is_candidate_invalid(walk, candidate, result.status))
			continue;

		if (!chosen || (result.status && !chosen_result.status)) {
			chosen = candidate;
			chosen_result = result;
		} else if (!chosen_result.status &&
			   (result.sp != chosen_result.sp || result.pc != chosen_result.pc)) {
			ehabi_walk__find_binary(walk, arm32_walk_get_address(&walk->core));
			walk->rules_conflict = true;
			return ARM32_STOP_NO_RULE;
		}
	}
	return apply_candidate(walk, chosen ?: &rules.candidates[0]);
}

/* Begin at the sampled pc. @in_kernel: the sample was taken in kernel mode. */
void ehabi_walk__start(struct ehabi_walk *walk, bool in_kernel)
{
	walk->first_pc_type = in_kernel ? EHABI_PC_KERNEL_ENTRY : EHABI_PC_USER_SAMPLE;
	walk->core.find_rule = find_rule;
	walk->core.find_reg_rule = find_reg_rule;
	walk->core.check_caller = check_caller;
	arm32_walk_start(&walk->core);
}

/* Move to the caller, or return false and set walk->status to the reason. */
bool ehabi_walk__step(struct ehabi_walk *walk)
{
	const struct ehabi_rules *rules = &walk->info->rules;

	if (likely(rules->nr_candidates == 1)) {
		walk->source = rules->candidates[0].source;
		walk->status = unwind_next_frame(&walk->core, find_rule);
	} else {
		walk->status = rules->nr_candidates ? step_with_candidates(walk) : rules->status;
	}
	return !walk->status;
}

/* Print the result of the last step, which started from @addr in @function. */
void ehabi_walk__debug_print(const struct ehabi_walk *walk, u32 addr, const char *function)
{
	static const char * const source_names[] = {
		[EHABI_SOURCE_EXIDX]		= ".ARM.exidx",
		[EHABI_SOURCE_DEBUG_FRAME]	= ".debug_frame",
		[EHABI_SOURCE_CODE]		= "code analysis",
		[EHABI_SOURCE_SIGPAGE]		= "the signal frame",
	};
	static const char * const stop_reasons[ARM32_NR_STOPS] = {
		[ARM32_STOP_OUTERMOST]	= "outermost frame",
		[ARM32_STOP_SYNTHETIC_RETURN] = "first function of a coroutine",
		[ARM32_STOP_DEPTH]	= "depth limit",
		[ARM32_STOP_STACK]	= "stack dump exhausted",
		[ARM32_STOP_CODE]	= "unreadable code",
		[ARM32_STOP_NO_RULE]	= "no rule",
		[ARM32_STOP_REGISTER]	= "unknown register",
		[ARM32_STOP_CHECK]	= "invalid caller",
		[ARM32_STOP_BUDGET]	= "budget exhausted",
		[ARM32_STOP_FAULT]	= "code not resident",
		[ARM32_STOP_LOOKUP_BUDGET] = "budget exhausted before lookup",
	};
	enum arm32_unwind_status status = walk->status;
	const char *reason = walk->rules_conflict ? "conflicting rules" : stop_reasons[status];

	pr_debug("ehabi: %#x %s: %s %s\n", addr, function, status ? "stop:" : "caller from",
		 status ? reason : source_names[walk->source]);
}
