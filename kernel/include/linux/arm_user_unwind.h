/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks through which arm and arm64 use lib/arm32_unwind/walker */
#ifndef _LINUX_ARM_USER_UNWIND_H
#define _LINUX_ARM_USER_UNWIND_H

#include <linux/mm_types.h>
#include <linux/sched.h>

struct arch_uprobe;
struct perf_callchain_entry_ctx;
struct pt_regs;

#ifdef CONFIG_ARM_USER_UNWIND

bool arm_user_unwind(struct perf_callchain_entry_ctx *entry, struct pt_regs *regs);
void arm_user_unwind_complete_uprobe(const struct arch_uprobe *probe);

/* fork() has copied the parent's state, of which the child keeps only the ID. */
static inline void arm_user_unwind_init_mm(struct mm_struct *mm)
{
	struct arm_user_unwind_mm *state = &mm->context.user_unwind;

	*state = (struct arm_user_unwind_mm){ .private_id = state->private_id };
}

static inline void arm_user_unwind_init_task(struct task_struct *task)
{
	task->thread.user_unwind = (struct arm_user_unwind_task){};
}

#else

static inline bool arm_user_unwind(struct perf_callchain_entry_ctx *entry, struct pt_regs *regs)
{
	return false;
}

static inline void arm_user_unwind_complete_uprobe(const struct arch_uprobe *probe) { }
static inline void arm_user_unwind_init_mm(struct mm_struct *mm) { }
static inline void arm_user_unwind_init_task(struct task_struct *task) { }

#endif /* CONFIG_ARM_USER_UNWIND */

#endif /* _LINUX_ARM_USER_UNWIND_H */
