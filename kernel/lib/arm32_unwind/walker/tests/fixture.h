/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of fixture.c. */
#ifndef _ARM_USER_UNWIND_KUNIT_FIXTURE_H
#define _ARM_USER_UNWIND_KUNIT_FIXTURE_H

#include <kunit/test.h>
#include <linux/mman.h>

#include "../unwind.h"
#include "arch.h"
#include "program.h"

#define MAX_FRAMES	64
#define PROT_DATA	(PROT_READ | PROT_WRITE)
#define PROT_CODE	(PROT_READ | PROT_EXEC)

/* The inner frame ends the first page of the stack, and the outer one is in the second. */
#define CODE		SZ_256M
#define STACK		SZ_512M
#define OUTER_PAGE	(STACK + PAGE_SIZE)
#define SP		(OUTER_PAGE - 8)
#define FP		(SP + 20)

struct walk_fixture {
	struct pt_regs regs;
	struct perf_callchain_entry *chain;
	u64 expected[MAX_FRAMES];
	u32 code;	/* the address of the program */
};

static inline u32 get_label_address(struct kunit *test, const u8 *label)
{
	return ((struct walk_fixture *)test->priv)->code + (label - walk_test_code);
}

struct walk_fixture *walk_test_set_up(struct kunit *test);
void walk_test_put_buffers(void *unused);
void walk_test_map(struct kunit *test, struct file *file, u32 addr, size_t size,
		   unsigned long prot);
void walk_test_write_user(struct kunit *test, u32 addr, const void *data, size_t size);
void walk_test_load_anonymous_code(struct kunit *test, u32 addr);
void walk_test_load_stack(struct kunit *test, u32 code);
enum arm32_unwind_status walk_test_sample(struct kunit *test, enum miss_policy miss_policy,
					  u32 max_stack);
void walk_test_expect_sample(struct kunit *test, enum miss_policy miss_policy, u32 nr_callers,
			     enum arm32_unwind_status status);
void walk_test_expect_faultable(struct kunit *test, u32 nr_callers,
				enum arm32_unwind_status status);
void walk_test_make_old(struct kunit *test, u32 addr);
void walk_test_make_device(struct kunit *test, u32 addr);

#endif /* _ARM_USER_UNWIND_KUNIT_FIXTURE_H */
