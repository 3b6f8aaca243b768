// SPDX-License-Identifier: GPL-2.0
/* Call chains that reach the limits: 127 frames in the kernel, and the size of a stack dump. */
#include "workload.h"

KEEP_FRAME void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		spin();
	ESCAPE(depth);
}

KEEP_FRAME void use_frame_over_64k(void)
{
	char buffer[70000];

	ESCAPE(buffer);
	spin();
	ESCAPE(buffer);
}

int main(void)
{
	/* With spin(), main(), two frames of libc and _start, exactly 127 frames. */
	recurse(122);
	recurse(200);
	use_frame_over_64k();
	return 0;
}
