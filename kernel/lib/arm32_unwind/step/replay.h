/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of replay.c. */
#ifndef _ARM32_UNWIND_REPLAY_H
#define _ARM32_UNWIND_REPLAY_H

#include <linux/arm32_unwind.h>

enum arm32_unwind_status arm32_replay_steps(struct arm32_walk *walk);

#endif /* _ARM32_UNWIND_REPLAY_H */
