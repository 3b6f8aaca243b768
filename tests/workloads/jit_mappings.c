// SPDX-License-Identifier: GPL-2.0
/*
 * Like jit.c, but writes the code through a second mapping of the same memory, from this process
 * or from a child. No operation on the executable mapping shows that the code has changed.
 */
#include <err.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

#define CODE_SIZE	10
#define THUMB_BIT	1

typedef void caller_fn_t(void (*callee)(void));

caller_fn_t small_frame, large_frame;

static void *map_file(int fd, int prot)
{
	void *mapping = mmap(NULL, CODE_SIZE, prot, MAP_SHARED, fd, 0);

	if (mapping == MAP_FAILED)
		err(1, "mmap");
	return mapping;
}

static void write_code(char *buffer, caller_fn_t *function)
{
	memcpy(buffer, (char *)function - THUMB_BIT, CODE_SIZE);
	__builtin___clear_cache(buffer, buffer + CODE_SIZE);
}

KEEP_FRAME void run_code(char *code)
{
	((caller_fn_t *)(code + THUMB_BIT))(spin);
}

int main(void)
{
	int fd = syscall(SYS_memfd_create, "generated", 0);
	char *writable, *executable;

	if (fd < 0 || ftruncate(fd, CODE_SIZE))
		err(1, "memfd");
	writable = map_file(fd, PROT_READ | PROT_WRITE);
	executable = map_file(fd, PROT_READ | PROT_EXEC);
	for (int round = 0; round < 8; round++) {
		caller_fn_t *function = round % 2 ? small_frame : large_frame;

		if (round < 4) {
			write_code(writable, function);
		} else if (!fork()) {
			write_code(writable, function);
			_exit(0);
		}
		wait(NULL);
		run_code(executable);
	}
	return 0;
}
