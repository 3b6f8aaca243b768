/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZER_H
#define FUZZER_H

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <linux/arm32_unwind.h>
#include <linux/kernel.h>

/* The build defines this name as LLVMFuzzerTestOneInput, which libFuzzer calls. */
int fuzz_input(const u8 *data, size_t size);

static inline void assert_valid_location(s16 location)
{
	assert(location % 4 == 0 || location == ARM32_LOC_CFA || location == ARM32_LOC_UNDEFINED ||
	       (location % 4 == 1 && location <= ARM32_LOC_REG(ARM32_PC)));
}

/* arm32_walk_step() uses a rule's locations as indices into its register array. */
static inline void assert_valid_rule(const struct arm32_rule *rule)
{
	assert_valid_location(rule->sp);
	assert_valid_location(rule->pc);
	assert_valid_location(rule->r7);
	assert_valid_location(rule->r11);
}

#endif /* FUZZER_H */
