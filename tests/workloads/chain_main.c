// SPDX-License-Identifier: GPL-2.0
/* main() for a call chain that other objects define. -DCALLEE names its first function. */
#include "workload.h"

int main(void)
{
	for (int i = 0; i < 5; i++)
		CALLEE();
	return 0;
}
