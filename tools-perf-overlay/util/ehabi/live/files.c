// SPDX-License-Identifier: GPL-2.0
/* Opens the files that running processes map, in whichever root directory they are. */
#include "files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/magic.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "../binary.h"
#include "../image.h"
#include "../truncation-stats.h"

/* A program that a script runs repeatedly keeps its rules. An open file prevents an unmount. */
#define MAX_IDLE_SWEEPS		5

/* For files of these file systems, mmap records and stat() can give different devices. */
static bool has_virtual_device(const struct ehabi_image *image)
{
	struct statfs fs;

	return !fstatfs(image->fd, &fs) &&
	       ((u32)fs.f_type == OVERLAYFS_SUPER_MAGIC || (u32)fs.f_type == BTRFS_SUPER_MAGIC);
}

static u64 timespec_to_ns(const struct timespec *time)
{
	return (u64)time->tv_sec * NSEC_PER_SEC + time->tv_nsec;
}

u64 ehabi__get_realtime_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return timespec_to_ns(&now);
}

/* On a board without an RTC, st_mtim can be later than CLOCK_REALTIME. Ignore such a time. */
static bool is_modified_since(const struct ehabi_image *image, u64 realtime_ns)
{
	u64 mtime_ns = timespec_to_ns(&image->stat.st_mtim);

	return mtime_ns > realtime_ns && mtime_ns <= ehabi__get_realtime_ns();
}

static bool has_build_id(const struct ehabi_image *image, const struct ehabi_file_ref *ref)
{
	/* The first bytes nearly always differ, and comparing them is much faster than a call. */
	return ref->build_id_size && image->build_id_size == ref->build_id_size &&
	       image->build_id[0] == ref->build_id[0] &&
	       !memcmp(image->build_id, ref->build_id, ref->build_id_size);
}

/* A 32-bit kernel reports 32 bits, and overlayfs adds high bits of its own. */
static bool has_inode(const struct ehabi_image *image, const struct ehabi_file_ref *ref)
{
	return (u32)image->stat.st_ino == (u32)ref->inode;
}

static bool is_mapped_file(const struct ehabi_image *image, const struct ehabi_file_ref *ref)
{
	if (ref->build_id)
		return has_build_id(image, ref);
	return has_inode(image, ref) &&
	       (image->stat.st_dev == ref->dev || has_virtual_device(image)) &&
	       !is_modified_since(image, ref->realtime_ns);
}

/* Take ownership of @fd, which may be -1. Keep the first error other than a missing file. */
static bool try_file(struct ehabi_file *file, int fd, const struct ehabi_file_ref *ref)
{
	struct ehabi_binary *binary = file->binary;
	struct ehabi_image *image = NULL;
	const char *error_message = ehabi__load_image(fd, true, &image);

	if (image && binary->type == EHABI_BINARY_FILE && !is_mapped_file(image, ref))
		error_message = "is not the file that was mapped";

	if (error_message) {
		if (!binary->open_error || binary->open_error == ehabi_missing_error)
			binary->open_error = error_message;
		ehabi_image__delete(image);
		return false;
	}
	binary->open_error = NULL;
	file->image = image;
	file->dev = ref->build_id ? image->stat.st_dev : ref->dev;
	return true;
}

/* The task may have exited, in which case an ancestor probably has the same root directory. */
static void open_file(struct ehabi_file *file, const struct ehabi_file_ref *ref)
{
	char path[PATH_MAX];

	if (try_file(file, ehabi__open_regular_file(ref->path), ref))
		return;

	for (int i = 0; i < EHABI_MAX_ROOT_PIDS && ref->root_pids[i]; i++) {
		scnprintf(path, sizeof(path), "/proc/%d/root%s", ref->root_pids[i], ref->path);
		if (try_file(file, ehabi__open_regular_file(path), ref))
			return;
	}

	/* This also finds a deleted file, but needs privileges. */
	scnprintf(path, sizeof(path), "/proc/%d/map_files/%x-%x", ref->root_pids[0], ref->start,
		  ref->end);
	try_file(file, ehabi__open_regular_file(path), ref);
}

