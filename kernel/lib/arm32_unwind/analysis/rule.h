/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of rule.c. */
#ifndef _ARM32_UNWIND_RULE_H
#define _ARM32_UNWIND_RULE_H

#include "symbolic.h"

bool arm32_make_return_rule(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			    struct arm32_value target);
bool arm32_make_entry_rule(struct arm32_rule *rule, const struct arm32_symbolic_state *state,
			   u32 base);
u32 arm32_get_rule_inputs(const struct arm32_rule *rule);

#endif /* _ARM32_UNWIND_RULE_H */
