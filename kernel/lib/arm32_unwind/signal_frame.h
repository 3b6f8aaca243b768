/* SPDX-License-Identifier: GPL-2.0 */
/* The signal frame layout of arch/arm/kernel/signal.c and arch/arm64/kernel/signal32.c. */
#ifndef _ARM32_UNWIND_SIGNAL_FRAME_H
#define _ARM32_UNWIND_SIGNAL_FRAME_H

#define SIGINFO_SIZE		128
#define UCONTEXT_R0_OFFSET	32	/* of uc_mcontext.arm_r0 */

/* The value of uc_flags in each type of frame */
#define PLAIN_FRAME_FLAGS	0x5ac3c35a
#define SIGINFO_FRAME_FLAGS	0

#endif /* _ARM32_UNWIND_SIGNAL_FRAME_H */
