// SPDX-License-Identifier: GPL-2.0
/* Reading a file that was truncated after it was opened gives an error, not SIGBUS. */
#include <string.h>
#include <unistd.h>

#include "debug.h"
#include "ehabi-program.h"
#include "ehabi/image.h"
#include "tests.h"

static int truncate_and_read(struct ehabi_image *image)
{
	u32 word;

	ehabi_image__validate_segments(image);
	TEST_ASSERT_VAL("the intact file was rejected", !image->error_message);
	TEST_ASSERT_VAL("ftruncate() failed", !ftruncate(image->fd, 0));
	TEST_ASSERT_VAL("a read beyond the end of the file succeeded",
			!ehabi_image__read_word(image, image->segments[0].p_vaddr, PF_X, &word));
	TEST_ASSERT_VAL("unexpected error message", image->error_message &&
			strstr(image->error_message, "changed"));
	return TEST_OK;
}

static int test__ehabi_image(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct ehabi_program program;
	struct ehabi_image *image;
	int ret;

	ehabi_program__init(&program);
	image = ehabi_program__open(&program);
	TEST_ASSERT_VAL("cannot create the ELF file", image);
	ret = truncate_and_read(image);
	ehabi_image__delete(image);
	return ret;
}

DEFINE_SUITE("ARM EHABI file truncated while open", ehabi_image);
