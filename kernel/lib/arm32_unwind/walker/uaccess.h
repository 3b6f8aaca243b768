/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of uaccess.c. */
#ifndef _ARM_USER_UNWIND_UACCESS_H
#define _ARM_USER_UNWIND_UACCESS_H

#include <linux/sizes.h>

#include "walker.h"

/* Below this address, adding the offset of a packed rule to sp cannot wrap around. */
#define MAX_STACK_ADDRESS	(U32_MAX - SZ_64K + 1)

u32 user_unwind_check_stack(struct user_walker *walker, u32 start, u32 end, u32 checked_end);
bool user_unwind_may_be_generated(struct user_walker *walker, u32 pc);
void user_unwind_init_windows(struct user_walker *walker);
void user_unwind_reset_code_window(struct user_walker *walker, bool needs_digest);
bool user_unwind_matches_digest(struct user_walker *walker, const struct code_digest *digest);

#endif /* _ARM_USER_UNWIND_UACCESS_H */
