/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of faultable.c. */
#ifndef _ARM_USER_UNWIND_FAULTABLE_H
#define _ARM_USER_UNWIND_FAULTABLE_H

#include <linux/sched.h>

struct arch_uprobe;

bool user_unwind_may_request(struct pt_regs *regs);
void user_unwind_request(struct task_struct *task);
void user_unwind_complete(const struct arch_uprobe *probe);

static inline bool is_unwind_pending(void)
{
	return READ_ONCE(current->thread.user_unwind.is_pending);
}

static inline bool is_unwind_running(void)
{
	return is_unwind_pending() && !READ_ONCE(current->thread.user_unwind.is_queued);
}

#endif /* _ARM_USER_UNWIND_FAULTABLE_H */
