/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_FUNCTIONS_BOUNDS_H
#define __PERF_EHABI_FUNCTIONS_BOUNDS_H

#include "scan.h"

struct ehabi_index;

bool ehabi__find_function_bounds(const struct ehabi_index *index, u32 addr,
				 struct ehabi_range *range);

#endif /* __PERF_EHABI_FUNCTIONS_BOUNDS_H */
