// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a sample out of the ring buffer until its task has completed the user call chain.
 *
 * An unwinder that exhausts its budget or needs a page fault can continue on return to user
 * mode, when the user stack is still the same. The sample is formatted when it is taken, so it
 * keeps its timestamp, counter values and raw data. Only the callers are added later, and
 * readers see an ordinary record.
 *
 * A sample is written unchanged after a timeout, when its task execs or exits, and when its
 * event stops. That also keeps its pointers to both valid without references.
 *
 * A ring buffer accepts writes from one CPU only. A sample therefore stays in a list of the CPU
 * that took it, which only that CPU accesses, with interrupts disabled.
 */
#include <linux/cpuhotplug.h>
#include <linux/genalloc.h>
#include <linux/irq_work.h>
#include <linux/perf_pending_sample.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/timer.h>
#include <linux/trace_events.h>
#include <linux/vmalloc.h>

#include <asm/irq_regs.h>

#include <trace/events/sched.h>

#include "internal.h"

#define PENDING_SAMPLE_TIMEOUT	(HZ / 10)
#define POOL_SIZE_PER_CPU	SZ_16K
/* Bounds the time that writing them all keeps interrupts disabled. */
#define MAX_SAMPLES_PER_CPU	32

/* The 8-byte fields that precede the counter values and the call chain in a record */
#define LEADING_FIELDS	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |	\
			 PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |		\
			 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

/**
 * struct pending_sample - a record whose call chain may still be extended
 * @node: its entry in the list of its CPU
 * @event: the owner of its ring buffer. An inherited event could be freed with another task.
 * @task: the task that is to complete it
 * @pc: the user pc of @task when the sample was taken
 * @sp: its user sp
 * @deadline: when it times out, in jiffies
 * @chain_offset: the offset of the struct perf_callchain_entry in @record
 * @first_caller: the index in that chain after the user pc
 * @max_callers: the number of entries that may follow from there
 * @wakes_reader: the sample reached the event's wakeup_events
 * @record: the output of perf_output_sample()
 */
struct pending_sample {
	struct list_head node;
	struct perf_event *event;
	struct task_struct *task;
	unsigned long pc;
	unsigned long sp;
	unsigned long deadline;
	u16 chain_offset;
	u16 first_caller;
	u16 max_callers;
	bool wakes_reader;
	u64 record[];
};

struct pending_list {
	struct list_head samples;	/* oldest first */
	unsigned int count;
	bool may_wait;			/* applies to the sample that is being prepared */
	struct perf_event *interruptible_event;
	struct timer_list timer;
	struct irq_work wakeup_work;
};

/* Selects the samples of a task, or those of an event and of the group that it leads. */
struct flush_request {
	struct perf_event *event;
	struct task_struct *task;
	const u64 *callers;
	u32 nr_callers;
	bool has_more;
};

static DEFINE_PER_CPU(struct pending_list, pending_lists);
static struct gen_pool *pool;
static void *pool_memory;

/* The output functions move to a page of the ring buffer when they fill the handle exactly. */
static size_t get_allocation_size(u16 record_size)
{
	return sizeof(struct pending_sample) + record_size + sizeof(u64);
}

static bool supports_pending_samples(struct perf_event *event)
{
	/* These are too large for the pool. */
	if (event->attr.sample_type & (PERF_SAMPLE_STACK_USER | PERF_SAMPLE_AUX))
		return false;
	/* A context switch can pass an inherited event to another task without stopping it. */
	if (event->cpu == -1 && event->attr.inherit)
		return false;
	/* SIGIO would announce a record that has not been written. */
	if ((event->parent ?: event)->fasync)
		return false;
	if (current->flags & PF_EXITING || current->in_execve)
		return false;
	return __this_cpu_read(pending_lists.count) < MAX_SAMPLES_PER_CPU &&
	       cpu_active(smp_processor_id()) && !in_nmi();
}

/*
 * Code that has interrupts disabled may hold the timer base lock that mod_timer() takes, or run
 * after the last TIF_NOTIFY_RESUME check. Only the scheduler is known to do neither.
 */
static bool had_interrupts_enabled(struct perf_event *event, struct pt_regs *regs)
{
	return user_mode(regs) || regs == get_irq_regs() ||
	       event == __this_cpu_read(pending_lists.interruptible_event);
}

