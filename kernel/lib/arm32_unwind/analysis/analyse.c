// SPDX-License-Identifier: GPL-2.0
/*
 * Derives the rule for an address from the code around it.
 *
 * An epilogue is the most reliable source, as the program depends on its correctness
 * (epilogue.c). If no return is reachable, the prologue is the fallback (prologue.c).
 *
 * Frame records need no special case. APCS, GCC and clang each point r7 or r11 at a different
 * offset, and memory shows neither the layout nor whether the record belongs to the current
 * function. The code that builds or removes a record shows both, and yields a rule based on
 * that register.
 */
#include "../decode/encodings.h"
#include "budget.h"
#include "conditional.h"
#include "epilogue.h"
#include "fetch.h"
#include "generated.h"
#include "patterns.h"
#include "prologue.h"
#include "range_cache.h"
#include "rule.h"
#include "sigreturn.h"
#include "stack_switch.h"

/* Documentation/arch/arm/kernel_user_helpers.rst */
#define KUSER_CMPXCHG64		0xffff0f60
#define KUSER_MEMORY_BARRIER	0xffff0fa0
#define KUSER_END		0xffff1000

/* The fixed work before and after the search */
#define START_COST		64

/* Offsets from the CFA in a frame that starts with a saved {sp, lr, pc} */
#define SAVED_REGS_SP_OFFSET	(-12)
#define SAVED_REGS_LR_OFFSET	(-8)

/**
 * arm32_get_scratch_size() - the size of the working memory for an analysis
 *
 * Return: the number of bytes, which is under 10 KiB.
 */
size_t arm32_get_scratch_size(void)
{
	return sizeof(struct arm32_scratch);
}

/* The kuser helpers are frameless leaves, except cmpxchg64, whose pushes vary by kernel. */
static enum arm32_unwind_status make_kuser_rule(u32 pc, u32 tracked_reg, struct arm32_rule *rule)
{
	if (pc > KUSER_CMPXCHG64 && pc < KUSER_MEMORY_BARRIER)
		return ARM32_STOP_NO_RULE;
	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL,
		.base = ARM32_SP,
		.sp = ARM32_LOC_CFA,
		.pc = ARM32_LOC_REG(ARM32_LR),
		.r7 = ARM32_LOC_REG(tracked_reg),
		.r11 = ARM32_LOC_REG(ARM32_R11),
	};
	return ARM32_OK;
}

/**
 * arm32_fixup_undef_pc() - correct the saved user pc of a task that is in the kernel
 * @code: the program's code
 * @pc: the task's saved pc, which is moved back if it is inside an instruction
 *
 * An undefined instruction exception saves a pc 2 or 4 bytes past the start of an
 * instruction that has not run, and arch/arm enables interrupts before it corrects
 * that. Breakpoints raise one, as does the first use of the VFP after a context switch.
 *
 * Return: false if @pc follows such an instruction and it is unknown whether that has changed sp.
 */
bool arm32_fixup_undef_pc(struct arm32_window *code, u32 *pc)
{
	bool thumb = *pc & ARM32_THUMB;
	u32 distance;
	u16 halfword;

	for (distance = 2; distance <= (thumb ? 4 : 2); distance += 2) {
		if (!read_halfword(code, *pc - distance, &halfword))
			break;
		/*
		 * Ignore the condition: a uprobe's breakpoint has that of the original
		 * instruction.
		 */
		if (!thumb)
			halfword = COND_AL << 12 | get_bits(halfword, 11, 0);
		if (matches_pattern(halfword, thumb ? T16_BREAKPOINT : A32_HIGH_BREAKPOINT))
			return false;
		if (matches_pattern(halfword, VPUSH) || matches_pattern(halfword, VPOP)) {
			if (!thumb || distance == 4)
				return false;
			*pc -= 2;
			break;
		}
	}
	return true;
}

/* Makes the rule for code from which no return is reachable. */
static bool find_noreturn_rule(struct arm32_analysis *analysis, u32 pc, bool is_return_address,
			       enum arm32_search_result search_result, struct arm32_rule *rule)
{
	if (arm32_find_prologue(analysis, pc, is_return_address, search_result, rule))
		return true;
	if (is_generated_arm(analysis, pc) || !arm32_follows_stack_load(analysis, pc))
		return false;
	analysis->scratch->lost_sp = true;
	*rule = (struct arm32_rule){ .kind = ARM32_RULE_OUTERMOST };
	return is_return_address;
}

static bool find_rule(struct arm32_analysis *analysis, u32 pc, bool is_return_address,
		      struct arm32_rule *rule)
{
	struct arm32_path *path = &analysis->scratch->path;
	enum arm32_search_result search_result;
	u8 cond, skip = 0;
	u16 written_regs = 0;

	*path = (struct arm32_path){ .pc = pc, .assumed_cond = COND_AL };
	if (!is_return_address && !arm32_init_path_condition(analysis, path, &written_regs, &skip))
		return false;
	/* Unlike a failed fetch on one path, this one is not cleared by a later return. */
	analysis->code.read_failed |= analysis->scratch->fetch_failed;
	cond = path->assumed_cond;

