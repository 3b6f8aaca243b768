/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_RULES_H
#define __PERF_EHABI_RULES_H

#include <linux/arm32_unwind.h>
#include <linux/types.h>

#include "cache.h"
#include "exidx.h"
#include "isa.h"

struct Dwarf;
struct ehabi_image;

/**
 * struct ehabi_sources - the sources of unwind rules for one binary
 * @image: the binary
 * @debug_image: its separate debug file, or NULL
 * @index: the .ARM.exidx of @image
 * @isa_map: built from @debug_image if there is one, otherwise from @image
 * @debug_frame: from either file, or NULL
 * @spans: cached results of the code analysis of @image
 * @reg_rules: the same for single registers
 */
struct ehabi_sources {
	struct ehabi_image *image;
	struct ehabi_image *debug_image;
	struct ehabi_index index;
	struct ehabi_isa_map isa_map;
	struct Dwarf *debug_frame;
	struct ehabi_cache spans;
	struct ehabi_cache reg_rules;
};

enum ehabi_source {
	EHABI_SOURCE_EXIDX,
	EHABI_SOURCE_DEBUG_FRAME,
	EHABI_SOURCE_CODE,
	EHABI_SOURCE_SIGPAGE,
};

/**
 * enum ehabi_pc_type - the origin of a frame's pc
 * @EHABI_PC_USER_SAMPLE: a sample in user mode; the instruction set is unknown
 * @EHABI_PC_KERNEL_ENTRY: the user registers of a sample in kernel mode; the
 *	instruction set is unknown
 * @EHABI_PC_SIGNAL: a signal frame; bit 0 selects the instruction set
 * @EHABI_PC_RETURN_ADDRESS: a return address; bit 0 selects the instruction set
 * @EHABI_NR_PC_TYPES: the number of values
 */
enum ehabi_pc_type {
	EHABI_PC_USER_SAMPLE,
	EHABI_PC_KERNEL_ENTRY,
	EHABI_PC_SIGNAL,
	EHABI_PC_RETURN_ADDRESS,
	EHABI_NR_PC_TYPES
};

/**
 * struct ehabi_candidate - a rule that may be correct for an address
 * @rule: the rule
 * @source: an &enum ehabi_source
 * @is_fallback: use @rule only if all earlier candidates are invalid for the sampled stack
 */
struct ehabi_candidate {
	struct arm32_rule rule;
	u8 source;
	bool is_fallback;
};

/* Two instruction sets times two outcomes of a condition, plus .debug_frame */
#define EHABI_MAX_CANDIDATES	5

/**
 * struct ehabi_rules - the distinct rules that the sources give for an address
 * @status: an &enum arm32_unwind_status: ARM32_OK, or why there is no candidate
 * @nr_candidates: nearly always 1
 * @candidates: the rules. Cached copies are truncated to ehabi_rules__get_size() bytes.
 */
struct ehabi_rules {
	u8 status;
	u8 nr_candidates;
	struct ehabi_candidate candidates[EHABI_MAX_CANDIDATES];
};

static inline size_t ehabi_rules__get_size(const struct ehabi_rules *rules)
{
	return offsetof(struct ehabi_rules, candidates) +
	       rules->nr_candidates * sizeof(*rules->candidates);
}

const char *ehabi_sources__init(struct ehabi_sources *sources, struct ehabi_image *image,
				struct ehabi_image *debug_image);
void ehabi_sources__exit(struct ehabi_sources *sources);
void ehabi_sources__find_rules(struct ehabi_sources *sources, u32 pc, enum ehabi_pc_type pc_type,
			       struct ehabi_rules *rules);
enum arm32_unwind_status ehabi_sources__find_reg_rule(struct ehabi_sources *sources, u32 pc,
						      enum ehabi_pc_type pc_type, u32 reg,
						      struct arm32_rule *rule);

#endif /* __PERF_EHABI_RULES_H */
