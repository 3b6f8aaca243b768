// SPDX-License-Identifier: GPL-2.0
/* Converts the user registers of a sample from an arm or an arm64 kernel. */
#include "registers.h"

#include <linux/bits.h>

#include "util/perf_regs.h"
#include "util/sample.h"

#define perf_event_arm_regs perf_event_arm64_regs
#include "../../../arch/arm64/include/uapi/asm/perf_regs.h"
#undef perf_event_arm_regs

static void set_register_from_arm64(struct arm32_walk *core, int reg, struct regs_dump *dump,
				    int arm64_reg)
{
	u64 value;

	if (perf_reg_value(&value, dump, arm64_reg))
		return;

	if (!(core->known & BIT(reg)))
		core->regs[reg] = value;
	core->known |= BIT(reg);

	/* During exec, a task reports the 32-bit ABI while it still has 64-bit registers. */
	if (reg == ARM32_PC && core->regs[reg] != value)
		core->known = 0;
}

/*
 * arm64 numbers r0 to r15 of a 32-bit task as arm does. It also reports sp, lr and pc as
 * PERF_REG_ARM64_*, and a 64-bit perf may have requested only those.
 */
void ehabi__set_registers(struct arm32_walk *core, struct regs_dump *dump)
{
	const u64 *value = dump->regs;

	core->known = dump->mask & ARM32_KNOWN_REGS;
	if (dump->mask == ARM32_KNOWN_REGS) {
		for (int reg = 0; reg < ARM32_NR_REGS; reg++)
			core->regs[reg] = value[reg];
		return;
	}

	for (int reg = 0; reg < ARM32_NR_REGS; reg++) {
		if (core->known & BIT(reg))
			core->regs[reg] = *value++;
	}

	if (dump->mask != core->known) {
		set_register_from_arm64(core, ARM32_LR, dump, PERF_REG_ARM64_LR);
		set_register_from_arm64(core, ARM32_SP, dump, PERF_REG_ARM64_SP);
		set_register_from_arm64(core, ARM32_PC, dump, PERF_REG_ARM64_PC);
	}
}
