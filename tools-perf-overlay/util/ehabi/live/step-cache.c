// SPDX-License-Identifier: GPL-2.0
/*
 * Unwinds frames with simple rules by virtual address, without finding their mappings, and with
 * the state of the walk in registers. A step that is not certain to succeed changes nothing, and
 * ehabi_walk__step() then takes it with all of its checks.
 */
#include "step-cache.h"

#include <linux/hash.h>
#include <linux/kernel.h>

#include "../../../../lib/arm32_unwind/step/step.h"
#include "../walk.h"

static struct ehabi_step *get_step(struct ehabi_step_cache *cache, u32 generation, u32 pc)
{
	return &cache->steps[hash_32(pc + generation, EHABI_STEP_CACHE_BITS)];
}

static bool has_key(const struct ehabi_step *step, u32 generation, u32 pc)
{
	return step->pc == pc && step->generation == generation;
}

static u32 get_max_depth(const struct ehabi_step *step)
{
	u8 depth = max(step->r7_depth, step->r11_depth);

	return max(step->pc_depth, depth);
}

static bool encode_slot(s16 location, u8 *depth)
{
	*depth = -location;
	return location < 0 && location % 4 == 0 && *depth == -location;
}

static bool encode_optional_slot(s16 location, int reg, u8 *depth)
{
	return location == ARM32_LOC_REG(reg) || encode_slot(location, depth);
}

/* Set the members of the zero-initialized @step that describe @rules, or return false. */
static bool encode_rules(const struct ehabi_rules *rules, struct ehabi_step *step)
{
	const struct arm32_rule *rule = &rules->candidates[0].rule;

	step->base = ARM32_PC;
	if (rules->nr_candidates != 1)
		return rules->status == ARM32_STOP_OUTERMOST;
	if (!is_simple_rule(rule))
		return rule->kind == ARM32_RULE_OUTERMOST;

	step->base = rule->base;
	step->offset = rule->offset;
	if (!encode_slot(rule->pc, &step->pc_depth) ||
	    !encode_optional_slot(rule->r7, ARM32_R7, &step->r7_depth) ||
	    !encode_optional_slot(rule->r11, ARM32_R11, &step->r11_depth))
		return false;
	if (rule->base == ARM32_SP)
		return rule->offset % 4 == 0 && rule->offset >= (s32)get_max_depth(step);
	return rule->base == ARM32_R7 || rule->base == ARM32_R11;
}

/* Return the step for the current frame of @walk. On a miss, try to add it, and return NULL. */
static const struct ehabi_step *find_or_add_step(struct ehabi_step_cache *cache, u32 generation,
						 const struct ehabi_walk *walk)
{
	u32 pc = walk->core.regs[ARM32_PC];
	struct ehabi_step *step = get_step(cache, generation, pc);
	struct ehabi_step new_step = { .pc = pc, .generation = generation };

	if (!walk->core.is_return_address || !(walk->core.known & REG(ARM32_SP)))
		return NULL;
	if (has_key(step, generation, pc))
		return step;
	if (encode_rules(&walk->info->rules, &new_step))
		*step = new_step;
	return NULL;
}

/* 0 stands for an unknown value, as no frame can be at that address. */
static u32 get_optional_reg(const struct arm32_walk *core, int reg)
{
	return core->known & REG(reg) ? core->regs[reg] : 0;
}

static void set_optional_reg(struct arm32_walk *core, int reg, u32 value)
{
	core->regs[reg] = value;
	core->known |= value ? REG(reg) : 0;
}

static u32 load_slot(const void *cfa, u8 depth)
{
	return le32toh(*(const u32 *)(cfa - depth));
}

/*
 * Move the registers of @core, whose frame has @step, past the callers that are in @cache. Store
 * their addresses at @entry, and return the end. This leaves core->rule stale.
 */
static noinline u64 *take_cached_steps(struct ehabi_step_cache *cache, u32 generation,
				       const struct ehabi_step *step, struct arm32_walk *core,
				       u64 *entry)
{
	u32 r7 = get_optional_reg(core, ARM32_R7), r11 = get_optional_reg(core, ARM32_R11);
	const struct arm32_window *stack = &core->stack;
	/* Both sp and cfa are offsets in the stack dump. */
	u32 sp = core->regs[ARM32_SP] - stack->start;
	u64 *first = entry, *end = entry + core->frames_left;

	if (sp > stack->size)
		return entry;

	while (entry != end) {
		const struct ehabi_step *caller;
		u32 cfa = sp + step->offset, pc;

		if (unlikely(step->base != ARM32_SP)) {
			u32 base = step->base == ARM32_R7 ? r7 : step->base == ARM32_R11 ? r11 : 0;

			cfa = base + step->offset - stack->start;
			if (!base || cfa % 4 || cfa < sp + get_max_depth(step))
				break;
		}
		if (cfa > stack->size)
			break;

		pc = load_slot(stack->data + cfa, step->pc_depth);
		caller = get_step(cache, generation, pc);
		if (!has_key(caller, generation, pc))
			break;

		if (step->r7_depth)
			r7 = load_slot(stack->data + cfa, step->r7_depth);
		if (step->r11_depth)
			r11 = load_slot(stack->data + cfa, step->r11_depth);
		sp = cfa;
		step = caller;
		/* As in arm32_walk_get_address() */
		*entry++ = (pc & ~ARM32_THUMB) - 1;
	}

	if (entry != first) {
		core->known = REG(ARM32_SP) | REG(ARM32_PC);
		core->regs[ARM32_SP] = stack->start + sp;
		core->regs[ARM32_PC] = step->pc;
		set_optional_reg(core, ARM32_R7, r7);
		set_optional_reg(core, ARM32_R11, r11);
		core->frames_left -= entry - first;
	}
	return entry;
}

/*
 * Take all remaining steps of @walk, in a process whose mappings have @generation. Store the
 * address of each caller at @entry, and return the end.
 */
u64 *ehabi_step_cache__store_callers(struct ehabi_step_cache *cache, u32 generation,
				     struct ehabi_walk *walk, u64 *entry)
{
	struct arm32_walk *core = &walk->core;

	while (ehabi_walk__step(walk)) {
		const struct ehabi_step *step = find_or_add_step(cache, generation, walk);
		u64 *first;

		*entry++ = arm32_walk_get_address(core);
		if (!step)
			continue;

		first = entry;
		entry = take_cached_steps(cache, generation, step, core, entry);
		if (get_step(cache, generation, core->regs[ARM32_PC])->base == ARM32_PC) {
			walk->status = ARM32_STOP_OUTERMOST;
			break;
		}
		if (entry != first)
			core->rule_status = core->find_rule(core, core->regs[ARM32_PC], true,
							    &core->rule);
	}
	return entry;
}
