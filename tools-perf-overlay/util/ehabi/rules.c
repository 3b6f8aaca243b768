// SPDX-License-Identifier: GPL-2.0
/*
 * Collects the candidate rules for an address from every source.
 *
 * No source is reliable alone. An .ARM.exidx entry also covers the following functions
 * that have no entry, and describes neither prologues nor epilogues. Assembly may annotate
 * only some of its pushes. clang's .debug_frame omits epilogues. Code analysis can decode
 * data as code. So keep all distinct rules, and let walk.c validate them against the
 * sampled stack.
 */
#include "rules.h"

#include "../../../lib/arm32_unwind/regs.h"
#include "code-analysis.h"
#include "debug-frame.h"
#include "image.h"
#include "opcodes.h"

/* Startup code, such as ld.so's, makes its calls within this many bytes of the entry point. */
#define ENTRY_CODE_SIZE	128

/*
 * Take ownership of both images. @image must have passed ehabi_image__validate_segments().
 * Return NULL, or an error message if the unwind index is invalid; the other sources
 * remain usable.
 */
const char *ehabi_sources__init(struct ehabi_sources *sources, struct ehabi_image *image,
				struct ehabi_image *debug_image)
{
	*sources = (struct ehabi_sources) { .image = image, .debug_image = debug_image };

	ehabi_isa_map__init(&sources->isa_map, debug_image ?: image);
	if (debug_image)
		sources->debug_frame = ehabi_debug_frame__open(debug_image);
	if (!sources->debug_frame)
		sources->debug_frame = ehabi_debug_frame__open(image);
	return ehabi_index__init(&sources->index, image);
}

void ehabi_sources__exit(struct ehabi_sources *sources)
{
	ehabi_cache__clear(&sources->spans);
	ehabi_cache__clear(&sources->reg_rules);
	ehabi_debug_frame__close(sources->debug_frame);
	ehabi_isa_map__exit(&sources->isa_map);
	ehabi_image__delete(sources->debug_image);
	ehabi_image__delete(sources->image);
}

static enum arm32_unwind_status analyse_code(struct ehabi_sources *sources, u32 pc,
					     bool is_return_address, struct arm32_rule *rule)
{
	return ehabi_code__find_rule(sources->image, &sources->spans, pc, is_return_address, rule);
}

static void add_candidate(struct ehabi_rules *rules, const struct arm32_rule *rule,
			  enum ehabi_source source, bool is_fallback)
{
	struct arm32_rule confirmed_rule = *rule;

	/* A table that agrees with a guess confirms it. */
	if (rule->guess == ARM32_GUESS_PROLOGUE) {
		confirmed_rule.guess = ARM32_GUESS_NONE;
		confirmed_rule.prologue_distance = 0;
	}
	for (int i = 0; i < rules->nr_candidates; i++) {
		if (ehabi_is_same_rule(&rules->candidates[i].rule, &confirmed_rule))
			return;
	}
	rules->candidates[rules->nr_candidates++] = (struct ehabi_candidate) {
		.rule = *rule,
		.source = source,
		.is_fallback = is_fallback,
	};
}

/* A table entry for assembly without unwind annotations also gives this rule. */
static bool returns_through_lr(const struct arm32_rule *rule)
{
	return rule->kind == ARM32_RULE_CALL && rule->pc == ARM32_LOC_REG(ARM32_LR);
}

/*
 * Tables describe neither signal frames, nor saved registers that a callee overwrites, nor a
 * subroutine within a function that keeps its return address in a register.
 */
static bool needs_code_analysis(const struct arm32_rule *rule)
{
	return rule->kind == ARM32_RULE_SIGNAL || arm32_rule_has_saved_regs(rule) ||
	       (rule->kind == ARM32_RULE_CALL && get_location_inputs(rule->pc) & ~REG(ARM32_LR));
}

/* The table of assembly that switches stacks seldom shows that, and gives a stale frame. */
static bool ignores_stack_switch(const struct arm32_rule *table_rule,
				 const struct arm32_rule *code_rule)
{
	return code_rule->kind == ARM32_RULE_NONE && code_rule->sp == ARM32_LOC_UNDEFINED &&
	       table_rule->kind == ARM32_RULE_CALL && table_rule->base == ARM32_SP &&
	       !table_rule->indirect;
}

static void find_return_address_rules(struct ehabi_sources *sources, u32 pc,
				      struct ehabi_rules *rules)
{
	u32 call_addr = (pc & ~ARM32_THUMB) - 1;
	struct arm32_rule code_rule, rule;
	struct ehabi_opcodes opcodes;

	/* The analysis also verifies that @pc follows a call or is a signal trampoline. */
	rules->status = analyse_code(sources, pc, true, &code_rule);
	if (rules->status == ARM32_STOP_CHECK || rules->status == ARM32_STOP_CODE ||
	    rules->status == ARM32_STOP_SYNTHETIC_RETURN)
		return;

	if (!needs_code_analysis(&code_rule)) {
		if (ehabi_index__find_opcodes(&sources->index, call_addr, &opcodes) &&
		    ehabi_opcodes__build_rule(&opcodes, &rule) && !returns_through_lr(&rule) &&
		    !ignores_stack_switch(&rule, &code_rule))
			add_candidate(rules, &rule, EHABI_SOURCE_EXIDX, false);
		if (ehabi_debug_frame__find_rule(sources->debug_frame, call_addr, &rule) &&
		    !returns_through_lr(&rule) && !ignores_stack_switch(&rule, &code_rule))
			add_candidate(rules, &rule, EHABI_SOURCE_DEBUG_FRAME, false);
	}
	if (!rules->status)
		add_candidate(rules, &code_rule, EHABI_SOURCE_CODE, false);
}

