// SPDX-License-Identifier: GPL-2.0
/* Adds a symbol fun_<address> for each unnamed function of a 32-bit ARM file, on first use. */
#include "symbols.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <linux/kernel.h>

#include "../binary.h"
#include "../dso-binary.h"
#include "../image.h"
#include "bounds.h"
#include "util/config.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/symbol.h"

/* In assembly, a function can contain the symbols of its other entry points. */
#define MAX_NESTED_SYMBOLS	8

static bool is_enabled = true;

static int parse_config_variable(const char *name, const char *value, void *arg __maybe_unused)
{
	if (!strcmp(name, "ehabi.functions"))
		is_enabled = perf_config_bool(name, value);
	return 0;
}

static void read_config(void)
{
	perf_config(parse_config_variable, NULL);
}

/*
 * Return a symbol that contains @offset; perf's own search can miss one that has others nested
 * in it. Otherwise return NULL, and shrink @gap to the file offsets between the adjacent symbols.
 */
static struct symbol *find_gap(struct dso *dso, u32 offset, struct ehabi_range *gap)
{
	struct rb_node *node = dso__symbols(dso)->rb_root.rb_node, *previous = NULL;

	while (node) {
		struct symbol *sym = rb_entry(node, struct symbol, rb_node);

		if (sym->start > offset) {
			gap->end = min_t(u64, gap->end, sym->start);
			node = node->rb_left;
		} else {
			previous = node;
			node = node->rb_right;
		}
	}

	for (int i = 0; previous && i <= MAX_NESTED_SYMBOLS; i++, previous = rb_prev(previous)) {
		struct symbol *sym = rb_entry(previous, struct symbol, rb_node);

		if (sym->end > offset)
			return sym;
		gap->start = max_t(u64, gap->start, sym->end);
	}
	return NULL;
}

/* As ehabi__find_function_bounds(), for file offsets in @segment. */
static bool find_bounds(struct ehabi_binary *binary, const Elf32_Phdr *segment, u32 offset,
			struct ehabi_range *range)
{
	u32 bias = segment->p_vaddr - segment->p_offset;
	struct ehabi_range addrs = {
		.start = max(range->start, segment->p_offset) + bias,
		.end = min(range->end, segment->p_offset + segment->p_filesz) + bias,
	};

	if (!ehabi__find_function_bounds(&binary->sources.index, offset + bias, &addrs))
		return false;

	*range = (struct ehabi_range) { addrs.start - bias, addrs.end - bias };
	return true;
}

/* End @sym where its function ends, so that it does not cover the static ones after it. */
static void trim_symbol(struct ehabi_binary *binary, struct dso *dso, struct symbol *sym)
{
	const Elf32_Phdr *segment = ehabi_image__find_code_segment(binary->sources.image,
								   sym->start);
	struct ehabi_range range = { sym->start, min_t(u64, sym->end, UINT32_MAX) };

	sym->arch_sym = 0;
	if (segment && find_bounds(binary, segment, sym->start, &range)) {
		sym->end = range.end;
		dso__reset_find_symbol_cache(dso);
	}
}

static struct symbol *findnew_symbol(struct ehabi_binary *binary, struct dso *dso, u64 offset)
{
	const Elf32_Phdr *segment = ehabi_image__find_code_segment(binary->sources.image, offset);
	struct ehabi_range range = { 0, UINT32_MAX };
	char name[sizeof("fun_12345678")];
	struct symbol *sym;

	if (!segment)
		return NULL;

	/* Search under the lock: another thread may have added or trimmed a symbol. */
	while ((sym = find_gap(dso, offset, &range)) && sym->arch_sym == EHABI_SYMBOL_UNSIZED)
		trim_symbol(binary, dso, sym);
	if (sym || !find_bounds(binary, segment, offset, &range))
		return sym;

	/* The link-time address is what addr2line, objdump and debuggers take. */
	snprintf(name, sizeof(name), "fun_%x", range.start - segment->p_offset + segment->p_vaddr);
	sym = symbol__new(range.start, range.end - range.start, STB_LOCAL, STT_FUNC, name);
	if (sym) {
		sym->arch_sym = EHABI_SYMBOL_DETECTED;
		dso__insert_symbol(dso, sym);
	}
	return sym;
}

/* Return the symbol at file offset @offset of @map. @sym is what its file gives, or NULL. */
struct symbol *ehabi__find_function(struct map *map, u64 offset, struct symbol *sym)
{
	static pthread_once_t config_once = PTHREAD_ONCE_INIT;
	struct dso *dso = map__dso(map);
	struct ehabi_binary *binary;

	if ((sym && sym->arch_sym != EHABI_SYMBOL_UNSIZED) || dso__kernel(dso) ||
	    !(map__prot(map) & PROT_EXEC))
		return sym;

	pthread_once(&config_once, read_config);
	if (!is_enabled)
		return sym;

	binary = ehabi__lock_binary(map);
	if (binary && binary->sources.image)
		sym = findnew_symbol(binary, dso, offset);
	ehabi__unlock_binaries();
	return sym;
}
