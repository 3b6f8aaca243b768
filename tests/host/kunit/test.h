/* SPDX-License-Identifier: GPL-2.0 */
/* The subset of KUnit that the core's suites use, to run them as a host program. */
#ifndef HOST_KUNIT_TEST_H
#define HOST_KUNIT_TEST_H

#include <linux/types.h>
#include <string.h>

struct kunit {
	void *priv;
};

struct kunit_case {
	void (*run)(struct kunit *test);
	const char *name;
};

struct kunit_suite {
	const char *name;
	int (*init)(struct kunit *test);
	struct kunit_case *test_cases;
};

void kunit_run_suite(const struct kunit_suite *suite);
void *kunit_kzalloc(struct kunit *test, size_t size, gfp_t flags);
void kunit_check(bool condition, bool fatal, const char *file, int line, const char *format, ...);

#define KUNIT_CASE(function)	{ (function), #function }

#define kunit_test_suite(suite)						\
	static void __attribute__((constructor)) run_this_suite(void)	\
	{								\
		kunit_run_suite(&(suite));				\
	}

#define KUNIT_CHECK(test, condition, fatal, ...) \
	((void)(test), kunit_check(condition, fatal, __FILE__, __LINE__, __VA_ARGS__))

#define KUNIT_EXPECT_TRUE_MSG(test, condition, ...) KUNIT_CHECK(test, condition, false, __VA_ARGS__)
#define KUNIT_EXPECT_TRUE(test, condition)	KUNIT_CHECK(test, condition, false, "")
#define KUNIT_ASSERT_TRUE(test, condition)	KUNIT_CHECK(test, condition, true, "")
#define KUNIT_EXPECT_EQ(test, a, b)		KUNIT_EXPECT_TRUE(test, (a) == (b))
#define KUNIT_ASSERT_EQ(test, a, b)		KUNIT_ASSERT_TRUE(test, (a) == (b))
#define KUNIT_EXPECT_GT(test, a, b)		KUNIT_EXPECT_TRUE(test, (a) > (b))
#define KUNIT_ASSERT_GT(test, a, b)		KUNIT_ASSERT_TRUE(test, (a) > (b))
#define KUNIT_ASSERT_NOT_NULL(test, pointer)	KUNIT_ASSERT_TRUE(test, pointer)

#endif /* HOST_KUNIT_TEST_H */