static bool is_context_switch(struct perf_event *event)
{
#ifdef CONFIG_EVENT_TRACING
	if (event->attr.type == PERF_TYPE_TRACEPOINT)
		return event->tp_event->flags & TRACE_EVENT_FL_TRACEPOINT &&
		       event->tp_event->tp == &__tracepoint_sched_switch;
#endif
	return event->attr.type == PERF_TYPE_SOFTWARE &&
	       event->attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES;
}

/* Precedes the overflow of a software event, which runs with interrupts disabled. */
void __perf_pending_sample_note_context(struct perf_event *event)
{
	__this_cpu_write(pending_lists.interruptible_event, irqs_disabled() ? NULL : event);
}

void __perf_pending_sample_begin(struct perf_event *event, struct pt_regs *regs)
{
	/* The sample of a context switch can be pending too, but is likely to time out. */
	__this_cpu_write(pending_lists.may_wait,
			 had_interrupts_enabled(event, regs) && supports_pending_samples(event));
}

/**
 * perf_pending_sample_may_wait() - test whether the current sample can become pending
 *
 * This is a hint for perf_callchain_user(), which can then leave expensive work to task
 * context. A nested sample can make it inaccurate.
 *
 * Return: true if the sample can wait for perf_pending_sample_complete().
 */
bool perf_pending_sample_may_wait(void)
{
	return raw_cpu_read(pending_lists.may_wait);
}

/* Returns the index after the user pc, or 0 if there is none. */
static u32 find_first_caller(const struct perf_callchain_entry *chain, u32 *nr_frames)
{
	u32 i;

	*nr_frames = 1;
	for (i = 0; i + 1 < chain->nr; i++) {
		if (chain->ip[i] == PERF_CONTEXT_USER)
			return i + 2;
		*nr_frames += chain->ip[i] < PERF_CONTEXT_MAX;
	}
	return 0;
}

/* Returns false unless the record has the layout that @header and @event describe. */
static bool format_record(struct pending_sample *sample, struct perf_event *event,
			  struct perf_buffer *rb, struct perf_event_header *header,
			  struct perf_sample_data *data)
{
	long wakeup = local_read(&rb->wakeup);
	struct perf_output_handle handle = {
		.event = sample->event,
		.rb = rb,
		.addr = sample->record,
		.size = header->size + sizeof(u64),
	};

	/* The output skips padding, where the pool still has the samples of other users. */
	memset(sample->record, 0, header->size);
	perf_output_sample(&handle, header, data, event);
	sample->wakes_reader = local_read(&rb->wakeup) != wakeup;
	sample->chain_offset = sizeof(*header) + 8 * hweight32(data->type & LEADING_FIELDS);
	if (data->type & PERF_SAMPLE_READ)
		sample->chain_offset += event->read_size;
	return handle.addr == (void *)sample->record + header->size;
}

static noinline bool add_sample(struct perf_event *event, struct perf_event_header *header,
				struct perf_sample_data *data, struct pt_regs *regs)
{
	struct pending_list *list = this_cpu_ptr(&pending_lists);
	struct perf_event *owner = event->parent ?: event;
	size_t size = get_allocation_size(header->size);
	struct pending_sample *sample = NULL;
	u32 first_caller, nr_frames;
	struct perf_buffer *rb;
	unsigned long flags;

	rb = READ_ONCE(owner->rb);
	first_caller = find_first_caller(data->callchain, &nr_frames);
	if (!rb || !first_caller || !supports_pending_samples(event) ||
	    !(had_interrupts_enabled(event, regs) || is_context_switch(event)))
		return false;

	local_irq_save(flags);
	/* If interrupts were enabled until here, the event may have had its last flush. */
	if (event->state == PERF_EVENT_STATE_ACTIVE)
		sample = (void *)gen_pool_alloc(pool, size);
	if (sample) {
		sample->event = owner;
		sample->task = current;
		sample->pc = instruction_pointer(task_pt_regs(current));
		sample->sp = user_stack_pointer(task_pt_regs(current));
		sample->deadline = jiffies + PENDING_SAMPLE_TIMEOUT;
		sample->first_caller = first_caller;
		sample->max_callers = event->attr.sample_max_stack - nr_frames;
		if (!format_record(sample, event, rb, header, data)) {
			gen_pool_free(pool, (unsigned long)sample, size);
			sample = NULL;
		}
	}
	if (sample) {
		list_add_tail(&sample->node, &list->samples);
		if (!list->count)
			mod_timer(&list->timer, sample->deadline);
		WRITE_ONCE(list->count, list->count + 1);
	}
	local_irq_restore(flags);
	return sample;
}

