/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_FILES_H
#define __PERF_EHABI_LIVE_FILES_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/list.h>
#include <linux/types.h>

struct ehabi_binary;

#define EHABI_MAX_ROOT_PIDS	4

/**
 * struct ehabi_file_ref - an executable mapping, as an mmap record or /proc describes it
 * @path: the name of the mapping
 * @start: its first address
 * @end: the address after its last byte
 * @build_id: identifies the file, or NULL
 * @build_id_size: the length of @build_id
 * @dev: without @build_id, the device of the file
 * @inode: without @build_id, its inode number
 * @realtime_ns: the mapping was made at this CLOCK_REALTIME or earlier
 * @batch: the number of the batch that has the mmap record, or 0 if there is none
 * @root_pids: the task that has the mapping, then its ancestors. The unused ones are 0.
 */
struct ehabi_file_ref {
	const char *path;
	u32 start;
	u32 end;
	const u8 *build_id;
	size_t build_id_size;
	dev_t dev;
	u64 inode;
	u64 realtime_ns;
	u64 batch;
	pid_t root_pids[EHABI_MAX_ROOT_PIDS];
};

/**
 * struct ehabi_file - the contents of mappings, shared by all processes
 * @node: in the list of files, the most recently mapped first
 * @binary: lacks its sources until ehabi_file__load()
 * @image: the open file until ehabi_file__load(), or NULL
 * @dev: the device that mmap records give for the file
 * @checked_batch: the file was unchanged during this batch, unless it is 0
 * @nr_users: the number of mappings
 * @nr_idle_sweeps: the number of calls to ehabi_files__sweep() since there was a mapping
 */
struct ehabi_file {
	struct list_head node;
	struct ehabi_binary *binary;
	struct ehabi_image *image;
	dev_t dev;
	u64 checked_batch;
	unsigned int nr_users;
	unsigned int nr_idle_sweeps;
};

u64 ehabi__get_realtime_ns(void);
struct ehabi_file *ehabi_files__findnew(struct list_head *files, const struct ehabi_file_ref *ref);
void ehabi_files__sweep(struct list_head *files, bool free_all);
struct ehabi_binary *ehabi_file__load(struct ehabi_file *file);

#endif /* __PERF_EHABI_LIVE_FILES_H */
