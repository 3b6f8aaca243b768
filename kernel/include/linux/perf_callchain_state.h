/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks of an architecture that keeps state for perf_callchain_user() */
#ifndef _LINUX_PERF_CALLCHAIN_STATE_H
#define _LINUX_PERF_CALLCHAIN_STATE_H

#include <linux/mm_types.h>

#ifdef CONFIG_ARCH_HAS_PERF_CALLCHAIN_STATE

/*
 * True while the state exists. A static key would take cpu_hotplug_lock under callchain_mutex,
 * which fork() takes under a perf context's mutex, and so invert the lock order.
 */
extern bool arch_perf_callchain_active;

/* Called under callchain_mutex, for the first and the last user of call chains */
int arch_perf_callchain_alloc(void);
void arch_perf_callchain_release(void);

void arch_perf_callchain_update_vma(struct vm_area_struct *vma);
void arch_perf_callchain_unmap_range(struct mm_struct *mm, unsigned long start, unsigned long end);
void arch_perf_callchain_fork(struct task_struct *child);
void arch_perf_callchain_exec(void);

/* The moving average by which perf_sample_event_took() limits sample rates, on this CPU */
u64 perf_sample_get_average_ns(void);

/* @vma has been mapped, has new permissions, or is about to get a private copy of a page. */
static inline void perf_callchain_update_vma(struct vm_area_struct *vma)
{
	if (unlikely(READ_ONCE(arch_perf_callchain_active)) && vma->vm_file)
		arch_perf_callchain_update_vma(vma);
}

/* The VMAs in the range have been detached, but still have references to their files. */
static inline void perf_callchain_unmap_range(struct mm_struct *mm, unsigned long start,
					      unsigned long end)
{
	if (unlikely(READ_ONCE(arch_perf_callchain_active)))
		arch_perf_callchain_unmap_range(mm, start, end);
}

/* @child has not run yet. */
static inline void perf_callchain_fork(struct task_struct *child)
{
	if (unlikely(READ_ONCE(arch_perf_callchain_active)))
		arch_perf_callchain_fork(child);
}

/* current is about to lose its user stack, so it will not run task work with that stack. */
static inline void perf_callchain_exec(void)
{
	if (unlikely(READ_ONCE(arch_perf_callchain_active)))
		arch_perf_callchain_exec();
}

#else

static inline int arch_perf_callchain_alloc(void) { return 0; }
static inline void arch_perf_callchain_release(void) { }
static inline void perf_callchain_update_vma(struct vm_area_struct *vma) { }
static inline void perf_callchain_unmap_range(struct mm_struct *mm, unsigned long start,
					      unsigned long end) { }
static inline void perf_callchain_fork(struct task_struct *child) { }
static inline void perf_callchain_exec(void) { }

#endif /* CONFIG_ARCH_HAS_PERF_CALLCHAIN_STATE */

#endif /* _LINUX_PERF_CALLCHAIN_STATE_H */
