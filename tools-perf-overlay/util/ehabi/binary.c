// SPDX-License-Identifier: GPL-2.0
/* Opens binaries, and caches their rules. */
#include "binary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "call-extent.h"
#include "code-analysis.h"
#include "image.h"
#include "util/path.h"
#include "util/rlimit.h"

#define ARM_SVC		0xef000000
#define THUMB_SVC	0xdf00

const char * const ehabi_missing_error = "is missing";

/* Return a file descriptor, or -1 and set errno. */
int ehabi__open_regular_file(const char *path)
{
	const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
	enum rlimit_action rlimit_action = NO_CHANGE;
	int fd;

	/* Opening a device or a FIFO can block or have side effects. Report EINVAL. */
	errno = EINVAL;
	if (!is_regular_file(path))
		return -1;

	fd = open(path, flags);
	if (fd < 0 && errno == EMFILE && rlimit__increase_nofile(&rlimit_action))
		fd = open(path, flags);
	return fd;
}

/*
 * Take ownership of @fd, which is -1 if opening has failed and set errno. Only a debug file lacks
 * @has_code. Set @result and return NULL, or return a message to print after the path.
 */
const char *ehabi__load_image(int fd, bool has_code, struct ehabi_image **result)
{
	struct ehabi_image *image;
	const char *error_message;

	if (fd < 0 && (errno == ENOENT || errno == ENOTDIR))
		return ehabi_missing_error;
	if (fd < 0)
		return errno == EINVAL ? "is not a regular file" : "cannot be opened";

	image = ehabi_image__new(fd);
	if (!image)
		return ehabi_out_of_memory_error;
	if (has_code)
		ehabi_image__validate_segments(image);

	error_message = image->error_message;
	if (error_message)
		ehabi_image__delete(image);
	else
		*result = image;
	return error_message;
}

/* @name is the kernel's name for a mapping. */
enum ehabi_binary_type ehabi__get_binary_type(const char *name)
{
	if (!strcmp(name, "[vdso]"))
		return EHABI_BINARY_VDSO;
	if (!strcmp(name, "[sigpage]"))
		return EHABI_BINARY_SIGPAGE;
	return name[0] != '/' || strstarts(name, "//") ? EHABI_BINARY_GENERATED : EHABI_BINARY_FILE;
}

/* Return a binary that has no image yet, or NULL on allocation failure. */
struct ehabi_binary *ehabi_binary__new(enum ehabi_binary_type type, const char *name)
{
	struct ehabi_binary *binary = zalloc(sizeof(*binary) + strlen(name) + 1);

	if (binary) {
		binary->type = type;
		memcpy(binary->name, name, strlen(name));
	}
	return binary;
}

void ehabi_binary__delete(struct ehabi_binary *binary)
{
	if (!binary)
		return;

	for (int i = 0; i < EHABI_NR_PC_TYPES; i++)
		ehabi_cache__clear(&binary->frame_infos[i]);
	ehabi_cache__clear(&binary->call_extents);
	ehabi_sources__exit(&binary->sources);
	free(binary->path);
	free(binary);
}

/* Return why the code of @binary is unreadable, as a message to print after its path, or NULL. */
const char *ehabi_binary__get_error(const struct ehabi_binary *binary)
{
	return binary->sources.image ? binary->sources.image->error_message : binary->open_error;
}

/* Convert the file offset of a pc to its link-time address. */
static enum arm32_unwind_status find_address(const struct ehabi_binary *binary, u32 offset,
					     bool is_return_address, u32 *addr)
{
	const struct ehabi_image *image = binary->sources.image;
	const Elf32_Phdr *segment;

	if (!image)
		return ARM32_STOP_CODE;

	/* A noreturn call can be the last instruction of its segment. */
	segment = ehabi_image__find_code_segment(image, is_return_address ? offset - 2 : offset);
	if (!segment)
		return ARM32_STOP_CHECK;

	*addr = offset - segment->p_offset + segment->p_vaddr;
	return ARM32_OK;
}

/* Run arm32_check_call() for the return address at file offset @offset. */
enum arm32_unwind_status ehabi_binary__check_call(struct ehabi_binary *binary, u32 offset)
{
	u32 addr = 0;

	return find_address(binary, offset, true, &addr) ?:
	       ehabi_code__check_call(binary->sources.image, addr);
}

/* Run arm32_check_caller() for the return address at @offset, whose callee is @distance away. */
enum arm32_unwind_status ehabi_binary__check_caller(struct ehabi_binary *binary, u32 offset,
						    u32 distance, const struct arm32_rule *rule)
{
	u32 addr = 0;

	return find_address(binary, offset, true, &addr) ?:
	       ehabi_code__check_caller(binary->sources.image, addr, addr + distance, rule);
}

/* Find the rule for @reg at file offset @offset. */
enum arm32_unwind_status ehabi_binary__find_reg_rule(struct ehabi_binary *binary, u32 offset,
						     enum ehabi_pc_type pc_type, u32 reg,
						     struct arm32_rule *rule)
{
	u32 addr = 0;

	return find_address(binary, offset, pc_type == EHABI_PC_RETURN_ADDRESS, &addr) ?:
	       ehabi_sources__find_reg_rule(&binary->sources, addr, pc_type, reg, rule);
}

/* Return false if the call that returns to @offset cannot lead to the code at @callee_offset. */
bool ehabi_binary__may_call(struct ehabi_binary *binary, u32 offset, u32 callee_offset)
{
	u32 addr = 0, callee = 0, count;

	if (find_address(binary, offset, true, &addr) ||
	    find_address(binary, callee_offset, false, &callee) ||
	    ehabi_call_may_reach(binary->sources.image, &binary->call_extents, addr, callee))
		return true;

	/* No branch leads to a landing pad, and only code with an entry in .ARM.extab has any. */
	count = ehabi_index__count_entries_up_to(&binary->sources.index, callee);
	return count && ehabi_index__has_table_entry(&binary->sources.index, count - 1);
}

/* Return true if the ARM or Thumb instruction before file offset @offset is "svc 0". */
bool ehabi_binary__follows_svc(struct ehabi_binary *binary, u32 offset)
{
	u32 addr = 0, word;

	if (find_address(binary, offset, true, &addr) ||
	    !ehabi_image__read_word(binary->sources.image, round_down(addr - 2, 4), PF_X, &word))
		return false;
	return addr % 4 ? (u16)word == THUMB_SVC : word == ARM_SVC || word >> 16 == THUMB_SVC;
}

/*
 * Fill in the zero-initialized @info for the pc at file offset @offset. Return the cached
 * copy, or @info if it was not cached.
 */
struct ehabi_frame_info *ehabi_binary__add_frame_info(struct ehabi_binary *binary, u32 offset,
						      enum ehabi_pc_type pc_type,
						      struct ehabi_frame_info *info)
{
	bool is_return_address = pc_type == EHABI_PC_RETURN_ADDRESS;
	size_t size;
	u32 addr = 0;

	info->rules.status = find_address(binary, offset, is_return_address, &addr);
	if (info->rules.status)
		return info;

	ehabi_sources__find_rules(&binary->sources, addr, pc_type, &info->rules);
	size = offsetof(struct ehabi_frame_info, rules) + ehabi_rules__get_size(&info->rules);
	return ehabi_cache__add(&binary->frame_infos[pc_type], offset, &info->node, size) ?: info;
}
