/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_TRUNCATION_STATS_H
#define __PERF_EHABI_TRUNCATION_STATS_H

#include <stdbool.h>
#include <linux/types.h>

/* print_cause() has the description of each. */
enum ehabi_cause_kind {
	EHABI_CAUSE_NONE,
	EHABI_CAUSE_NO_DUMP,
	EHABI_CAUSE_ALTERNATE_STACK,
	EHABI_CAUSE_MAX_DUMP_TOO_SMALL,
	EHABI_CAUSE_DUMP_TOO_SMALL,
	EHABI_CAUSE_PARTIAL_DUMP,
	EHABI_CAUSE_UNKNOWN_REGISTER,
	EHABI_CAUSE_INVALID_ADDRESS,
	EHABI_CAUSE_GENERATED_CODE,
	EHABI_CAUSE_UPROBE,
	EHABI_CAUSE_NO_RULE,
	EHABI_CAUSE_MISSING_VDSO,
	EHABI_CAUSE_UNUSABLE_FILE,
	EHABI_CAUSE_MISMATCHED_FILE,
	EHABI_CAUSE_INVALID_INDEX,
	EHABI_CAUSE_UNKNOWN_MAPPINGS,
	EHABI_CAUSE_FRAME_POINTERS,
};

/**
 * struct ehabi_cause - why a call chain is truncated
 * @kind: EHABI_CAUSE_NONE if it is not
 * @is_live: the chain was unwound while recording, for which the remedies differ
 * @dump_size: the requested size, for EHABI_CAUSE_DUMP_TOO_SMALL
 * @path: the file that the cause refers to, or NULL
 * @error_message: a string constant to print after @path, or NULL
 */
struct ehabi_cause {
	enum ehabi_cause_kind kind;
	bool is_live;
	u32 dump_size;
	const char *path;
	const char *error_message;
};

void ehabi_truncation_stats__add_chain(const struct ehabi_cause *cause);
void ehabi_truncation_stats__add_index_error(const char *path, const char *error_message);
void ehabi_truncation_stats__set_out_of_memory(void);
char *ehabi_truncation_stats__flush(bool *is_out_of_memory);

#endif /* __PERF_EHABI_TRUNCATION_STATS_H */
