// SPDX-License-Identifier: GPL-2.0
/*
 * Repeatedly unmaps a caller's code, so that samples stay pending until a faultable unwind.
 * Before that unwind can run, a signal changes the registers, or the child execs or exits.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

#define PAGE_SIZE 4096

/* The only function in its page. */
KEEP_FRAME __section(".text.far") __aligned(PAGE_SIZE) void far_caller(void (*callback)(void))
{
	callback();
}

asm(".pushsection .text.far, 1\n.balign 4096\n.popsection");

static void *get_far_page(void)
{
	return (void *)((long)far_caller & -PAGE_SIZE);
}

KEEP_FRAME void unmap_caller(void)
{
	madvise(get_far_page(), PAGE_SIZE, MADV_DONTNEED);
}

KEEP_FRAME void on_signal(int signal)
{
	unmap_caller();
}

KEEP_FRAME void unmap_and_raise(void)
{
	unmap_caller();
	raise(SIGUSR1);
}

KEEP_FRAME void unmap_and_exit(void)
{
	unmap_caller();
	syscall(SYS_exit_group, 0);
}

KEEP_FRAME void unmap_and_exec(void)
{
	unmap_caller();
	execl("/bin/true", "true", NULL);
}

int main(void)
{
	/* The rules for read-only code in a file would stay valid without its page. */
	if (mprotect(get_far_page(), PAGE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC))
		return 1;
	signal(SIGUSR1, on_signal);
	for (int i = 0; i < 12000; i++) {
		/* Vary the iteration length, so that samples do not synchronise with the loop. */
		for (int delay = rand() % 1024; delay; delay--)
			ESCAPE(delay);
		far_caller(unmap_and_raise);
	}
	for (int i = 0; i < 200; i++) {
		if (!fork())
			far_caller(i % 8 ? unmap_and_exit : unmap_and_exec);
		wait(NULL);
	}
	return 0;
}
