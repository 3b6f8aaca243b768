// SPDX-License-Identifier: GPL-2.0
/* Functions whose last instruction is a call, so that the return address is outside them. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "workload.h"

KEEP_FRAME void on_abort(int signal)
{
	spin();
	_exit(0);
}

KEEP_FRAME __noreturn void spin_and_abort(void)
{
	spin();
	abort();
}

KEEP_FRAME void call_noreturn(void)
{
	spin_and_abort();
}

int main(void)
{
	signal(SIGABRT, on_abort);
	call_noreturn();
	return 1;
}
