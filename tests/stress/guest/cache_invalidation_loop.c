// SPDX-License-Identifier: GPL-2.0
/*
 * Makes every sample expensive, by rewriting a loop that is far from its function's return
 * instruction more often than it is sampled.
 */
#include "code.h"
#include "support.h"

/* ARM's encoding of an immediate operand */
#define IMMEDIATE_MASK	0xfff

int main(void)
{
	size_t size = long_loop_end - long_loop;
	void *code = memcpy(map_anonymous(NULL, PAGE_SIZE, PROT_ALL), long_loop, size);
	/* Revalidation has to hash all of the function to find a change here. */
	__u32 *last_add = code + size - 8;

	for (int remaining = 5000; remaining--;) {
		*last_add = (*last_add & ~IMMEDIATE_MASK) | (remaining & IMMEDIATE_MASK);
		flush_code(last_add, sizeof(*last_add));
		((void (*)(int))code)(30000);
	}
	return 0;
}
