// SPDX-License-Identifier: GPL-2.0
/* Loops over calls into stubs from the kernel, linker or loader. argv[1] selects the kind. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

/* Documentation/arch/arm/kernel_user_helpers.rst */
#define kuser_cmpxchg64	((int (*)(const long long *, const long long *, long long *))0xffff0f60)
#define kuser_barrier	((void (*)(void))0xffff0fa0)
#define kuser_cmpxchg	((int (*)(int, int, int *))0xffff0fc0)
#define kuser_get_tls	((void *(*)(void))0xffff0fe0)

KEEP_FRAME void use_vdso(void)
{
	struct timespec now;

	for (int i = 0; i < 10000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

KEEP_FRAME void use_kuser(void)
{
	long long doubleword = 0;
	int word = 0;

	for (int i = 0; i < 10000; i++) {
		kuser_cmpxchg64(&doubleword, &doubleword, &doubleword);
		kuser_barrier();
		kuser_cmpxchg(0, 0, &word);
		/* A sample makes strex fail, which would phase-lock a fixed-length loop to it. */
		for (int j = rand() % 8; j; j--)
			kuser_get_tls();
	}
}

/* With LD_BIND_NOT set, every call goes through the lazy binding resolver. */
KEEP_FRAME void use_lazy_binding(void)
{
	for (int i = 0; i < 2000; i++)
		getpid();
}

/* The test links this section beyond the range of a bl. */
KEEP_FRAME __section(".far") void far_callee(void)
{
	ESCAPE(0);
}

KEEP_FRAME void use_veneer(void)
{
	for (int i = 0; i < 100000; i++)
		far_callee();
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	if (!strcmp(argv[1], "vdso"))
		use_vdso();
	else if (!strcmp(argv[1], "kuser"))
		use_kuser();
	else if (!strcmp(argv[1], "lazy_binding"))
		use_lazy_binding();
	else if (!strcmp(argv[1], "veneer"))
		use_veneer();
	else
		return 2;
	return 0;
}
