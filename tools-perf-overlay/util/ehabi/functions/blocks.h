/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_FUNCTIONS_BLOCKS_H
#define __PERF_EHABI_FUNCTIONS_BLOCKS_H

#include "scan.h"

bool ehabi_scan__find_function(const struct ehabi_scan *scan, u32 addr,
			       struct ehabi_range *function);

#endif /* __PERF_EHABI_FUNCTIONS_BLOCKS_H */
