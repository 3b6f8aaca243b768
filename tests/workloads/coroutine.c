// SPDX-License-Identifier: GPL-2.0
/* Switches to and from a coroutine, whose outermost frame has no call site. */
#include <err.h>
#include <ucontext.h>

#include "workload.h"

#define NR_SWITCHES 3000

static ucontext_t scheduler_context, coroutine_context;

KEEP_FRAME void run_coroutine(void)
{
	for (int i = 0; i < NR_SWITCHES; i++)
		swapcontext(&coroutine_context, &scheduler_context);
	spin();
}

KEEP_FRAME void run_scheduler(void)
{
	for (int i = 0; i <= NR_SWITCHES; i++)
		swapcontext(&scheduler_context, &coroutine_context);
	spin();
}

int main(void)
{
	static char stack[65536];

	if (getcontext(&coroutine_context))
		err(1, "getcontext");
	coroutine_context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	coroutine_context.uc_link = &scheduler_context;
	makecontext(&coroutine_context, run_coroutine, 0);
	run_scheduler();
	return 0;
}
