// SPDX-License-Identifier: GPL-2.0
/* The walker in place of kernel/unwind/user.c, which knows only frame pointers. */
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/unwind_user.h>

#include "unwind.h"

int unwind_user(struct unwind_stacktrace *trace, unsigned int max_entries)
{
	struct pt_regs *regs = task_pt_regs(current);
	u32 nr_callers, i;
	u64 *callers;

	trace->nr = 0;
	if (!max_entries)
		return -EINVAL;
	if ((current->flags & PF_KTHREAD) || !user_mode(regs))
		return 0;

	trace->entries[trace->nr++] = instruction_pointer(regs) & ~ARM32_THUMB;
	nr_callers = min_t(u32, READ_ONCE(sysctl_perf_event_max_stack), max_entries - 1);
	callers = kmalloc_array(nr_callers, sizeof(*callers), GFP_KERNEL | __GFP_NOWARN);
	if (!callers)
		return 0;
	user_unwind_faultable(regs, NULL, callers, &nr_callers);
	for (i = 0; i < nr_callers; i++)
		trace->entries[trace->nr++] = callers[i];
	kfree(callers);
	return 0;
}
