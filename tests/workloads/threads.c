// SPDX-License-Identifier: GPL-2.0
/* Three threads that run the same loop. Each is named after its start routine. */
#include <pthread.h>
#include <sys/prctl.h>

#include "workload.h"

KEEP_FRAME void work(const char *name)
{
	prctl(PR_SET_NAME, name);
	for (int i = 0; i < 1000; i++)
		spin();
}

KEEP_FRAME void *first_thread(void *unused)
{
	work(__func__);
	return NULL;
}

KEEP_FRAME void *second_thread(void *unused)
{
	work(__func__);
	return NULL;
}

int main(void)
{
	pthread_t first, second;

	if (pthread_create(&first, NULL, first_thread, NULL) ||
	    pthread_create(&second, NULL, second_thread, NULL))
		return 1;
	work(__func__);
	return pthread_join(first, NULL) || pthread_join(second, NULL);
}
