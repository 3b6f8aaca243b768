// SPDX-License-Identifier: GPL-2.0
/*
 * Rules from the code analysis in lib/arm32_unwind. Sampled addresses seldom repeat, so
 * cache the rule of every instruction on the analysed path.
 */
#include "code-analysis.h"

#include <alloca.h>
#include <linux/kernel.h>

#include "cache.h"
#include "image.h"

struct analysis_context {
	struct arm32_analysis analysis;
	struct ehabi_image *image;
	struct ehabi_cache *spans;
};

/* The instructions of one block that share @rule. The key is arm32_span.block. */
struct cached_span {
	struct ehabi_cache_node node;
	u32 mask;
	struct arm32_rule rule;
};

/* The key is the pc. */
struct cached_reg_rule {
	struct ehabi_cache_node node;
	u8 reg;
	bool is_return_address;
	u8 status;
	struct arm32_rule rule;
};

static struct analysis_context *get_context(struct arm32_analysis *analysis)
{
	return container_of(analysis, struct analysis_context, analysis);
}

static bool fill_code_window(struct arm32_window *window, u32 addr)
{
	struct arm32_analysis *analysis = container_of(window, struct arm32_analysis, code);
	struct ehabi_image *image = get_context(analysis)->image;

	return image && ehabi_image__fill_window(image, addr, PF_X, window);
}

static void insert_span(struct arm32_analysis *analysis, struct arm32_span span,
			const struct arm32_rule *rule)
{
	struct ehabi_cache *spans = get_context(analysis)->spans;
	struct cached_span *entry = ehabi_cache__find(spans, span.block);
	struct cached_span new_entry = { .mask = span.mask, .rule = *rule };

	while (entry && !ehabi_is_same_rule(&entry->rule, rule))
		entry = ehabi_cache_node__find_next(&entry->node);

	if (entry)
		entry->mask |= span.mask;
	else
		ehabi_cache__add(spans, span.block, &new_entry.node, sizeof(new_entry));
}

static bool lookup_rule(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule)
{
	struct arm32_span span = arm32_pc_to_span(pc);
	struct cached_span *entry = ehabi_cache__find(get_context(analysis)->spans, span.block);

	while (entry && !(entry->mask & span.mask))
		entry = ehabi_cache_node__find_next(&entry->node);

	if (entry)
		*rule = entry->rule;
	return entry;
}

static struct analysis_context make_context(struct ehabi_image *image)
{
	return (struct analysis_context) {
		.analysis = {
			.code.fill = fill_code_window,
			.budget = ARM32_FULL_BUDGET,
			.is_generated = image && image->is_generated,
		},
		.image = image,
	};
}

/* Run arm32_fixup_undef_pc() on the code of @image, which may be NULL. */
bool ehabi_code__fixup_undef_pc(struct ehabi_image *image, u32 *pc)
{
	struct analysis_context context = make_context(image);

	return arm32_fixup_undef_pc(&context.analysis.code, pc);
}

/* Run arm32_check_call() on the code of @image. */
enum arm32_unwind_status ehabi_code__check_call(struct ehabi_image *image, u32 pc)
{
	struct analysis_context context = make_context(image);

	return arm32_check_call(&context.analysis.code, pc);
}

/* Run arm32_check_caller() on the code of @image. */
enum arm32_unwind_status ehabi_code__check_caller(struct ehabi_image *image, u32 return_address,
						  u32 pc, const struct arm32_rule *rule)
{
	struct analysis_context context = make_context(image);

	return arm32_check_caller(&context.analysis, return_address, pc, rule);
}

/* Run arm32_analyse() on the code of @image, which may be NULL, with @spans as its cache. */
enum arm32_unwind_status ehabi_code__find_rule(struct ehabi_image *image, struct ehabi_cache *spans,
					       u32 pc, bool is_return_address,
					       struct arm32_rule *rule)
{
	struct analysis_context context = make_context(image);

	context.analysis.cache_insert = insert_span;
	context.analysis.cache_lookup = lookup_rule;
	context.spans = spans;
	if (!is_return_address && lookup_rule(&context.analysis, pc, rule))
		return ARM32_OK;

	/* A few KiB, for which malloc() would search its bins */
	context.analysis.scratch = alloca(arm32_get_scratch_size());
	return arm32_analyse(&context.analysis, pc, is_return_address, rule);
}

/* Run arm32_analyse_reg() on the code of @image, unless its result is in @reg_rules. */
enum arm32_unwind_status ehabi_code__find_reg_rule(struct ehabi_image *image,
						   struct ehabi_cache *reg_rules, u32 pc,
						   bool is_return_address, u32 reg,
						   struct arm32_rule *rule)
{
	struct cached_reg_rule new_entry = { .reg = reg, .is_return_address = is_return_address };
	struct cached_reg_rule *entry = ehabi_cache__find(reg_rules, pc);

	while (entry && (entry->reg != reg || entry->is_return_address != is_return_address))
		entry = ehabi_cache_node__find_next(&entry->node);

	if (!entry) {
		struct analysis_context context = make_context(image);

		entry = &new_entry;
		context.analysis.scratch = alloca(arm32_get_scratch_size());
		entry->status = arm32_analyse_reg(&context.analysis, pc, is_return_address, reg,
						  &entry->rule);
		ehabi_cache__add(reg_rules, pc, &entry->node, sizeof(*entry));
	}
	*rule = entry->rule;
	return entry->status;
}
