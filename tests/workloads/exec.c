// SPDX-License-Identifier: GPL-2.0
/* Spins in a vfork() child, which then executes argv[1], and afterwards in the parent. */
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

KEEP_FRAME void spin_before_exec(char **command)
{
	spin();
	execv(command[0], command);
	_exit(1);
}

KEEP_FRAME void spin_after_wait(void)
{
	spin();
}

int main(int argc, char **argv)
{
	int status;

	if (!vfork())
		spin_before_exec(argv + 1);
	if (wait(&status) < 0)
		return 1;
	spin_after_wait();
	return !!status;
}
