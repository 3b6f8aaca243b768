// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: checks NAME[/file|/volatile]
 *
 * Runs the check NAME of one of the walker's invariants. A CHECK_BOTH() requires the suffix.
 */
#include <sys/wait.h>

#include "checks.h"

#define MAX_ATTEMPTS	200

enum code_type code_type;

/*
 * Return the return address that the walker finds for @regs, or 0. The first sample lets the
 * faultable unwind fault pages in and cache rules.
 */
__u32 get_first_caller(mcontext_t regs)
{
	struct sample sample;

	sample_registers(&regs, &sample);
	sample_registers(&regs, &sample);
	return count_callers(&sample) ? sample.ips[2] + 1 : 0;
}

/* Bound the retries of a check whose outcome depends on timing. */
void count_attempt(void)
{
	static int attempt_count;

	if (++attempt_count > MAX_ATTEMPTS)
		errx(1, "the expected outcome did not occur in %d attempts", MAX_ATTEMPTS);
}

/* Return once the child has run @before_stop. finish_child() lets it run @after_stop, if any. */
pid_t start_child(void (*before_stop)(void), void (*after_stop)(void))
{
	pid_t child = fork_with_pdeathsig();
	int status;

	if (!child) {
		before_stop();
		raise(SIGSTOP);
		if (after_stop)
			after_stop();
		_exit(0);
	}
	CHECK_SYSCALL(waitpid(child, &status, WUNTRACED));
	EXPECT(WIFSTOPPED(status));
	return child;
}

void finish_child(pid_t child)
{
	CHECK_SYSCALL(kill(child, SIGCONT));
	expect_success(child);
}

void run_in_child(void (*function)(void))
{
	finish_child(start_child(function, NULL));
}

static const struct check *find_check(const char *name)
{
	static const struct check *const groups[] = {
		cache_checks, sharing_checks, capacity_checks, pending_sample_checks,
		pending_record_checks, memory_checks, allocation_checks,
	};

	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		for (const struct check *check = groups[i]; check->name; check++)
			if (!strcmp(check->name, name))
				return check;
	return NULL;
}

int main(int argc, char **argv)
{
	char *suffix = argv[1];
	const struct check *check = argc == 2 ? find_check(strsep(&suffix, "/")) : NULL;

	if (!check || check->takes_code_type != !!suffix ||
	    (suffix && strcmp(suffix, "file") && strcmp(suffix, "volatile")))
		errx(2, "usage: checks NAME[/file|/volatile]");
	code_type = suffix && !strcmp(suffix, "volatile") ? VOLATILE_CODE : check->code_type;
	/* This program's own file may be new. */
	advance_clock();
	pin_to_cpu(0);
	check->run();
	return 0;
}