/* The caller holds rcu_read_lock(). */
bool __perf_pending_sample_add(struct perf_event *event, struct perf_event_header *header,
			       struct perf_sample_data *data, struct pt_regs *regs)
{
	__this_cpu_write(pending_lists.may_wait, false);
	return unlikely(arch_perf_callchain_is_pending()) && add_sample(event, header, data, regs);
}

static int begin_output(struct perf_output_handle *handle, struct pending_sample *sample, u16 size)
{
	struct perf_buffer *rb = READ_ONCE(sample->event->rb);
	struct perf_sample_data lost_data;
	long nr_lost = 0;
	int err;

	/*
	 * perf_output_begin() reports lost samples under the PID of current, which the event
	 * may not be allowed to observe. Leave that report to the event's next record.
	 */
	if (rb && sample->task != current)
		nr_lost = local_xchg(&rb->lost, 0);
	perf_sample_data_init(&lost_data, 0, 0);
	err = perf_output_begin(handle, &lost_data, sample->event, size);
	if (nr_lost)
		local_add(nr_lost, &rb->lost);
	return err;
}

/* Writes @sample. If @callers has more entries than its chain, they replace its callers. */
static void write_sample(struct pending_sample *sample, const u64 *callers, u32 nr_callers)
{
	struct perf_event_header *header = (void *)sample->record;
	struct perf_callchain_entry *chain = (void *)header + sample->chain_offset;
	u64 *old_callers = &chain->ip[sample->first_caller], *end = (void *)header + header->size;
	u32 nr_old_callers = chain->nr - sample->first_caller;
	u64 *tail = old_callers + nr_old_callers;
	struct perf_output_handle handle;

	nr_callers = min3(nr_callers, (u32)sample->max_callers,
			  nr_old_callers + (u32)(U16_MAX - header->size) / 8);
	if (nr_callers <= nr_old_callers) {
		callers = old_callers;
		nr_callers = nr_old_callers;
	}
	header->size += (nr_callers - nr_old_callers) * sizeof(u64);
	chain->nr = sample->first_caller + nr_callers;

	if (begin_output(&handle, sample, header->size))
		return;
	perf_output_copy(&handle, header, (old_callers - sample->record) * sizeof(u64));
	perf_output_copy(&handle, callers, nr_callers * sizeof(u64));
	if (tail != end)
		perf_output_copy(&handle, tail, (end - tail) * sizeof(u64));
	if (sample->wakes_reader)
		local_inc(&handle.rb->wakeup);
	perf_output_end(&handle);
}

static void flush_sample(struct pending_list *list, struct pending_sample *sample,
			 const u64 *callers, u32 nr_callers)
{
	size_t size = get_allocation_size(((struct perf_event_header *)sample->record)->size);

	rcu_read_lock();
	write_sample(sample, callers, nr_callers);
	rcu_read_unlock();
	list_del(&sample->node);
	gen_pool_free(pool, (unsigned long)sample, size);
	/* A CPU that reads a count of 0 may free the event and the pool. */
	smp_store_release(&list->count, list->count - 1);
}

/* A signal, sigreturn() or a tracer may have moved the task to another frame. */
static bool has_same_frame(const struct pending_sample *sample)
{
	struct pt_regs *regs = task_pt_regs(sample->task);

	return sample->pc == instruction_pointer(regs) && sample->sp == user_stack_pointer(regs);
}

/* Flushes one sample for each call, so that interrupts are enabled in between. */
static void flush_first_match(void *info)
{
	struct pending_list *list = this_cpu_ptr(&pending_lists);
	struct flush_request *request = info;
	struct pending_sample *sample;

	list_for_each_entry(sample, &list->samples, node) {
		if (sample->task != request->task && sample->event != request->event &&
		    sample->event->group_leader != request->event)
			continue;
		request->has_more = !list_is_last(&sample->node, &list->samples);
		if (request->nr_callers && has_same_frame(sample))
			flush_sample(list, sample, request->callers, request->nr_callers);
		else
			flush_sample(list, sample, NULL, 0);
		return;
	}
}

static bool has_samples(int cpu)
{
	/* Pairs with flush_sample(). */
	return smp_load_acquire(&per_cpu_ptr(&pending_lists, cpu)->count);
}

static void flush_matches(struct flush_request *request)
{
	int cpu;

	for_each_online_cpu(cpu) {
		request->has_more = has_samples(cpu);
		while (request->has_more) {
			request->has_more = false;
			smp_call_function_single(cpu, flush_first_match, request, true);
		}
	}
}

