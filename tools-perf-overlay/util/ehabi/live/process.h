/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_LIVE_PROCESS_H
#define __PERF_EHABI_LIVE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/list.h>
#include <linux/types.h>

#include "stack-pages.h"

struct ehabi_file;

/**
 * struct ehabi_region - an executable mapping
 * @start: its first address
 * @end: the address after its last byte
 * @offset_bias: an address plus this is its file offset
 * @file: counts the region as a user
 */
struct ehabi_region {
	u32 start;
	u32 end;
	u32 offset_bias;
	struct ehabi_file *file;
};

/**
 * struct ehabi_process - the address space of a process at the time of the current record
 * @node: in the hash table
 * @pid: its process id
 * @parent_pid: 0 if unknown
 * @regions: sorted by address, without overlaps
 * @nr_regions: the number of @regions
 * @capacity: the number of @regions that are allocated
 * @generation: unique and not 0. Changes whenever a region is replaced or removed.
 * @is_known: @regions has been followed since an exec, or read from /proc
 * @is_in_exec: the program has been replaced, but perhaps not yet the registers
 * @has_exited: the process did not exist at the last sweep
 * @scan_backoff: log2 of the factor for the next interval between scans
 * @next_scan_time: do not read /proc again before this time
 * @stack_pages: of the current program
 */
struct ehabi_process {
	struct hlist_node node;
	pid_t pid;
	pid_t parent_pid;
	struct ehabi_region *regions;
	size_t nr_regions;
	size_t capacity;
	u32 generation;
	bool is_known;
	bool is_in_exec;
	bool has_exited;
	u8 scan_backoff;
	u64 next_scan_time;
	struct ehabi_stack_pages stack_pages;
};

void ehabi_process__clear(struct ehabi_process *process);
void ehabi_process__inherit(struct ehabi_process *process, const struct ehabi_process *parent);
void ehabi_process__map(struct ehabi_process *process, struct ehabi_region region);
const struct ehabi_region *ehabi_process__find_region(const struct ehabi_process *process,
						      u32 addr);

#endif /* __PERF_EHABI_LIVE_PROCESS_H */
