// SPDX-License-Identifier: GPL-2.0
/* Busy loop that receives the samples in tests that check its callers' frames. */
#include "workload.h"

KEEP_FRAME void spin(void)
{
	for (int i = 0; i < 100000; i++)
		asm volatile("");
}
