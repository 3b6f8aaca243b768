// SPDX-License-Identifier: GPL-2.0
/* One handler for each kind of signal delivery and sigreturn trampoline. */
#include <err.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workload.h"

#define SA_RESTORER	0x04000000
#define ALT_STACK_SIZE	65536

struct kernel_sigaction {
	void (*handler)(int signal);
	unsigned long flags;
	void (*restorer)(void);
	unsigned long mask[2];
};

static atomic_int timer_fired;
static int *guarded_page;

#define DEFINE_HANDLER(name, statement)					\
	KEEP_FRAME void name(int signal)				\
	{								\
		spin();							\
		statement;						\
	}

DEFINE_HANDLER(on_plain, asm(""))
DEFINE_HANDLER(on_siginfo, asm(""))
DEFINE_HANDLER(on_inner, asm(""))
DEFINE_HANDLER(on_outer, raise(SIGUSR2))
DEFINE_HANDLER(on_alt_stack, asm(""))
DEFINE_HANDLER(on_sigpage, asm(""))
DEFINE_HANDLER(on_rt_sigpage, asm(""))
DEFINE_HANDLER(on_arm, asm(""))
DEFINE_HANDLER(on_rt_arm, asm(""))
DEFINE_HANDLER(on_thumb, asm(""))
DEFINE_HANDLER(on_rt_thumb, asm(""))
DEFINE_HANDLER(on_timer, timer_fired = 1)
DEFINE_HANDLER(on_fault, mprotect(guarded_page, 1, PROT_READ))

static void install_handler(int signal, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	if (sigaction(signal, &action, NULL))
		err(1, "sigaction(%d)", signal);
}

KEEP_FRAME void raise_signal(void (*handler)(int), int flags)
{
	install_handler(SIGUSR1, handler, flags);
	raise(SIGUSR1);
}

/* Uses the raw system call, because glibc's sigaction() installs its own restorer. */
KEEP_FRAME void raise_with_restorer(void (*handler)(int), int flags, void (*restorer)(void))
{
	struct kernel_sigaction action = {
		.handler = handler,
		.flags = restorer ? flags | SA_RESTORER : flags,
		.restorer = restorer,
	};

	if (syscall(SYS_rt_sigaction, SIGUSR1, &action, NULL, sizeof(action.mask)))
		err(1, "rt_sigaction");
	raise(SIGUSR1);
}

KEEP_FRAME void wait_for_timer(void)
{
	while (!timer_fired)
		;
}

int main(void)
{
	stack_t alt_stack = { .ss_sp = malloc(ALT_STACK_SIZE), .ss_size = ALT_STACK_SIZE };

	guarded_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (guarded_page == MAP_FAILED || sigaltstack(&alt_stack, NULL))
		err(1, "cannot set up the guarded page and the alternate stack");

	raise_signal(on_plain, 0);
	raise_signal(on_siginfo, SA_SIGINFO);
	install_handler(SIGUSR2, on_inner, SA_SIGINFO);
	raise_signal(on_outer, 0);
	raise_signal(on_alt_stack, SA_ONSTACK);

	raise_with_restorer(on_sigpage, 0, NULL);
	raise_with_restorer(on_rt_sigpage, SA_SIGINFO, NULL);
	raise_with_restorer(on_arm, 0, arm_restorer);
	raise_with_restorer(on_rt_arm, SA_SIGINFO, arm_rt_restorer);
	raise_with_restorer(on_thumb, 0, thumb_restorer);
	raise_with_restorer(on_rt_thumb, SA_SIGINFO, thumb_rt_restorer);

	install_handler(SIGALRM, on_timer, 0);
	ualarm(2000, 0);
	wait_for_timer();

	install_handler(SIGSEGV, on_fault, 0);
	return load_word(guarded_page);
}
