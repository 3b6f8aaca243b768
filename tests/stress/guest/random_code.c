// SPDX-License-Identifier: GPL-2.0
/* Generates input for the code analysis. @size is a multiple of SNIPPET_SIZE, up to 256 KiB. */
#include <stdio.h>

#include "code.h"
#include "random_code.h"
#include "support.h"

void fill_with_snippet(void *code, size_t size, const char *snippet)
{
	for (size_t offset = 0; offset < size; offset += SNIPPET_SIZE)
		memcpy(code + offset, snippet, SNIPPET_SIZE);
}

void fill_with_random_bytes(void *code, size_t size)
{
	for (__u32 *word = code; size; size -= sizeof(*word))
		*word++ = mrand48();
}

/* Compiled code reaches more paths of the analysis than random bytes do. */
void fill_with_library_code(void *code, size_t size)
{
	/* More than 512 KiB of the C library's code follow abort(). */
	const char *start = (const char *)(ADDRESS(abort) & ~3);

	memcpy(code, start + 4 * get_random_below(64 * 1024), size);
}

void fill_with_mixed_code(void *code, size_t size)
{
	size_t nr_fillers = (fillers_end - arm_fillers) / SNIPPET_SIZE, chunk_size;

	for (; size; code += chunk_size, size -= chunk_size) {
		chunk_size = SNIPPET_SIZE << get_random_below(8);
		if (chunk_size > size)
			chunk_size = size;
		switch (get_random_below(4)) {
		case 0:
			fill_with_random_bytes(code, chunk_size);
			break;
		case 1:
			fill_with_snippet(code, chunk_size, arm_fillers +
					  SNIPPET_SIZE * get_random_below(nr_fillers));
			break;
		default:
			fill_with_library_code(code, chunk_size);
		}
	}
}