static bool copy_vdso(int fd, const struct ehabi_file_ref *ref)
{
	unsigned long own_vdso = getauxval(AT_SYSINFO_EHDR);
	ssize_t size = ref->end - ref->start;
	bool copied = false;
	char path[32];
	void *buffer;
	int mem_fd;

	/* All 32-bit tasks have the same vDSO. */
	if (sizeof(long) == sizeof(u32))
		return write(fd, (void *)own_vdso, size) == size;

	scnprintf(path, sizeof(path), "/proc/%d/mem", ref->root_pids[0]);
	mem_fd = open(path, O_RDONLY | O_CLOEXEC);
	if (mem_fd < 0)
		return false;

	buffer = malloc(size);
	if (buffer && pread(mem_fd, buffer, size, ref->start) == size)
		copied = write(fd, buffer, size) == size;
	free(buffer);
	close(mem_fd);
	return copied;
}

static void open_vdso(struct ehabi_file *file, const struct ehabi_file_ref *ref)
{
	int fd = memfd_create("vdso", MFD_CLOEXEC);

	if (fd >= 0 && !copy_vdso(fd, ref)) {
		close(fd);
		fd = -1;
	}
	try_file(file, fd, ref);
}

static bool is_same_file(struct ehabi_file *file, enum ehabi_binary_type type,
			 const struct ehabi_file_ref *ref)
{
	const struct ehabi_image *image = file->image ?: file->binary->sources.image;

	if (file->binary->type != type || file->binary->open_error)
		return false;
	if (type != EHABI_BINARY_FILE)
		return true;
	if (ref->build_id ? !has_build_id(image, ref) :
			    !has_inode(image, ref) || file->dev != ref->dev)
		return false;
	if (image->error_message)
		return false;
	if (ref->batch && ref->batch == file->checked_batch)
		return true;
	if (!ehabi_image__is_unchanged(image))
		return false;

	/* That also holds for the other mappings of the batch, which were all made before. */
	file->checked_batch = ref->batch;
	return true;
}

/*
 * Return the file for @ref without counting a user, or NULL on allocation failure. Open it at
 * once, as its path may be reachable only while the process exists.
 */
struct ehabi_file *ehabi_files__findnew(struct list_head *files, const struct ehabi_file_ref *ref)
{
	enum ehabi_binary_type type = ehabi__get_binary_type(ref->path);
	struct ehabi_file *file;

	list_for_each_entry(file, files, node) {
		if (is_same_file(file, type, ref)) {
			list_move(&file->node, files);
			file->nr_idle_sweeps = 0;
			return file;
		}
	}

	file = zalloc(sizeof(*file));
	if (!file)
		return NULL;
	file->binary = ehabi_binary__new(type, ref->path);
	if (!file->binary) {
		free(file);
		return NULL;
	}

	if (type == EHABI_BINARY_FILE)
		open_file(file, ref);
	else if (type == EHABI_BINARY_VDSO)
		open_vdso(file, ref);
	list_add(&file->node, files);
	return file;
}

/* Free the files that have had no mapping for some time, or all files. */
void ehabi_files__sweep(struct list_head *files, bool free_all)
{
	struct ehabi_file *file, *next;

	list_for_each_entry_safe(file, next, files, node) {
		file->nr_idle_sweeps = file->nr_users ? 0 : file->nr_idle_sweeps + 1;
		if (free_all ||
		    file->nr_idle_sweeps > (file->binary->open_error ? 0 : MAX_IDLE_SWEEPS)) {
			list_del(&file->node);
			ehabi_image__delete(file->image);
			ehabi_binary__delete(file->binary);
			free(file);
		}
	}
}

/* Most mapped files are never sampled, so read their tables only on first use. */
struct ehabi_binary *ehabi_file__load(struct ehabi_file *file)
{
	struct ehabi_binary *binary = file->binary;
	struct ehabi_image *image = file->image;

	if (image) {
		const char *index_error = ehabi_sources__init(&binary->sources, image, NULL);

		file->image = NULL;
		if (index_error && !image->error_message)
			ehabi_truncation_stats__add_index_error(binary->name, index_error);
	}
	return binary;
}
