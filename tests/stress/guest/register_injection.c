// SPDX-License-Identifier: GPL-2.0
/*
 * Makes the kernel sample arbitrary user registers without executing an instruction with them:
 * the SIG_INJECT handler returns to those registers while SIG_RESTORE is already pending.
 */
#include <stdio.h>
#include <sys/ioctl.h>

#include "support.h"

#define SIG_INJECT	SIGUSR1
#define SIG_RESTORE	SIGUSR2

/* From linux/signal.h, which conflicts with the C library's header */
#define SS_AUTODISARM	0x80000000

/* The uc_flags of a frame without SA_SIGINFO */
#define NON_RT_FRAME_MAGIC	0x5ac3c35a

static mcontext_t swapped_regs;
static struct perf_event_mmap_page *ring;
static int events[3];

static void swap_registers(int signal, siginfo_t *info, void *context)
{
	mcontext_t *regs = &((ucontext_t *)context)->uc_mcontext, old = *regs;

	*regs = swapped_regs;
	swapped_regs = old;
	if (signal == SIG_INJECT)
		raise(SIG_RESTORE);
}

static void install_handlers(void)
{
	static char stack[16 * PAGE_SIZE];
	struct sigaction action = {
		.sa_sigaction = swap_registers,
		.sa_flags = SA_SIGINFO | SA_ONSTACK,
	};

	/* Without SS_AUTODISARM, an injected sp inside this stack would locate the next frame. */
	CHECK_SYSCALL(sigaltstack(&(stack_t){ stack, SS_AUTODISARM, sizeof(stack) }, NULL));
	sigfillset(&action.sa_mask);
	CHECK_SYSCALL(sigaction(SIG_INJECT, &action, NULL));
	CHECK_SYSCALL(sigaction(SIG_RESTORE, &action, NULL));
}

/* Not thread-safe: only one thread of a process may call this. */
void inject_registers(const mcontext_t *regs)
{
	static bool installed;

	if (!installed)
		install_handlers();
	installed = true;
	swapped_regs = *regs;
	raise(SIG_INJECT);
}

/* The event that owns the ring buffer takes no samples, and stays open until the process exits. */
static int get_ring_event(void)
{
	static pid_t owner;
	static int event;

	if (owner != getpid()) {
		struct perf_event_attr attr = make_tracepoint_attr(INJECTION_TRACEPOINT, 0);

		attr.sample_type = 0;
		event = CHECK_SYSCALL(open_event(attr, 0, -1));
		ring = map_ring(event);
		owner = getpid();
	}
	return event;
}

/*
 * Sample each injection three times. Only the second sample has a user call chain. Interrupts
 * are off at the tracepoint, so that sample cannot be pending.
 */
void open_injection_events(void)
{
	struct perf_event_attr attr = make_tracepoint_attr(INJECTION_TRACEPOINT, 1);
	int ring_event = get_ring_event();
	char filter[16];

	snprintf(filter, sizeof(filter), "sig == %d", SIG_RESTORE);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		attr.exclude_callchain_user = i != 1;
		events[i] = CHECK_SYSCALL(open_event(attr, 0, -1));
		CHECK_SYSCALL(ioctl(events[i], PERF_EVENT_IOC_SET_FILTER, filter));
		CHECK_SYSCALL(ioctl(events[i], PERF_EVENT_IOC_SET_OUTPUT, ring_event));
	}
}

/* If no other event requests call chains, this frees the walker's caches. */
void close_injection_events(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		close(events[i]);
}

/*
 * Return the nanoseconds that the call chain added to @sample. The timestamp is read before
 * the unwind, and the tracepoint runs with interrupts off, so nothing else is included.
 */
long sample_registers(const mcontext_t *regs, struct sample *sample)
{
	struct sample before, after;

	inject_registers(regs);
	if (!read_next_sample(ring, &before) || !read_next_sample(ring, sample) ||
	    !read_next_sample(ring, &after) || count_callers(sample) < 0)
		errx(1, "no sample with a user call chain for pc %#lx", regs->arm_pc);
	return (after.time - sample->time) - (sample->time - before.time);
}

mcontext_t make_registers(__u32 pc, const void *sp)
{
	return (mcontext_t){
		.arm_pc = pc & ~THUMB,
		.arm_sp = ADDRESS(sp),
		.arm_cpsr = CPSR_USER | (pc & THUMB ? CPSR_THUMB : 0),
	};
}

/* Write at @sp a signal frame from which sigreturn would restore @regs. */
void write_signal_frame(void *sp, const mcontext_t *regs)
{
	ucontext_t *frame = sp;

	frame->uc_flags = NON_RT_FRAME_MAGIC;
	frame->uc_mcontext = *regs;
}
