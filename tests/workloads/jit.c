// SPDX-License-Identifier: GPL-2.0
/*
 * Copies two builds of fixed_offset_call.S to the same address in turn. As with a JIT
 * compiler, the mapping stays as it is.
 */
#include <err.h>
#include <string.h>
#include <sys/mman.h>

#include "workload.h"

#define CODE_SIZE	10
#define THUMB_BIT	1

#ifndef NR_ROUNDS
#define NR_ROUNDS	2
#endif

typedef void caller_fn_t(void (*callee)(void));

caller_fn_t small_frame, large_frame;

KEEP_FRAME void copy_and_run(char *buffer, caller_fn_t *function)
{
	memcpy(buffer, (char *)function - THUMB_BIT, CODE_SIZE);
	__builtin___clear_cache(buffer, buffer + CODE_SIZE);
	((caller_fn_t *)(buffer + THUMB_BIT))(spin);
}

int main(void)
{
	char *buffer = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (buffer == MAP_FAILED)
		err(1, "mmap");
	for (int i = 0; i < NR_ROUNDS; i++) {
		copy_and_run(buffer, small_frame);
		copy_and_run(buffer, large_frame);
	}
	return 0;
}
