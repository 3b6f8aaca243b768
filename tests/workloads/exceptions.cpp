// SPDX-License-Identifier: GPL-2.0
/* Spends its time propagating exceptions, and in the landing pads of a cleanup and a handler. */
#include "workload.h"

static bool should_spin;

KEEP_FRAME void run_cleanup()
{
	if (should_spin)
		spin();
}

KEEP_FRAME void handle_exception()
{
	if (should_spin)
		spin();
}

struct Guard {
	ATTRIBUTE(always_inline) ~Guard() { run_cleanup(); }
};

KEEP_FRAME void throw_exception()
{
	throw 1;
}

KEEP_FRAME void throw_with_guard()
{
	Guard scope_guard;

	throw_exception();
}

KEEP_FRAME void catch_exception()
{
	try {
		throw_with_guard();
	} catch (int) {
		handle_exception();
	}
}

int main()
{
	for (int i = 0; i < 600; i++) {
		should_spin = i % 300 == 1;
		catch_exception();
	}
}
