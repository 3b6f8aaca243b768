/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of signal.c. */
#ifndef _ARM32_UNWIND_SIGNAL_H
#define _ARM32_UNWIND_SIGNAL_H

#include <linux/arm32_unwind.h>

enum arm32_unwind_status arm32_restore_signal_regs(struct arm32_walk *walk, u32 cfa);

#endif /* _ARM32_UNWIND_SIGNAL_H */
