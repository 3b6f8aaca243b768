// SPDX-License-Identifier: GPL-2.0
/* Connects the walker to perf: its lifetime, its hooks, and how much work a sample may do. */
#include <linux/arm_user_unwind.h>
#include <linux/compat.h>
#include <linux/perf_callchain_state.h>
#include <linux/perf_pending_sample.h>

#include "faultable.h"
#include "file_keys.h"
#include "rule_cache.h"
#include "unwind.h"
#include "volatile_cache.h"

/*
 * perf_sample_event_took() lowers the maximum sample rate to 8,000 Hz if samples average 25 us,
 * and that limit applies to every later event. Above this average, samples do as little as they
 * can. The margin is for a series of long kernel call chains.
 */
#define MAX_AVERAGE_SAMPLE_NS	22000

/* Each frame beyond the default of kernel.perf_event_max_stack adds this to the budget. */
#define EXTRA_FRAME_BUDGET	(FAST_FRAME_COST + PAGE_CHECK_COST)

/* Set once a sample that could not wait has been truncated */
static bool unwind_in_advance __read_mostly;

static DEFINE_PER_CPU(u64, last_average_ns);

static bool is_overloaded(void)
{
	u64 average_ns = perf_sample_get_average_ns();

	/* Only PMU interrupts update the average. If it is constant, it is not about this event. */
	return unlikely(average_ns > MAX_AVERAGE_SAMPLE_NS) &&
	       __this_cpu_xchg(last_average_ns, average_ns) != average_ns;
}

static struct sample_unwind plan_unwind(u32 max_stack, bool may_wait)
{
	u32 extra_frames = max_t(u32, max_stack, PERF_MAX_STACK_DEPTH) - PERF_MAX_STACK_DEPTH;
	s32 budget = SAMPLE_BUDGET + extra_frames * EXTRA_FRAME_BUDGET;

	/*
	 * The time of a software event does not lower the rate limit, and its task often sleeps or
	 * exits before it can complete a pending sample.
	 */
	if (in_task() && !is_unwind_running())
		return (struct sample_unwind){ budget, MISS_ANALYSE };

	/* Repeating the work of a faultable unwind could keep the task from ever finishing it. */
	if (is_overloaded() || (may_wait ? is_unwind_running() : is_unwind_pending()))
		return may_wait ? (struct sample_unwind){ 0, MISS_STOP } :
				  (struct sample_unwind){ budget, MISS_VERIFY };

	/* A system call can outlast the pending samples, so its later ones start the analysis. */
	if (may_wait && !is_unwind_pending())
		return (struct sample_unwind){ budget, MISS_STOP };
	return (struct sample_unwind){ budget, MISS_ANALYSE };
}

/* Returns true if page faults or a larger budget can get a walk past @status. */
static bool may_extend_chain(enum arm32_unwind_status status)
{
	return BIT(status) & (BIT(ARM32_STOP_STACK) | BIT(ARM32_STOP_CODE) | BIT(ARM32_STOP_FAULT) |
			      BIT(ARM32_STOP_BUDGET) | BIT(ARM32_STOP_LOOKUP_BUDGET));
}

static bool is_last_ip(const struct perf_callchain_entry *chain, unsigned long pc)
{
	return chain->nr && chain->ip[chain->nr - 1] == pc;
}

/* setup_return() leaves the Thumb bit in the pc of a signal handler. */
static void clear_thumb_bit(struct perf_callchain_entry *chain, unsigned long pc)
{
	if (pc & ARM32_THUMB && is_last_ip(chain, pc))
		chain->ip[chain->nr - 1] = pc - ARM32_THUMB;
}

/*
 * Late in execve() the pc is still the old program's, but would be resolved in the new one's
 * mappings. Those have no region and no code paged in yet, so such a pc never has a caller.
 */
static void drop_stale_pc(struct perf_callchain_entry_ctx *entry, unsigned long pc)
{
	if (unlikely(current->in_execve) && is_last_ip(entry->entry, pc)) {
		entry->entry->nr--;
		entry->nr--;
	}
}

