// SPDX-License-Identifier: GPL-2.0
/* Repeatedly discards two frames with longjmp(), and spins after the last jump. */
#include <setjmp.h>

#include "workload.h"

static jmp_buf target;

KEEP_FRAME void call_longjmp(void)
{
	longjmp(target, 1);
}

KEEP_FRAME void call_with_locals(void)
{
	char locals[40];

	ESCAPE(locals);
	call_longjmp();
}

KEEP_FRAME void call_setjmp(int should_spin)
{
	if (!setjmp(target))
		call_with_locals();
	else if (should_spin)
		spin();
}

int main(void)
{
	for (int i = 10000; i >= 0; i--)
		call_setjmp(!i);
	return 0;
}
