// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a static perf from loading the board's shared libraries, through the linker's --wrap.
 * They would bring in a second C library, of a version that the linked one cannot initialize.
 */
#include <stddef.h>

/* libdw calls this for libdebuginfod, and libtraceevent for its plugins. */
void *__wrap_dlopen(const char *path, int flags)
{
	return NULL;
}

/* glibc calls this for its NSS and iconv modules. */
void *__wrap___libc_dlopen_mode(const char *path, int flags)
{
	return NULL;
}

const char *__wrap_dlerror(void)
{
	return "a static perf loads no shared libraries";
}
