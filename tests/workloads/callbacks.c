// SPDX-License-Identifier: GPL-2.0
/* Functions that glibc and the dynamic loader call. */
#include <stdlib.h>

#include "workload.h"

KEEP_FRAME ATTRIBUTE(constructor) void run_constructor(void)
{
	spin();
}

KEEP_FRAME void run_exit_handler(void)
{
	spin();
}

KEEP_FRAME int compare_numbers(const void *left, const void *right)
{
	spin();
	return *(const int *)left - *(const int *)right;
}

KEEP_FRAME void sort_numbers(void)
{
	int numbers[] = { 5, 3, 4, 1, 2 };

	qsort(numbers, sizeof(numbers) / sizeof(int), sizeof(int), compare_numbers);
}

KEEP_FRAME void run_ifunc_target(void)
{
	spin();
}

static void (*resolve_ifunc(void))(void)
{
	spin();
	return run_ifunc_target;
}

ATTRIBUTE(ifunc("resolve_ifunc")) void indirect_function(void);

int main(void)
{
	sort_numbers();
	indirect_function();
	return atexit(run_exit_handler);
}
