// SPDX-License-Identifier: GPL-2.0
/* Spins in a static constructor and a static destructor. */
#include "workload.h"

struct Global {
	KEEP_FRAME Global() { spin(); }
	KEEP_FRAME ~Global() { spin(); }
} global;

int main()
{
}
