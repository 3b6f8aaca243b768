/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU-specific operations of lib/arm32_unwind/walker */
#ifndef __ASM_ARM_USER_UNWIND_H
#define __ASM_ARM_USER_UNWIND_H

#include <linux/arm32_unwind.h>
#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/uaccess.h>

#include <asm/cp15.h>
#include <asm/cputype.h>
#include <asm/proc-fns.h>
#include <asm/system_info.h>

/* Address translation, for a privileged or an unprivileged read */
#define ATS1CPR		__ACCESS_CP15(c7, 0, c8, 0)
#define ATS1CUR		__ACCESS_CP15(c7, 0, c8, 2)

#define PAR_FAULT	BIT(0)
#ifdef CONFIG_ARM_LPAE
#define PAR		__ACCESS_CP15_64(0, c7)
#define PAR_MEMORY_TYPE	GENMASK_ULL(63, 56)
#else
#define PAR		__ACCESS_CP15(c7, 0, c4, 0)
#define PAR_MEMORY_TYPE	GENMASK(6, 4)
#endif

#define CTR_FORMAT_SHIFT	29
#define CTR_FORMAT_ARMV7	4

/*
 * Address translation operations came with ARMv7. cpu_architecture() reports that for an ARM1176
 * too, so tell them apart by the format of the cache type register, as cacheid_init() does.
 */
static inline bool arch_user_unwind_is_supported(void)
{
	return cpu_architecture() >= CPU_ARCH_ARMv7 &&
	       (__LINUX_ARM_ARCH__ >= 7 ||
		read_cpuid_cachetype() >> CTR_FORMAT_SHIFT == CTR_FORMAT_ARMV7);
}

static inline void arch_user_unwind_set_regs(struct arm32_walk *walk, const struct pt_regs *regs)
{
	memcpy(walk->regs, regs->uregs, sizeof(walk->regs));
	if (thumb_mode(regs))
		walk->regs[ARM32_PC] |= ARM32_THUMB;
	walk->cpsr = regs->ARM_cpsr;
}

static inline bool arch_user_unwind_is_mm_active(struct mm_struct *mm)
{
	return cpu_get_pgd() == mm->pgd;
}

/* Normal memory has the same memory type as the kernel's RAM. */
static inline bool arch_user_unwind_may_read(u32 addr)
{
	unsigned int ua_flags;
	unsigned long flags;
	u64 user, kernel;

	local_irq_save(flags);
	ua_flags = uaccess_save_and_enable();
	write_sysreg(addr, ATS1CUR);
	isb();
	user = read_sysreg(PAR);
	uaccess_restore(ua_flags);

	write_sysreg((unsigned long)current, ATS1CPR);
	isb();
	kernel = read_sysreg(PAR);
	local_irq_restore(flags);

	return !(user & PAR_FAULT) && !((user ^ kernel) & PAR_MEMORY_TYPE);
}

static __always_inline unsigned int arch_user_unwind_begin_loads(void)
{
	return uaccess_save_and_enable();
}

static __always_inline void arch_user_unwind_end_loads(unsigned int flags)
{
	uaccess_restore(flags);
}

static __always_inline u32 arch_user_unwind_mask_address(u32 addr)
{
	return array_index_nospec(addr, TASK_SIZE);
}

/* With CPU_SPECTRE, __get_user() is an out-of-line call that switches PAN for each word. */
static __always_inline u32 arch_user_unwind_load_word(u32 addr)
{
	u32 value;

	asm volatile("1:	ldrt	%0, [%1]\n"
		     "2:\n"
		     "	.pushsection .text.fixup, \"ax\"\n"
		     "	.align	2\n"
		     "3:	mov	%0, #0\n"
		     "	b	2b\n"
		     "	.popsection\n"
		     "	.pushsection __ex_table, \"a\"\n"
		     "	.align	3\n"
		     "	.long	1b, 3b\n"
		     "	.popsection"
		     : "=&r" (value) : "r" (addr));
	return value;
}

#endif /* __ASM_ARM_USER_UNWIND_H */
