// SPDX-License-Identifier: GPL-2.0
/* Runs perf's tests of the EHABI decoder without the rest of perf. */
#include "debug.h"
#include "tests.h"

int verbose;

int eprintf(int level, int var, const char *fmt, ...)
{
	return 0;
}

static bool run_suite(struct test_suite *suite)
{
	for (int i = 0; suite->test_cases[i].run_case; i++)
		if (suite->test_cases[i].run_case(suite, i) != TEST_OK)
			return false;
	return true;
}

int main(void)
{
	return !run_suite(&suite__ehabi_index) || !run_suite(&suite__ehabi_opcodes);
}
