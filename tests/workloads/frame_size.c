// SPDX-License-Identifier: GPL-2.0
/* A call chain whose innermost frame has FRAME_WORDS words of locals. */
#include "workload.h"

KEEP_FRAME void use_words(int *words)
{
	ESCAPE(words);
}

KEEP_FRAME void spin_in_frame(void)
{
	int words[FRAME_WORDS];

	use_words(words);
	for (int i = 0; i < 1000000; i++)
		ESCAPE(words);
}

KEEP_FRAME void inner(void)
{
	spin_in_frame();
}

KEEP_FRAME void outer(void)
{
	inner();
}

int main(void)
{
	outer();
	return 0;
}
