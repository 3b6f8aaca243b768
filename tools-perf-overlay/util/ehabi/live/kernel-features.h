/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_KERNEL_FEATURES_H
#define __PERF_EHABI_LIVE_KERNEL_FEATURES_H

#include <stdbool.h>
#include <linux/types.h>

bool ehabi_kernel__is_64_bit(void);
bool ehabi_kernel__has_walker(void);
u32 ehabi_kernel__limit_dump_size(u32 dump_size);

#endif /* __PERF_EHABI_LIVE_KERNEL_FEATURES_H */
