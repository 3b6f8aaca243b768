/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_TRUNCATION_CAUSE_H
#define __PERF_EHABI_TRUNCATION_CAUSE_H

#include <linux/types.h>

#include "truncation-stats.h"

struct ehabi_walk;

struct ehabi_cause ehabi_walk__classify_stop(const struct ehabi_walk *walk, u32 dump_size);

#endif /* __PERF_EHABI_TRUNCATION_CAUSE_H */
