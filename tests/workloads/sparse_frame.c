// SPDX-License-Identifier: GPL-2.0
/* Spins below a frame of several pages that it never touches. */
#include "workload.h"

KEEP_FRAME void use_sparse_frame(void)
{
	char buffer[50000];

	ESCAPE(buffer);
	for (int i = 0; i < 1500; i++)
		spin();
	ESCAPE(buffer);
}

/* With an argument, spins in main() first. */
int main(int argc, char **argv)
{
	for (int i = 0; argc > 1 && i < 1000; i++)
		spin();
	use_sparse_frame();
	return 0;
}
