/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_REGISTERS_H
#define __PERF_EHABI_REGISTERS_H

#include <linux/arm32_unwind.h>

struct regs_dump;

void ehabi__set_registers(struct arm32_walk *core, struct regs_dump *dump);

#endif /* __PERF_EHABI_REGISTERS_H */