	if (!arm32_find_return(analysis, is_return_address, rule, &search_result))
		return !skip && !written_regs &&
		       find_noreturn_rule(analysis, pc, is_return_address, search_result, rule);
	if (written_regs && written_regs & arm32_get_rule_inputs(rule))
		return false;
	if (!is_return_address && arm32_is_nonlocal_jump(analysis, pc, rule)) {
		analysis->scratch->lost_sp = true;
		return false;
	}
	if (is_return_address && !rule->indirect && rule->pc == SAVED_REGS_LR_OFFSET &&
	    arm32_is_eh_register_save(analysis, pc))
		rule->saved_regs_offset = SAVED_REGS_SP_OFFSET;
	if (skip) {
		rule->cond = cond;
		rule->skip = skip;
	}
	return true;
}

/* Checks that a rule can apply to @pc. */
static enum arm32_unwind_status check_pc(struct arm32_analysis *analysis, u32 pc,
					 bool is_return_address)
{
	enum arm32_unwind_status status;
	struct arm32_insn insn;

	if (is_return_address) {
		status = arm32_check_call(&analysis->code, pc);
		if (status != ARM32_STOP_CHECK)
			return status;
		if (arm32_is_continuation(analysis, pc))
			return ARM32_OK;
		if (arm32_is_synthetic_return(analysis, pc))
			return ARM32_STOP_SYNTHETIC_RETURN;
		return analysis->nofault && analysis->code.read_failed ? ARM32_STOP_CODE : status;
	}
	if (!arm32_decode(&analysis->code, pc, &insn))
		return ARM32_STOP_CODE;
	/* A breakpoint may hide any instruction. */
	if (insn.op == OP_TRAP && arm32_fetch_insn(analysis, pc, &insn) && insn.op == OP_TRAP)
		return analysis->nofault && analysis->code.read_failed ? ARM32_STOP_FAULT :
									 ARM32_STOP_NO_RULE;
	return ARM32_OK;
}

static enum arm32_unwind_status derive_rule(struct arm32_analysis *analysis, u32 pc,
					    bool is_return_address, u32 tracked_reg,
					    struct arm32_rule *rule)
{
	enum arm32_unwind_status status;
	bool found;

	*rule = (struct arm32_rule){ .kind = ARM32_RULE_NONE };
	charge_budget(analysis, START_COST);
	analysis->code.read_failed = false;
	analysis->scratch->fetch_failed = false;
	analysis->scratch->lost_sp = false;
	analysis->scratch->state.tracked_reg = tracked_reg;
	if (!is_return_address && pc >= KUSER_CMPXCHG64 && pc < KUSER_END)
		return make_kuser_rule(pc, tracked_reg, rule);
	if (arm32_find_sigreturn(&analysis->code, pc, is_return_address, rule))
		return ARM32_OK;

	status = check_pc(analysis, pc, is_return_address);
	if (status)
		return status;

	found = find_rule(analysis, pc, is_return_address, rule);

	/* An incomplete search may have missed code that contradicts the rule. */
	if (!has_budget(analysis))
		status = ARM32_STOP_BUDGET;
	else if (analysis->nofault &&
		 (analysis->code.read_failed || analysis->scratch->fetch_failed))
		status = ARM32_STOP_FAULT;
	else if (!found)
		status = ARM32_STOP_NO_RULE;
	if (!status && analysis->cache_insert && tracked_reg == ARM32_R7) {
		arm32_cache_path_rules(analysis, rule);
		/* Fail, so that a retry with a larger budget caches the other ranges. */
		if (!has_budget(analysis))
			status = ARM32_STOP_BUDGET;
	}
	if (status)
		*rule = (struct arm32_rule){
			.kind = ARM32_RULE_NONE,
			.sp = analysis->scratch->lost_sp ? ARM32_LOC_UNDEFINED : 0,
		};
	return status;
}

/**
 * arm32_analyse() - derive a rule from machine code
 * @analysis: the code, the working memory and the budget
 * @pc: the address that needs a rule, with ARM32_THUMB for Thumb
 * @is_return_address: @pc is a return address, not an interrupted instruction
 * @rule: the result. On failure its kind is ARM32_RULE_NONE, and its sp is ARM32_LOC_UNDEFINED
 *	if the code switches stacks, which an unwind table that is based on sp cannot describe.
 *
 * Return:
 * * ARM32_OK
 * * ARM32_STOP_CHECK	- neither a call nor a signal returns to @pc
 * * ARM32_STOP_SYNTHETIC_RETURN - likewise, but @pc marks the end of a coroutine's stack
 * * ARM32_STOP_CODE	- the code at @pc is unreadable
 * * ARM32_STOP_NO_RULE	- no rule can be derived from the code
 * * ARM32_STOP_BUDGET	- a larger budget may give a rule
 * * ARM32_STOP_FAULT	- @analysis is nofault, and code that it needs is unreadable
 */
enum arm32_unwind_status arm32_analyse(struct arm32_analysis *analysis, u32 pc,
				       bool is_return_address, struct arm32_rule *rule)
{
	return derive_rule(analysis, pc, is_return_address, ARM32_R7, rule);
}

/**
 * arm32_analyse_reg() - find where the caller's value of another register is
 * @analysis: as for arm32_analyse(). Its cache is not used.
 * @pc: likewise
 * @is_return_address: likewise
 * @reg: a register from r0 to ip, other than r7 and r11
 * @rule: the result, whose member pc is the location of @reg
 *
 * Return: as arm32_analyse().
 */
enum arm32_unwind_status arm32_analyse_reg(struct arm32_analysis *analysis, u32 pc,
					   bool is_return_address, u32 reg, struct arm32_rule *rule)
{
	enum arm32_unwind_status status = derive_rule(analysis, pc, is_return_address, reg, rule);

	rule->pc = rule->skip ? ARM32_LOC_UNDEFINED : rule->r7;
	return status;
}
