/* SPDX-License-Identifier: GPL-2.0 */
/* Samples that wait for the rest of their user call chain */
#ifndef _LINUX_PERF_PENDING_SAMPLE_H
#define _LINUX_PERF_PENDING_SAMPLE_H

#include <linux/perf_event.h>

#ifdef CONFIG_PERF_PENDING_SAMPLES

/* For the architecture */
int perf_pending_sample_alloc_pool(void);
void perf_pending_sample_free_pool(void);
bool perf_pending_sample_may_wait(void);
void perf_pending_sample_complete(const u64 *callers, u32 nr_callers);

/* True if current will call perf_pending_sample_complete() before it runs in user mode */
bool arch_perf_callchain_is_pending(void);

/* For the core */
void __perf_pending_sample_note_context(struct perf_event *event);
void __perf_pending_sample_begin(struct perf_event *event, struct pt_regs *regs);
bool __perf_pending_sample_add(struct perf_event *event, struct perf_event_header *header,
			       struct perf_sample_data *data, struct pt_regs *regs);
void __perf_pending_sample_sched_out(struct perf_event *event);
void perf_pending_sample_flush_event(struct perf_event *event);
void perf_pending_sample_flush_task(struct task_struct *task);
void perf_pending_sample_flush_waiting(void);

static inline void perf_pending_sample_note_context(struct perf_event *event)
{
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		__perf_pending_sample_note_context(event);
}

/* Precedes perf_prepare_sample(), and must be paired with perf_pending_sample_add(). */
static inline void perf_pending_sample_begin(struct perf_event *event, struct pt_regs *regs)
{
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		__perf_pending_sample_begin(event, regs);
}

/* Returns false if the caller has to write the sample. */
static inline bool perf_pending_sample_add(struct perf_event *event,
					   struct perf_event_header *header,
					   struct perf_sample_data *data, struct pt_regs *regs)
{
	return event->attr.sample_type & PERF_SAMPLE_CALLCHAIN &&
	       __perf_pending_sample_add(event, header, data, regs);
}

static inline void perf_pending_sample_sched_out(struct perf_event *event)
{
	if (event->cpu == -1 && event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		__perf_pending_sample_sched_out(event);
}

#else

static inline int perf_pending_sample_alloc_pool(void) { return 0; }
static inline void perf_pending_sample_free_pool(void) { }
static inline bool perf_pending_sample_may_wait(void) { return false; }
static inline void perf_pending_sample_complete(const u64 *callers, u32 nr_callers) { }
static inline void perf_pending_sample_flush_event(struct perf_event *event) { }
static inline void perf_pending_sample_flush_task(struct task_struct *task) { }
static inline void perf_pending_sample_flush_waiting(void) { }
static inline void perf_pending_sample_note_context(struct perf_event *event) { }
static inline void perf_pending_sample_begin(struct perf_event *event, struct pt_regs *regs) { }

/* Even an empty inline function would change the code that GCC generates for its caller. */
#define perf_pending_sample_sched_out(event) ((void)(event))

static inline bool perf_pending_sample_add(struct perf_event *event,
					   struct perf_event_header *header,
					   struct perf_sample_data *data, struct pt_regs *regs)
{
	return false;
}

#endif /* CONFIG_PERF_PENDING_SAMPLES */

#endif /* _LINUX_PERF_PENDING_SAMPLE_H */
