// SPDX-License-Identifier: GPL-2.0
/* Walks the user stack of current, within a sample or in task context. */
#include <linux/perf_callchain_state.h>
#include <linux/slab.h>

#include <asm/irq_regs.h>

#include "fast_path.h"
#include "frame_run.h"
#include "lookup.h"
#include "uaccess.h"
#include "unwind.h"
#include "uprobes.h"

#define FAULTABLE_BUDGET	(2 * ARM32_FULL_BUDGET)

/* After a shorter chain, saving the frames of the next is unlikely to pay. */
#define DEEP_CHAIN_LENGTH	24

struct sample_walker {
	bool is_busy;
	struct frame_run run;
	struct user_walker walker;
};

static struct sample_walker __percpu *sample_walkers;

/* A walker is too large for a slab, so allocating one for each faultable unwind is slow. */
static struct user_walker *spare_walker;

/* An interrupt from user mode saves an exact pc, and the pc is exact again on return there. */
static bool validate_pc(struct user_walker *walker, struct pt_regs *regs)
{
	if (!IS_ENABLED(CONFIG_ARM) || is_faultable(walker) || walker->probe ||
	    regs == get_irq_regs())
		return true;
	user_unwind_reset_code_window(walker, false);
	return arm32_fixup_undef_pc(&walker->analysis.code, &walker->walk.regs[ARM32_PC]);
}

/* The caller sets the budget, miss_policy and probe of @walker. Returns the reason for stopping. */
static enum arm32_unwind_status walk_stack(struct user_walker *walker, struct pt_regs *regs,
					   u64 *callers, u32 *nr_callers)
{
	struct arm32_walk *walk = &walker->walk;
	enum arm32_unwind_status status;
	u64 *caller = callers;

	arch_user_unwind_set_regs(walk, regs);
	walk->known = ARM32_KNOWN_REGS | ARM32_KNOWN_CPSR;
	walk->frames_left = *nr_callers;
	walk->find_rule = user_unwind_find_rule;
	walk->find_reg_rule = user_unwind_find_reg_rule;
	walk->check_caller = user_unwind_check_caller;
	walk->fix_return = NULL;
	user_unwind_init_cursor(&walker->region);
	user_unwind_init_windows(walker);

	*nr_callers = 0;
	if (!user_unwind_init_uprobe_state(walker, regs) || !validate_pc(walker, regs))
		return ARM32_STOP_NO_RULE;

	arm32_walk_start(walk);
	for (;; *caller++ = arm32_walk_get_address(walk)) {
		if (walker->packed_rule && !walk->rule_status && walk->known & BIT(ARM32_SP))
			caller = user_unwind_cached_frames(walker, caller);
		status = arm32_walk_step(walk);
		if (status)
			break;
	}
	*nr_callers = caller - callers;
	return status;
}

/*
 * Takes the walker of this CPU. The caller has disabled interrupts, so only an NMI or a probe on
 * the walker can find it busy.
 */
struct user_walker *user_unwind_get_cpu_walker(void)
{
	struct sample_walker *state;

	/* Pairs with arch_perf_callchain_alloc(). */
	if (!smp_load_acquire(&arch_perf_callchain_active))
		return NULL;
	state = this_cpu_ptr(sample_walkers);
	if (state->is_busy)
		return NULL;
	state->is_busy = true;
	barrier();
	return &state->walker;
}

void user_unwind_put_cpu_walker(struct user_walker *walker)
{
	barrier();
	container_of(walker, struct sample_walker, walker)->is_busy = false;
}

/* Appends the callers of @regs to @entry, from any context. */
enum arm32_unwind_status user_unwind_sample(struct perf_callchain_entry_ctx *entry,
					    struct pt_regs *regs, struct sample_unwind *unwind)
{
	enum arm32_unwind_status status = ARM32_STOP_NO_RULE;
	u32 nr_callers = entry->max_stack - entry->nr;
	struct user_walker *walker;
	unsigned long flags;

	if (entry->nr >= entry->max_stack || entry->contexts_maxed)
		return ARM32_STOP_DEPTH;

	local_irq_save(flags);
	walker = user_unwind_get_cpu_walker();
	if (walker) {
		walker->analysis.budget = unwind->budget;
		walker->miss_policy = unwind->miss_policy;
		walker->probe = NULL;
		/* The walk keeps to the limit that perf_callchain_store() would check again. */
		status = walk_stack(walker, regs, &entry->entry->ip[entry->entry->nr], &nr_callers);
		entry->entry->nr += nr_callers;
		entry->nr += nr_callers;
		walker->saved_run = nr_callers < DEEP_CHAIN_LENGTH ? NULL :
				    &container_of(walker, struct sample_walker, walker)->run;
		unwind->needs_scan = walker->region.needs_scan;
		user_unwind_put_cpu_walker(walker);
	}
	local_irq_restore(flags);
	return status;
}

static struct user_walker *get_faultable_walker(void)
{
	return xchg(&spare_walker, NULL) ?: kmalloc(get_walker_size(), GFP_KERNEL | __GFP_NOWARN);
}

static void put_faultable_walker(struct user_walker *walker)
{
	/* user_unwind_free_walkers() runs a grace period after the flag has been cleared. */
	rcu_read_lock();
	if (!READ_ONCE(arch_perf_callchain_active) || cmpxchg(&spare_walker, NULL, walker))
		kfree(walker);
	rcu_read_unlock();
}

/**
 * user_unwind_faultable() - walk with page faults and the full budget
 * @regs: the user registers of current
 * @probe: the uprobe at the pc, if current is between its handlers and its step
 * @callers: receives the call chain that follows the pc
 * @nr_callers: the capacity of @callers on entry, and the length of the chain on return
 *
 * Return: the reason for stopping.
 */
enum arm32_unwind_status user_unwind_faultable(struct pt_regs *regs,
					       const struct arch_uprobe *probe, u64 *callers,
					       u32 *nr_callers)
{
	struct user_walker *walker = get_faultable_walker();
	enum arm32_unwind_status status;

	if (!walker) {
		*nr_callers = 0;
		return ARM32_STOP_LOOKUP_BUDGET;
	}
	if (user_unwind_are_regions_outdated())
		user_unwind_scan_regions();

	walker->analysis.budget = FAULTABLE_BUDGET;
	walker->miss_policy = MISS_FAULT;
	walker->saved_run = NULL;
	walker->probe = probe;
	status = walk_stack(walker, regs, callers, nr_callers);
	put_faultable_walker(walker);
	return status;
}

int user_unwind_alloc_walkers(void)
{
	sample_walkers = __alloc_percpu(offsetof(struct sample_walker, walker) + get_walker_size(),
					__alignof__(struct sample_walker));
	return sample_walkers ? 0 : -ENOMEM;
}

void user_unwind_free_walkers(void)
{
	free_percpu(sample_walkers);
	sample_walkers = NULL;
	kfree(xchg(&spare_walker, NULL));
}
