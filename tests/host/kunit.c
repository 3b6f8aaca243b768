// SPDX-License-Identifier: GPL-2.0
/* Runs each suite as it registers itself, and prints "ok NAME" or "not ok NAME" for each case. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <kunit/test.h>

static void *allocations[256];
static size_t nr_allocations;
static jmp_buf abort_case;
static bool case_failed, any_failed;

void *kunit_kzalloc(struct kunit *, size_t size, gfp_t)
{
	return allocations[nr_allocations++] = calloc(1, size);
}

void kunit_check(bool condition, bool fatal, const char *file, int line, const char *format, ...)
{
	va_list arguments;

	if (condition)
		return;
	printf("# %s:%d: ", file, line);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');

	case_failed = true;
	if (fatal)
		longjmp(abort_case, 1);
}

static void run_case(const struct kunit_suite *suite, const struct kunit_case *test_case)
{
	struct kunit test = {};

	case_failed = false;
	if (!setjmp(abort_case)) {
		if (suite->init)
			suite->init(&test);
		test_case->run(&test);
	}
	while (nr_allocations)
		free(allocations[--nr_allocations]);
	if (case_failed)
		printf("not ");
	printf("ok %s\n", test_case->name);
	any_failed |= case_failed;
}

void kunit_run_suite(const struct kunit_suite *suite)
{
	const struct kunit_case *test_case;

	for (test_case = suite->test_cases; test_case->run; test_case++)
		run_case(suite, test_case);
}

int main(void)
{
	return any_failed;
}
