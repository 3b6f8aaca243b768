/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of uprobes.c. */
#ifndef _ARM_USER_UNWIND_UPROBES_H
#define _ARM_USER_UNWIND_UPROBES_H

#include "walker.h"

#ifdef CONFIG_UPROBES

bool user_unwind_init_uprobe_state(struct user_walker *walker, struct pt_regs *regs);
void user_unwind_restore_probed_insn(struct user_walker *walker, u32 start, u32 size);

#else

static inline bool user_unwind_init_uprobe_state(struct user_walker *walker, struct pt_regs *regs)
{
	return true;
}

static inline void user_unwind_restore_probed_insn(struct user_walker *walker, u32 start,
						   u32 size) { }

#endif /* CONFIG_UPROBES */

#endif /* _ARM_USER_UNWIND_UPROBES_H */
