/* SPDX-License-Identifier: GPL-2.0 */
/* Bounds-checked reads of the program's memory. */
#ifndef _ARM32_UNWIND_WINDOW_H
#define _ARM32_UNWIND_WINDOW_H

#include <linux/arm32_unwind.h>
#include <linux/kernel.h>

bool arm32_window_move(struct arm32_window *window, u32 addr, u32 size);

static inline bool window_contains(const struct arm32_window *window, u32 addr, u32 size)
{
	return addr - window->start < (window->size & -size);
}

/* Buffers @size bytes at @addr, or returns false. @addr must be a multiple of @size. */
static __always_inline bool window_ensure_range(struct arm32_window *window, u32 addr, u32 size)
{
	return likely(window_contains(window, addr, size)) || arm32_window_move(window, addr, size);
}

static inline const void *window_get_pointer(const struct arm32_window *window, u32 addr)
{
	return window->data + (addr - window->start);
}

/* Compiles to one load. In tools/, le32_to_cpu() keeps the type __le32, and sparse warns. */
static __always_inline u32 window_get_u32(const struct arm32_window *window, u32 addr)
{
	const u8 *bytes = window_get_pointer(window, addr);

	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (u32)bytes[3] << 24;
}

static __always_inline bool read_halfword(struct arm32_window *window, u32 addr, u16 *value)
{
	addr &= ~1U;
	if (!window_ensure_range(window, addr, sizeof(*value)))
		return false;
	*value = le16_to_cpu(*(const __le16 *)window_get_pointer(window, addr));
	return true;
}

static __always_inline bool read_word(struct arm32_window *window, u32 addr, u32 *value)
{
	if (unlikely(addr % 4) || !window_ensure_range(window, addr, sizeof(*value)))
		return false;
	*value = window_get_u32(window, addr);
	return true;
}

#endif /* _ARM32_UNWIND_WINDOW_H */
