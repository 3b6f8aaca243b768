/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_BINARY_H
#define __PERF_EHABI_BINARY_H

#include <string.h>
#include <linux/types.h>

#include "cache.h"
#include "rules.h"

struct symbol;

/**
 * struct ehabi_frame_info - the cached data for frames at one pc
 * @node: the key is the file offset of the pc, with bit 0 as &enum ehabi_pc_type defines it
 * @symbol: the frame's symbol, or NULL. Symbols live as long as their dso.
 * @symbol_resolved: @symbol has been looked up
 * @rules: must be last, as cached copies omit the unused candidates
 */
struct ehabi_frame_info {
	struct ehabi_cache_node node;
	struct symbol *symbol;
	bool symbol_resolved;
	struct ehabi_rules rules;
};

enum ehabi_binary_type {
	EHABI_BINARY_FILE,
	EHABI_BINARY_VDSO,
	EHABI_BINARY_SIGPAGE,
	EHABI_BINARY_GENERATED,
};

/**
 * struct ehabi_binary - the unwinder's state for the contents of an executable mapping
 * @sources: its image is NULL if there is no usable file
 * @frame_infos: a cache of &struct ehabi_frame_info for each &enum ehabi_pc_type
 * @call_extents: the cache of ehabi_call_may_reach()
 * @is_unverified: nothing shows that the image is the file that was recorded
 * @path: the file in use, or the one that @open_error refers to. NULL if that is @name.
 * @open_error: why there is no image, as a message to print after the path
 * @type: only a file and the vDSO can have an image
 * @name: the name of the mapping
 */
struct ehabi_binary {
	struct ehabi_sources sources;
	struct ehabi_cache frame_infos[EHABI_NR_PC_TYPES];
	struct ehabi_cache call_extents;
	bool is_unverified;
	char *path;
	const char *open_error;
	enum ehabi_binary_type type;
	char name[];
};

static inline bool ehabi_binary__is_uprobes(const struct ehabi_binary *binary)
{
	return !strcmp(binary->name, "[uprobes]");
}

extern const char * const ehabi_missing_error;

int ehabi__open_regular_file(const char *path);
const char *ehabi__load_image(int fd, bool has_code, struct ehabi_image **result);
enum ehabi_binary_type ehabi__get_binary_type(const char *name);

struct ehabi_binary *ehabi_binary__new(enum ehabi_binary_type type, const char *name);
void ehabi_binary__delete(struct ehabi_binary *binary);
const char *ehabi_binary__get_error(const struct ehabi_binary *binary);
enum arm32_unwind_status ehabi_binary__check_call(struct ehabi_binary *binary, u32 offset);
enum arm32_unwind_status ehabi_binary__check_caller(struct ehabi_binary *binary, u32 offset,
						    u32 distance, const struct arm32_rule *rule);
enum arm32_unwind_status ehabi_binary__find_reg_rule(struct ehabi_binary *binary, u32 offset,
						     enum ehabi_pc_type pc_type, u32 reg,
						     struct arm32_rule *rule);
bool ehabi_binary__may_call(struct ehabi_binary *binary, u32 offset, u32 callee_offset);
bool ehabi_binary__follows_svc(struct ehabi_binary *binary, u32 offset);
struct ehabi_frame_info *ehabi_binary__add_frame_info(struct ehabi_binary *binary, u32 offset,
						      enum ehabi_pc_type pc_type,
						      struct ehabi_frame_info *info);

#endif /* __PERF_EHABI_BINARY_H */
