/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_CALL_EXTENT_H
#define __PERF_EHABI_CALL_EXTENT_H

#include <stdbool.h>
#include <linux/types.h>

struct ehabi_cache;
struct ehabi_image;

bool ehabi_call_may_reach(struct ehabi_image *image, struct ehabi_cache *extents,
			  u32 return_address, u32 callee);

#endif /* __PERF_EHABI_CALL_EXTENT_H */
