/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of sigreturn.c. */
#ifndef _ARM32_UNWIND_SIGRETURN_H
#define _ARM32_UNWIND_SIGRETURN_H

#include <linux/arm32_unwind.h>

bool arm32_find_sigreturn(struct arm32_window *code, u32 pc, bool is_return_address,
			  struct arm32_rule *rule);
bool arm32_is_noreturn_syscall(u32 number);

#endif /* _ARM32_UNWIND_SIGRETURN_H */
