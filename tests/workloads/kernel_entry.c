// SPDX-License-Identifier: GPL-2.0
/*
 * Spends its time in the kernel. The callers use alloca(), so they cannot be
 * unwound without the frame pointer, which in Thumb code is r7, the register that
 * also holds the system call number. argv[1] is the number of system calls to make.
 */
#include <alloca.h>
#include <stdlib.h>
#include <unistd.h>

#include "workload.h"

#define PAGE_SIZE	4096
#define NR_PAGES	1000

KEEP_FRAME void make_system_calls(int count)
{
	ESCAPE(alloca(count % 256));
	while (count--)
		getppid();
}

KEEP_FRAME void touch_page(char *page)
{
	*page = 1;
}

KEEP_FRAME void take_page_faults(int count)
{
	static char pages[NR_PAGES][PAGE_SIZE];

	ESCAPE(alloca(count));
	while (count--)
		touch_page(pages[count]);
}

KEEP_FRAME void switch_contexts(int count)
{
	ESCAPE(alloca(count));
	while (count--)
		usleep(1000);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	make_system_calls(atoi(argv[1]));
	take_page_faults(NR_PAGES);
	switch_contexts(30);
	return 0;
}
