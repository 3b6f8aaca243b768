// SPDX-License-Identifier: GPL-2.0
/*
 * A dispatch loop of tens of kilobytes, whose handlers are reachable only by computed goto.
 * The compiler's command line defines HANDLERS as "label: execute_opcode(N, &machine); continue;"
 * for each opcode N, and LABELS as the list of the labels' addresses.
 */
#include "workload.h"

struct machine {
	unsigned int stack[8];
	unsigned int value;
};

KEEP_FRAME unsigned int halve_value(unsigned int value)
{
	return value >> 1;
}

static inline ATTRIBUTE(always_inline)
void execute_opcode(unsigned int opcode, struct machine *machine)
{
	machine->stack[opcode % 8] += machine->value * opcode;
	if (opcode % 3)
		machine->value = machine->stack[machine->value % 8] ^ opcode;
	else
		machine->value = halve_value(machine->value + opcode);
}

KEEP_FRAME unsigned int run_interpreter(unsigned int step_count)
{
	static const void *const labels[] = { LABELS };
	struct machine machine = { .value = 1 };

	while (step_count--) {
		goto *labels[step_count * 5 % (sizeof(labels) / sizeof(void *))];
		HANDLERS
	}
	return machine.value;
}

int main(void)
{
	ESCAPE(run_interpreter(500000));
	return 0;
}
