// SPDX-License-Identifier: GPL-2.0
/* The step of a walk as a function. */
#include "step.h"

/**
 * arm32_walk_step() - move to the caller, or to the code that a signal interrupted
 * @walk: the walk
 *
 * Return: ARM32_OK if arm32_walk_get_address() now gives another frame. Otherwise
 * the reason why the walk is over, and @walk is of no further use.
 */
enum arm32_unwind_status arm32_walk_step(struct arm32_walk *walk)
{
	return unwind_next_frame(walk, walk->find_rule);
}
