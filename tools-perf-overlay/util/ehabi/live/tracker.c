// SPDX-License-Identifier: GPL-2.0
/*
 * Follows address spaces through side-band records, and reads /proc where there are none.
 *
 * A struct machine is unsuitable. It keeps mappings after an exec and files until exit, it
 * reads /proc for every new thread, and it cannot tell which mappings a lost record makes stale.
 */
#include "tracker.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "files.h"
#include "reader.h"
#include "util/event.h"

#define SWEEP_INTERVAL_NS	NSEC_PER_SEC

/* An invalid address may recur in every sample, so the interval doubles with each scan. */
#define MIN_SCAN_INTERVAL_NS	(50ULL * NSEC_PER_MSEC)
#define MAX_SCAN_BACKOFF	7

void ehabi_tracker__init(struct ehabi_tracker *tracker, struct ehabi_reader *reader,
			 bool lacks_records)
{
	*tracker = (struct ehabi_tracker) {
		.reader = reader,
		.is_in_loss = lacks_records,
		.lacks_records = lacks_records,
	};
	INIT_LIST_HEAD(&tracker->files);
}

static void delete_process(struct ehabi_process *process)
{
	hash_del(&process->node);
	ehabi_process__clear(process);
	free(process);
}

static void delete_all_processes(struct ehabi_tracker *tracker)
{
	struct ehabi_process *process;
	struct hlist_node *next;
	size_t bucket;

	hash_for_each_safe(tracker->processes, bucket, next, process, node)
		delete_process(process);
}

void ehabi_tracker__exit(struct ehabi_tracker *tracker)
{
	delete_all_processes(tracker);
	ehabi_files__sweep(&tracker->files, true);
}

static struct ehabi_process *find_process(struct ehabi_tracker *tracker, pid_t pid)
{
	struct ehabi_process *process;

	hash_for_each_possible(tracker->processes, process, node, pid) {
		if (process->pid == pid)
			break;
	}
	return process;
}

/* Return NULL on allocation failure, and for a task outside perf's PID namespace. */
static struct ehabi_process *findnew_process(struct ehabi_tracker *tracker, pid_t pid)
{
	struct ehabi_process *process = find_process(tracker, pid);

	if (process || pid <= 0)
		return process;

	process = zalloc(sizeof(*process));
	if (process) {
		process->pid = pid;
		ehabi_process__clear(process);
		hash_add(tracker->processes, &process->node, pid);
	}
	return process;
}

/* Return false for a mapping that only a 64-bit task can have. */
static bool set_range(struct ehabi_region *region, u64 start, u64 size, u64 file_offset)
{
	*region = (struct ehabi_region) {
		.start = start,
		.end = start + size,
		.offset_bias = file_offset - start,
	};
	return start + size <= UINT32_MAX;
}

/* Complete @ref, whose file is identified, and map @region to that file. */
static void map_file(struct ehabi_tracker *tracker, struct ehabi_process *process, pid_t tid,
		     struct ehabi_region region, struct ehabi_file_ref *ref)
{
	const struct ehabi_process *child = process;

	ref->start = region.start;
	ref->end = region.end;
	ref->realtime_ns = tracker->batch_realtime - (tracker->batch_end_time - tracker->time);
	ref->root_pids[0] = tid;
	for (int i = 1; i < EHABI_MAX_ROOT_PIDS && child; i++) {
		ref->root_pids[i] = child->parent_pid;
		child = find_process(tracker, child->parent_pid);
	}

	region.file = ehabi_files__findnew(&tracker->files, ref);
	ehabi_process__map(process, region);
}

