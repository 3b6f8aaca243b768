// SPDX-License-Identifier: GPL-2.0
#include "window.h"

/* The slow path of window_ensure_range() */
bool arm32_window_move(struct arm32_window *window, u32 addr, u32 size)
{
	if (window->fill && window->fill(window, addr) && window_contains(window, addr, size))
		return true;
	window->read_failed = true;
	return false;
}
