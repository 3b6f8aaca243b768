// SPDX-License-Identifier: GPL-2.0
/* Spends its time on paths that the compiler treats as cold. */
#include "workload.h"

KEEP_FRAME ATTRIBUTE(cold) void run_cold_path(int n)
{
	spin();
}

/* clang outlines nothing from a function that is noinline. */
ATTRIBUTE(weak) void call_outlined(int n)
{
	if (n) {
		run_cold_path(n);
		run_cold_path(n + 1);
		run_cold_path(n + 2);
	}
}

int main(int argc, char **argv)
{
	for (int i = 0; i < 3; i++) {
		call_outlined(argc);
		split(argc);
	}
	return 0;
}
