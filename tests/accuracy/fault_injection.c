// SPDX-License-Identifier: GPL-2.0
/* With ld's --wrap=arm32_analyse, injects the error named by $FAULT into the core's rules. */
#include <stdlib.h>
#include <string.h>

#include <linux/arm32_unwind.h>

typeof(arm32_analyse) __real_arm32_analyse, __wrap_arm32_analyse;

enum arm32_unwind_status __wrap_arm32_analyse(struct arm32_analysis *analysis, u32 pc,
					      bool is_return_address, struct arm32_rule *rule)
{
	const char *fault = getenv("FAULT");
	enum arm32_unwind_status status;

	analysis->cache_insert = nullptr;
	status = __real_arm32_analyse(analysis, pc, is_return_address, rule);
	if (!strcmp(fault, "stale lr") && !is_return_address)
		rule->pc = ARM32_LOC_REG(ARM32_LR);
	else if (!strcmp(fault, "frame size"))
		rule->offset += 8;
	else if (!strcmp(fault, "r7 slot") && rule->r7 % 4 == 0)
		rule->r7 -= 4;
	else if (!strcmp(fault, "false outermost") && is_return_address)
		rule->kind = ARM32_RULE_OUTERMOST;
	return status;
}
