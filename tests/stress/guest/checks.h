/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CHECKS_H
#define CHECKS_H

#include <stdio.h>

#include "code.h"
#include "support.h"

#define EXPECT(condition) do {							\
	if (!(condition))							\
		errx(1, "%s:%d: expected %s", __FILE__, __LINE__, #condition);	\
} while (0)

/* The walker's limit on the region tables of all processes */
#define MAX_REGION_TABLES_SIZE	(192 * KIB)

/* The walker caches rules either by file, or with a hash of the code that it revalidates. */
enum code_type { FILE_CODE, VOLATILE_CODE };

struct check {
	const char *name;
	void (*run)(void);
	enum code_type code_type;
	bool takes_code_type;	/* the command line selects it */
};

#define CHECK(function)			{ #function, function, FILE_CODE }
#define CHECK_VOLATILE(function)	{ #function, function, VOLATILE_CODE }
#define CHECK_BOTH(function)		{ #function, function, .takes_code_type = true }

/* Each array ends with an entry whose name is NULL. */
extern const struct check cache_checks[], sharing_checks[], capacity_checks[];
extern const struct check pending_sample_checks[], pending_record_checks[];
extern const struct check memory_checks[], allocation_checks[];

/* That of the running check */
extern enum code_type code_type;

__u32 get_first_caller(mcontext_t regs);
void count_attempt(void);
pid_t start_child(void (*before_stop)(void), void (*after_stop)(void));
void finish_child(pid_t child);
void run_in_child(void (*function)(void));

#endif /* CHECKS_H */