/*
 * Samples have no CPSR, so add the rules for both outcomes of a conditional epilogue. Return the
 * rule for @pc itself.
 */
static struct arm32_rule add_analysis_candidates(struct ehabi_sources *sources, u32 pc,
						 struct ehabi_rules *rules)
{
	struct arm32_rule rule, skipped_rule;

	rules->status = analyse_code(sources, pc, false, &rule);
	if (!rules->status && rule.skip) {
		rules->status = analyse_code(sources, pc + rule.skip, false, &skipped_rule);
		rule.skip = 0;
		skipped_rule.skip = 0;
		if (!rules->status)
			add_candidate(rules, &skipped_rule, EHABI_SOURCE_CODE, false);
	}
	if (!rules->status)
		add_candidate(rules, &rule, EHABI_SOURCE_CODE, false);
	return rule;
}

static enum ehabi_isa find_isa(struct ehabi_sources *sources, u32 pc, enum ehabi_pc_type pc_type)
{
	enum ehabi_isa isa;

	if (pc % 4)
		return EHABI_ISA_THUMB;
	if (pc_type == EHABI_PC_SIGNAL || !sources->image)
		return EHABI_ISA_ARM;

	isa = ehabi_isa_map__find_isa(&sources->isa_map, pc);
	return isa == EHABI_ISA_EITHER ? ehabi_isa__detect_from_code(sources->image, pc) : isa;
}

static bool is_entry_code(const struct ehabi_image *image, u32 pc)
{
	return image && !image->is_generated && image->entry &&
	       pc - image->entry < ENTRY_CODE_SIZE;
}

static void find_interrupted_pc_rules(struct ehabi_sources *sources, u32 pc,
				      enum ehabi_pc_type pc_type, struct ehabi_rules *rules)
{
	enum ehabi_isa isa = find_isa(sources, pc, pc_type);
	struct arm32_rule rule, code_rule = {};

	if (isa == EHABI_ISA_THUMB)
		pc |= ARM32_THUMB;
	if (pc_type == EHABI_PC_KERNEL_ENTRY && !ehabi_code__fixup_undef_pc(sources->image, &pc)) {
		rules->status = ARM32_STOP_REGISTER;
		return;
	}

	/* Startup code has no rule that could contradict one from the wrong instruction set. */
	if (isa == EHABI_ISA_EITHER && is_entry_code(sources->image, pc)) {
		rules->status = ARM32_STOP_NO_RULE;
		return;
	}

	if (isa & EHABI_ISA_THUMB)
		code_rule = add_analysis_candidates(sources, pc | ARM32_THUMB, rules);
	if (isa & EHABI_ISA_ARM)
		code_rule = add_analysis_candidates(sources, pc, rules);

	if (ehabi_debug_frame__find_rule(sources->debug_frame, pc & ~ARM32_THUMB, &rule) &&
	    !(returns_through_lr(&rule) && !rule.offset) &&
	    !ignores_stack_switch(&rule, &code_rule))
		add_candidate(rules, &rule, EHABI_SOURCE_DEBUG_FRAME, true);
}

/* @sources is zero-initialized for the kuser helpers, which have no file. */
void ehabi_sources__find_rules(struct ehabi_sources *sources, u32 pc, enum ehabi_pc_type pc_type,
			       struct ehabi_rules *rules)
{
	rules->nr_candidates = 0;
	if (pc_type == EHABI_PC_RETURN_ADDRESS)
		find_return_address_rules(sources, pc, rules);
	else
		find_interrupted_pc_rules(sources, pc, pc_type, rules);

	/* The analysis treats a failed read as unmapped code, so discard its result. */
	if (sources->image && sources->image->error_message) {
		rules->nr_candidates = 0;
		rules->status = ARM32_STOP_CODE;
	} else if (rules->nr_candidates) {
		rules->status = ARM32_OK;
	} else if (rules->status == ARM32_STOP_NO_RULE && is_entry_code(sources->image, pc)) {
		rules->status = ARM32_STOP_OUTERMOST;
	}
}

/* Tables are not used, as those of the assembly that needs this seldom list every register. */
enum arm32_unwind_status ehabi_sources__find_reg_rule(struct ehabi_sources *sources, u32 pc,
						      enum ehabi_pc_type pc_type, u32 reg,
						      struct arm32_rule *rule)
{
	bool is_return_address = pc_type == EHABI_PC_RETURN_ADDRESS;
	enum ehabi_isa isa = is_return_address ? EHABI_ISA_ARM : find_isa(sources, pc, pc_type);

	/* The step took its rule from whichever instruction set gave one. */
	if (isa == EHABI_ISA_EITHER) {
		bool has_arm_rule = !analyse_code(sources, pc, false, rule);

		if (has_arm_rule == !analyse_code(sources, pc | ARM32_THUMB, false, rule))
			return ARM32_STOP_NO_RULE;
		isa = has_arm_rule ? EHABI_ISA_ARM : EHABI_ISA_THUMB;
	}
	if (isa == EHABI_ISA_THUMB)
		pc |= ARM32_THUMB;
	return ehabi_code__find_reg_rule(sources->image, &sources->reg_rules, pc, is_return_address,
					 reg, rule);
}