/**
 * perf_pending_sample_complete() - write the pending samples of current
 * @callers: the user call chain that follows its pc
 * @nr_callers: the length of @callers
 *
 * arch_perf_callchain_is_pending() must already return false. Otherwise a sample could become
 * pending just after this call, and still be so when the task has another stack.
 */
void perf_pending_sample_complete(const u64 *callers, u32 nr_callers)
{
	flush_matches(&(struct flush_request){
		.task = current,
		.callers = callers,
		.nr_callers = nr_callers,
	});
}

/* The samples of an inherited event belong to its parent. */
void perf_pending_sample_flush_event(struct perf_event *event)
{
	flush_matches(&(struct flush_request){ .event = event });
}

/* @task is current. */
void perf_pending_sample_flush_task(struct task_struct *task)
{
	if (arch_perf_callchain_is_pending())
		flush_matches(&(struct flush_request){ .task = task });
}

/* The ring buffer of a per-thread event may be written only while its task is running here. */
void __perf_pending_sample_sched_out(struct perf_event *event)
{
	struct pending_list *list = this_cpu_ptr(&pending_lists);
	struct pending_sample *sample, *next;

	list_for_each_entry_safe(sample, next, &list->samples, node)
		if (sample->event == event)
			flush_sample(list, sample, NULL, 0);
}

static void flush_waiting_fn(struct irq_work *work)
{
	struct pending_list *list = container_of(work, struct pending_list, wakeup_work);
	struct pending_sample *sample, *next;

	list_for_each_entry_safe(sample, next, &list->samples, node)
		if (sample->task != current)
			flush_sample(list, sample, NULL, 0);
}

/*
 * Precedes the wakeup of a reader. Readers sort records by time, but only within a pass or two
 * over the ring buffers, so a sample must not stay pending for longer. One whose task is
 * running is about to be written anyway.
 */
void perf_pending_sample_flush_waiting(void)
{
	int cpu;

	preempt_disable();
	for_each_online_cpu(cpu)
		if (has_samples(cpu))
			irq_work_queue_on(&per_cpu_ptr(&pending_lists, cpu)->wakeup_work, cpu);
	preempt_enable();
}

/* Returns false if no sample of this CPU times out by @time. */
static bool flush_oldest(unsigned long time)
{
	struct pending_sample *sample;
	struct pending_list *list;
	unsigned long flags;
	bool is_due;

	local_irq_save(flags);
	list = this_cpu_ptr(&pending_lists);
	sample = list_first_entry_or_null(&list->samples, struct pending_sample, node);
	is_due = sample && time_before_eq(sample->deadline, time);
	if (is_due)
		flush_sample(list, sample, NULL, 0);
	else if (sample)
		mod_timer(&list->timer, sample->deadline);
	local_irq_restore(flags);
	return is_due;
}

static void flush_timer_fn(struct timer_list *timer)
{
	while (flush_oldest(jiffies))
		;
}

static int flush_before_offline(unsigned int cpu)
{
	while (flush_oldest(jiffies + PENDING_SAMPLE_TIMEOUT))
		;
	return 0;
}

int perf_pending_sample_alloc_pool(void)
{
	size_t size = num_possible_cpus() * POOL_SIZE_PER_CPU;

	pool = gen_pool_create(L1_CACHE_SHIFT, NUMA_NO_NODE);
	pool_memory = vmalloc(size);
	if (pool && pool_memory &&
	    !gen_pool_add(pool, (unsigned long)pool_memory, size, NUMA_NO_NODE))
		return 0;
	perf_pending_sample_free_pool();
	return -ENOMEM;
}

/* Every event with call chains has been freed, and therefore flushed. */
void perf_pending_sample_free_pool(void)
{
	if (pool)
		gen_pool_destroy(pool);
	vfree(pool_memory);
	pool = NULL;
	pool_memory = NULL;
}

static int __init perf_pending_sample_init(void)
{
	int cpu, state;

	for_each_possible_cpu(cpu) {
		struct pending_list *list = per_cpu_ptr(&pending_lists, cpu);

		INIT_LIST_HEAD(&list->samples);
		timer_setup(&list->timer, flush_timer_fn, TIMER_PINNED);
		list->wakeup_work = IRQ_WORK_INIT_HARD(flush_waiting_fn);
	}
	state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "perf/pending:online", NULL,
					  flush_before_offline);
	return min(state, 0);
}
core_initcall(perf_pending_sample_init);
