/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU-specific operations of lib/arm32_unwind/walker */
#ifndef __ASM_USER_UNWIND_H
#define __ASM_USER_UNWIND_H

#include <linux/arm32_unwind.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include <asm/sysreg.h>

/* Outer write-back in PAR_EL1.ATTR. Linux maps only devices and their buffers otherwise. */
#define PAR_WRITE_BACK	GENMASK_ULL(63, 62)

static inline bool arch_user_unwind_is_supported(void)
{
	return true;
}

static inline void arch_user_unwind_set_regs(struct arm32_walk *walk, const struct pt_regs *regs)
{
	int reg;

	/* User mode's r0 to r14 are the low halves of x0 to x14. */
	for (reg = 0; reg < ARM32_PC; reg++)
		walk->regs[reg] = regs->regs[reg];
	walk->regs[ARM32_PC] = regs->pc | (compat_thumb_mode(regs) ? ARM32_THUMB : 0);
	walk->cpsr = pstate_to_compat_psr(regs->pstate);
}

static inline bool arch_user_unwind_is_mm_active(struct mm_struct *mm)
{
	/* With emulated PAN, each access loads the page tables of current. */
	if (system_uses_ttbr0_pan())
		return true;
	return (read_sysreg(ttbr0_el1) & TTBRx_EL1_BADDR_MASK) ==
	       phys_to_ttbr(virt_to_phys(mm->pgd));
}

static inline bool arch_user_unwind_may_read(u32 addr)
{
	unsigned long flags;
	u64 saved, par;

	local_irq_save(flags);
	/* An NMI may have come between a translation and the read of its result. */
	saved = read_sysreg_par();
	uaccess_ttbr0_enable();
	asm volatile("at s1e0r, %0" : : "r" ((u64)addr));
	isb();
	par = read_sysreg_par();
	uaccess_ttbr0_disable();
	write_sysreg(saved, par_el1);
	local_irq_restore(flags);

	return (par & (SYS_PAR_EL1_F | PAR_WRITE_BACK)) == PAR_WRITE_BACK;
}

/* __get_user() is an unprivileged load of a masked address, so it needs no preparation. */
static inline unsigned int arch_user_unwind_begin_loads(void) { return 0; }
static inline void arch_user_unwind_end_loads(unsigned int flags) { }
static inline u32 arch_user_unwind_mask_address(u32 addr) { return addr; }

static __always_inline u32 arch_user_unwind_load_word(u32 addr)
{
	u32 value;

	return __get_user(value, (const u32 __user *)(unsigned long)addr) ? 0 : value;
}

#endif /* __ASM_USER_UNWIND_H */
