/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the tests that differ between arm and arm64 */
#ifndef __ARM_USER_UNWIND_KUNIT_ARCH_H
#define __ARM_USER_UNWIND_KUNIT_ARCH_H

#include <linux/mman.h>
#include <linux/ptrace.h>
#include <linux/syscalls.h>

#define MREMAP_ONTO	(MREMAP_MAYMOVE | MREMAP_FIXED)

#ifdef CONFIG_ARM64

long __arm64_sys_mprotect(const struct pt_regs *regs);
long __arm64_sys_mremap(const struct pt_regs *regs);

static inline void set_thumb_frame(struct pt_regs *regs, u32 sp, u32 fp)
{
	regs->pstate = PSR_AA32_MODE_USR | PSR_AA32_T_BIT;
	regs->compat_sp = sp;
	regs->compat_fp = fp;
}

static inline long call_mremap(u32 from, u32 to)
{
	struct pt_regs regs = {
		.regs = { from, PAGE_SIZE, PAGE_SIZE, MREMAP_ONTO, to },
		.orig_x0 = from,
	};

	return __arm64_sys_mremap(&regs);
}

static inline long call_mprotect(u32 addr, unsigned long prot)
{
	struct pt_regs regs = { .regs = { addr, PAGE_SIZE, prot }, .orig_x0 = addr };

	return __arm64_sys_mprotect(&regs);
}

#else

static inline void set_thumb_frame(struct pt_regs *regs, u32 sp, u32 fp)
{
	regs->ARM_cpsr = USR_MODE | PSR_T_BIT;
	regs->ARM_sp = sp;
	regs->ARM_fp = fp;
}

static inline long call_mremap(u32 from, u32 to)
{
	return sys_mremap(from, PAGE_SIZE, PAGE_SIZE, MREMAP_ONTO, to);
}

static inline long call_mprotect(u32 addr, unsigned long prot)
{
	return sys_mprotect(addr, PAGE_SIZE, prot);
}

#endif

#endif /* __ARM_USER_UNWIND_KUNIT_ARCH_H */