static bool is_user_mmap(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_MMAP2 &&
	       (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

static bool is_exec(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_COMM &&
	       event->header.misc & PERF_RECORD_MISC_COMM_EXEC;
}

static bool is_process_fork(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_FORK && event->fork.pid == event->fork.tid;
}

static void process_mmap(struct ehabi_tracker *tracker, const struct perf_record_mmap2 *mmap)
{
	struct ehabi_process *process = find_process(tracker, mmap->pid);
	struct ehabi_file_ref ref = { .path = mmap->filename, .batch = tracker->batch };
	struct ehabi_region region;

	if (!process || !set_range(&region, mmap->start, mmap->len, mmap->pgoff))
		return;
	if (!(mmap->prot & PROT_EXEC)) {
		ehabi_process__map(process, region);
		return;
	}

	if (mmap->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		ref.build_id = mmap->build_id;
		ref.build_id_size = mmap->build_id_size;
	} else {
		ref.dev = makedev(mmap->maj, mmap->min);
		ref.inode = mmap->ino;
	}
	/* The offset of a mapping without a file is its address. */
	if (mmap->filename[0] == '[')
		region.offset_bias = -region.start;
	map_file(tracker, process, mmap->tid, region, &ref);
}

/* Return true if any executable mapping was found. */
static bool read_proc_maps(struct ehabi_tracker *tracker, struct ehabi_process *process, pid_t tid)
{
	char path[32], *line = NULL;
	size_t line_size;
	FILE *file;

	scnprintf(path, sizeof(path), "/proc/%d/maps", tid);
	file = fopen(path, "re");
	if (!file)
		return false;

	while (getline(&line, &line_size, file) > 0) {
		struct ehabi_file_ref ref = {};
		const char *permissions = strchr(line, ' ');
		unsigned long long start, end, offset, inode;
		unsigned int major, minor;
		struct ehabi_region region;
		int path_index = 0;

		line[strcspn(line, "\n")] = '\0';
		if (!permissions || strnlen(permissions, 4) < 4 || permissions[3] != 'x' ||
		    sscanf(line, "%llx-%llx %*s %llx %x:%x %llu %n", &start, &end, &offset, &major,
			   &minor, &inode, &path_index) != 6 ||
		    !set_range(&region, start, end - start, offset))
			continue;

		ref.path = line + path_index;
		ref.inode = inode;
		ref.dev = makedev(major, minor);
		map_file(tracker, process, tid, region, &ref);
	}
	free(line);
	fclose(file);
	return process->nr_regions;
}

/* Remove from a process what @record has changed. Return false if that is all regions. */
static bool remove_changed_regions(const struct ehabi_record *record, void *arg)
{
	const union perf_event *event = (const void *)record->data;
	struct ehabi_process *process = arg;
	struct ehabi_region region;

	if (is_user_mmap(event) && (pid_t)event->mmap2.pid == process->pid &&
	    set_range(&region, event->mmap2.start, event->mmap2.len, 0))
		ehabi_process__map(process, region);

	return !record->precedes_loss &&
	       !(is_exec(event) && (pid_t)event->comm.pid == process->pid) &&
	       !(is_process_fork(event) && (pid_t)event->fork.pid == process->pid);
}

/*
 * Read the mappings of @process again, as mremap() can move code without a record. /proc shows a
 * later time than the current record, so keep only what has not changed since.
 */
void ehabi_tracker__rescan(struct ehabi_tracker *tracker, struct ehabi_process *process, pid_t tid)
{
	struct ehabi_process scanned = { .pid = process->pid, .parent_pid = process->parent_pid };

	if (tracker->time < process->next_scan_time)
		return;
	process->next_scan_time = tracker->time + (MIN_SCAN_INTERVAL_NS << process->scan_backoff);
	process->scan_backoff += process->scan_backoff < MAX_SCAN_BACKOFF;

	if (read_proc_maps(tracker, &scanned, tid) &&
	    ehabi_reader__visit_backlog(tracker->reader, remove_changed_regions, &scanned)) {
		for (size_t i = 0; i < scanned.nr_regions; i++)
			ehabi_process__map(process, scanned.regions[i]);
		process->is_known = true;
	}
	ehabi_process__clear(&scanned);
}

/* Return NULL if the mappings of @task are unknown. */
struct ehabi_process *ehabi_tracker__get_process(struct ehabi_tracker *tracker,
						 struct ehabi_task_id task)
{
	struct ehabi_process *process = tracker->is_in_loss ? NULL :
					findnew_process(tracker, task.pid);

	if (process && !process->is_known)
		ehabi_tracker__rescan(tracker, process, task.tid);
	return process && process->is_known ? process : NULL;
}

static void process_fork(struct ehabi_tracker *tracker, const struct perf_record_fork *fork)
{
	struct ehabi_task_id parent_task = { fork->ppid, fork->ptid };
	struct ehabi_process *parent = ehabi_tracker__get_process(tracker, parent_task);
	struct ehabi_process *child = find_process(tracker, fork->pid);

	if (child == parent && child)
		return;
	if (child)
		delete_process(child);

	child = findnew_process(tracker, fork->pid);
	if (!child)
		return;

	child->parent_pid = fork->ppid;
	if (parent)
		ehabi_process__inherit(child, parent);
}

static void process_exec(struct ehabi_tracker *tracker, pid_t pid)
{
	struct ehabi_process *process = findnew_process(tracker, pid);

	if (process) {
		ehabi_process__clear(process);
		process->is_known = true;
		process->is_in_exec = true;
		process->has_exited = false;
	}
}

/* Advance to the time of @record, and apply it if it is a side-band record. */
void ehabi_tracker__advance(struct ehabi_tracker *tracker, const struct ehabi_record *record)
{
	const union perf_event *event = (const void *)record->data;

	tracker->time = record->time;
	if (tracker->is_in_loss && !tracker->lacks_records)
		tracker->is_in_loss = record->time <= ehabi_reader__get_loss_time(tracker->reader);
	if (tracker->is_in_loss || event->header.type == PERF_RECORD_SAMPLE)
		return;

	if (is_user_mmap(event))
		process_mmap(tracker, &event->mmap2);
	else if (is_process_fork(event))
		process_fork(tracker, &event->fork);
	else if (is_exec(event))
		process_exec(tracker, event->comm.pid);
}

/* Any side-band record may have been lost after the current one. */
void ehabi_tracker__invalidate(struct ehabi_tracker *tracker)
{
	delete_all_processes(tracker);
	tracker->is_in_loss = true;
}

/*
 * Call after each batch. Exit records are unreliable: they can be lost, and other threads or
 * samples can follow them. A process that has exited has its last records in the next batch.
 */
void ehabi_tracker__sweep(struct ehabi_tracker *tracker)
{
	struct ehabi_process *process;
	struct hlist_node *next;
	size_t bucket;

	if (tracker->time < tracker->next_sweep_time)
		return;
	tracker->next_sweep_time = tracker->time + SWEEP_INTERVAL_NS;

	hash_for_each_safe(tracker->processes, bucket, next, process, node) {
		if (process->has_exited)
			delete_process(process);
		else
			process->has_exited = kill(process->pid, 0) && errno == ESRCH;
	}
	ehabi_files__sweep(&tracker->files, false);
}
