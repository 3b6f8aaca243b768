/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_FUNCTIONS_SYMBOLS_H
#define __PERF_EHABI_FUNCTIONS_SYMBOLS_H

#include <linux/compiler.h>
#include <linux/types.h>

struct map;
struct symbol;

/* Values of symbol.arch_sym, which are invalid for PowerPC's st_other */
#define EHABI_SYMBOL_UNSIZED	0xfe	/* its end is merely the start of the next dynamic symbol */
#define EHABI_SYMBOL_DETECTED	0xff	/* the file has no such symbol */

#ifdef HAVE_EHABI_UNWIND_SUPPORT
struct symbol *ehabi__find_function(struct map *map, u64 offset, struct symbol *sym);
#else
static inline struct symbol *ehabi__find_function(struct map *map __maybe_unused,
						  u64 offset __maybe_unused, struct symbol *sym)
{
	return sym;
}
#endif

#endif /* __PERF_EHABI_FUNCTIONS_SYMBOLS_H */
