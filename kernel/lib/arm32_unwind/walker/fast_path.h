/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of fast_path.c. */
#ifndef _ARM_USER_UNWIND_FAST_PATH_H
#define _ARM_USER_UNWIND_FAST_PATH_H

#include "walker.h"

u64 *user_unwind_cached_frames(struct user_walker *walker, u64 *callers);

#endif /* _ARM_USER_UNWIND_FAST_PATH_H */
