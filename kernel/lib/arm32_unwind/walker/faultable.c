// SPDX-License-Identifier: GPL-2.0
/*
 * A sample cannot take page faults, look up VMAs or spend long on analysis. If it needs any of
 * that, its task unwinds again on return to user mode. That completes the pending samples, and
 * later ones find the pages mapped and the rules cached.
 */
#include <linux/compat.h>
#include <linux/jiffies.h>
#include <linux/perf_pending_sample.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <linux/xxhash.h>

#include "faultable.h"
#include "unwind.h"

/* No record has room for more. */
#define MAX_CALLERS	(U16_MAX / sizeof(u64))

/* The pc alone is the same for many callers, above all in a system call. */
static u32 hash_regs(const struct pt_regs *regs)
{
	return xxh32(regs, sizeof(*regs), 0);
}

/* Runs the unwind that current has requested, if any. @probe is as in user_unwind_faultable(). */
void user_unwind_complete(const struct arch_uprobe *probe)
{
	struct arm_user_unwind_task *state = &current->thread.user_unwind;
	u32 nr_callers = min_t(u32, READ_ONCE(sysctl_perf_event_max_stack), MAX_CALLERS);
	struct pt_regs *regs = task_pt_regs(current);
	u64 *callers;

	if (!is_unwind_pending() || current->flags & PF_EXITING)
		return;
	callers = kmalloc_array(nr_callers, sizeof(*callers), GFP_KERNEL | __GFP_NOWARN);
	/* The task may have executed a 64-bit program since the request. */
	if (callers && (IS_ENABLED(CONFIG_ARM) || is_compat_task()))
		user_unwind_faultable(regs, probe, callers, &nr_callers);
	else
		nr_callers = 0;

	state->last_pc = instruction_pointer(regs);
	state->last_regs_hash = hash_regs(regs);
	state->last_time = jiffies;
	barrier();
	WRITE_ONCE(state->is_pending, false);
	perf_pending_sample_complete(callers, nr_callers);
	kfree(callers);
}

static void unwind_task_work(struct callback_head *work)
{
	WRITE_ONCE(current->thread.user_unwind.is_queued, false);
	user_unwind_complete(NULL);
}

/* Returns false if a sample of current with the user registers @regs must not request an unwind. */
bool user_unwind_may_request(struct pt_regs *regs)
{
	const struct arm_user_unwind_task *state = &current->thread.user_unwind;

	if (current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING))
		return false;
	/* An event on the way to user mode must not keep the task from getting there. */
	return likely(state->last_pc != instruction_pointer(regs)) ||
	       jiffies - state->last_time > 1 || state->last_regs_hash != hash_regs(regs);
}

/* @task is current, or a child that has not run yet. */
void user_unwind_request(struct task_struct *task)
{
	struct arm_user_unwind_task *state = &task->thread.user_unwind;

	if (xchg(&state->is_pending, true) || xchg(&state->is_queued, true))
		return;
	init_task_work(&state->work, unwind_task_work);
	task_work_add(task, &state->work, in_nmi() ? TWA_NMI_CURRENT : TWA_RESUME);
}
