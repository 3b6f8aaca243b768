/* SPDX-License-Identifier: GPL-2.0 */
/* arm32_walk_step() as an inline function, to be compiled together with a rule lookup. */
#ifndef _ARM32_UNWIND_STEP_H
#define _ARM32_UNWIND_STEP_H

#include "frame.h"
#include "replay.h"

/* @find_rule is an inlinable equivalent of walk->find_rule. */
static __always_inline enum arm32_unwind_status unwind_next_frame(struct arm32_walk *walk,
								  arm32_find_rule_fn find_rule)
{
	enum arm32_unwind_status status = try_step(walk, find_rule);

	return unlikely(status == ARM32_STOP_REGISTER) ? arm32_replay_steps(walk) : status;
}

#endif /* _ARM32_UNWIND_STEP_H */
