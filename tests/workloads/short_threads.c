// SPDX-License-Identifier: GPL-2.0
/* Creates threads that exit at once, so that many samples hit a thread returning from clone(). */
#include <pthread.h>

static void *do_nothing(void *unused)
{
	return NULL;
}

int main(void)
{
	pthread_t thread;

	for (int i = 0; i < 5000; i++) {
		if (pthread_create(&thread, NULL, do_nothing, NULL) || pthread_join(thread, NULL))
			return 1;
	}
	return 0;
}