/**
 * arm_user_unwind() - add the callers of a user context to a call chain
 * @entry: the chain, which already ends in the pc of @regs
 * @regs: the 32-bit user registers of current, which must have an mm
 *
 * Return: false if this CPU cannot do so, being older than ARMv7.
 */
bool arm_user_unwind(struct perf_callchain_entry_ctx *entry, struct pt_regs *regs)
{
	bool may_request, may_wait, is_truncated;
	struct sample_unwind unwind;

	if (!arch_user_unwind_is_supported())
		return false;
	clear_thumb_bit(entry->entry, instruction_pointer(regs));
	/* A probe or an NMI can fire during a context switch, with another task's page tables. */
	if (!arch_user_unwind_is_mm_active(current->mm))
		return true;

	may_request = user_unwind_may_request(regs);
	may_wait = perf_pending_sample_may_wait();
	unwind = plan_unwind(entry->max_stack, may_request && may_wait);
	is_truncated = !unwind.budget || may_extend_chain(user_unwind_sample(entry, regs, &unwind));
	if (may_request && (is_truncated || unwind.needs_scan)) {
		user_unwind_request(current);
		if (is_truncated && !may_wait && !READ_ONCE(unwind_in_advance))
			WRITE_ONCE(unwind_in_advance, true);
	}
	drop_stale_pc(entry, instruction_pointer(regs));
	return true;
}

/**
 * arm_user_unwind_complete_uprobe() - run a requested unwind before a probed instruction
 * @probe: the uprobe whose handlers have just run
 *
 * Task work would run only after the instruction has changed the registers.
 */
void arm_user_unwind_complete_uprobe(const struct arch_uprobe *probe)
{
	user_unwind_complete(probe);
}

void arch_perf_callchain_exec(void)
{
	user_unwind_complete(NULL);
}

#ifdef CONFIG_PERF_PENDING_SAMPLES
bool arch_perf_callchain_is_pending(void)
{
	return is_unwind_pending();
}
#endif

/*
 * A new process has no regions, and fork() leaves its stack pages old. If samples cannot wait for
 * a faultable unwind to repair that, it has to run before the first of them.
 */
static bool needs_unwind_in_advance(void)
{
	return READ_ONCE(unwind_in_advance) && (IS_ENABLED(CONFIG_ARM) || is_compat_task()) &&
	       !(current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING));
}

void arch_perf_callchain_fork(struct task_struct *child)
{
	if (needs_unwind_in_advance() && child->mm && child->mm != current->mm)
		user_unwind_request(child);
}

void arch_perf_callchain_update_vma(struct vm_area_struct *vma)
{
	struct mm_struct *mm = vma->vm_mm;

	user_unwind_invalidate_vma(vma);
	if (needs_unwind_in_advance() && mm == current->mm && user_unwind_are_regions_outdated())
		user_unwind_request(current);
}

void arch_perf_callchain_unmap_range(struct mm_struct *mm, unsigned long start, unsigned long end)
{
	user_unwind_invalidate_range(mm, start, end);
}

static void free_state(void)
{
	user_unwind_free_walkers();
	user_unwind_free_volatile_cache();
	user_unwind_free_file_keys();
	user_unwind_free_rule_cache();
	perf_pending_sample_free_pool();
}

int arch_perf_callchain_alloc(void)
{
	if (!arch_user_unwind_is_supported())
		return 0;
	if (perf_pending_sample_alloc_pool() || user_unwind_alloc_rule_cache() ||
	    user_unwind_alloc_file_keys() || user_unwind_alloc_volatile_cache() ||
	    user_unwind_alloc_walkers()) {
		free_state();
		return -ENOMEM;
	}

	WRITE_ONCE(unwind_in_advance, false);
	/* Publishes the caches. The hooks must be active before there is a region. */
	smp_store_release(&arch_perf_callchain_active, true);
	user_unwind_enable_regions();
	return 0;
}

void arch_perf_callchain_release(void)
{
	if (!arch_perf_callchain_active)
		return;
	user_unwind_disable_regions();
	WRITE_ONCE(arch_perf_callchain_active, false);
	synchronize_rcu();
	free_state();
}
