/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_DEBUG_FRAME_H
#define __PERF_EHABI_DEBUG_FRAME_H

#include <linux/compiler.h>
#include <linux/types.h>

struct arm32_rule;
struct Dwarf;
struct ehabi_image;

#ifdef HAVE_LIBDW_SUPPORT
struct Dwarf *ehabi_debug_frame__open(struct ehabi_image *image);
void ehabi_debug_frame__close(struct Dwarf *dwarf);
bool ehabi_debug_frame__find_rule(struct Dwarf *dwarf, u32 addr, struct arm32_rule *rule);
#else
static inline struct Dwarf *ehabi_debug_frame__open(struct ehabi_image *image __maybe_unused)
{
	return NULL;
}

static inline void ehabi_debug_frame__close(struct Dwarf *dwarf __maybe_unused)
{
}

static inline bool ehabi_debug_frame__find_rule(struct Dwarf *dwarf __maybe_unused,
						u32 addr __maybe_unused,
						struct arm32_rule *rule __maybe_unused)
{
	return false;
}
#endif

#endif /* __PERF_EHABI_DEBUG_FRAME_H */
