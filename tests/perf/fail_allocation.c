// SPDX-License-Identifier: GPL-2.0
/* A library that fails memory streams, and allocations of SIZE bytes. */
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
	return size == SIZE ? nullptr : __libc_malloc(size);
}

FILE *open_memstream(char **buffer, size_t *size)
{
	return nullptr;
}
