// SPDX-License-Identifier: GPL-2.0
/* Loads two builds of fixed_offset_call.S in turn. Fails unless they get the same address. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stddef.h>

#include "workload.h"

#ifndef NR_ROUNDS
#define NR_ROUNDS 2
#endif

#ifdef LOAD_IN_THREAD
static void *run_loader(void *file)
{
	cpu_set_t cpus = {};

	CPU_SET(0, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "sched_setaffinity");
	return dlopen(file, RTLD_NOW);
}

/* The events of the calling thread, and those of any CPU but the first, miss this mapping. */
static void *load_library(const char *file)
{
	void *library = NULL;
	pthread_t thread;

	if (pthread_create(&thread, NULL, run_loader, (void *)file) ||
	    pthread_join(thread, &library))
		errx(1, "cannot run a thread to load %s", file);
	return library;
}
#else
#define load_library(file) dlopen(file, RTLD_NOW)
#endif

KEEP_FRAME void run_library(const char *file, const char *name)
{
	static void *previous_function;
	void *library = load_library(file);
	void (*function)(void (*callee)(void)) = library ? dlsym(library, name) : NULL;

	if (!function)
		errx(1, "%s", dlerror());
	if (previous_function && previous_function != function)
		errx(1, "%s is at %p, expected %p", name, function, previous_function);
	previous_function = function;
	function(spin);
	dlclose(library);
}

int main(void)
{
	for (int i = 0; i < NR_ROUNDS; i++) {
		run_library("./small_frame.so", "small_frame");
		run_library("./large_frame.so", "large_frame");
	}
	return 0;
}
