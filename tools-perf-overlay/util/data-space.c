// SPDX-License-Identifier: GPL-2.0
/* Discards the last records of a recording on a full disk, so that its header can be written. */
#include "data-space.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "build-id.h"
#include "data.h"
#include "debug.h"
#include "session.h"

#define FREE_SPACE_THRESHOLD	(4 << 20)

/* For the build ids, which are not known yet, and for partly used blocks */
#define SPACE_MARGIN	(32 << 10)

/*
 * A feature that cannot be written is silently omitted, so measure them all beforehand. They are
 * the same in each file of --switch-output.
 */
static u64 get_features_size(struct perf_session *session)
{
	DECLARE_BITMAP(features, HEADER_FEAT_BITS);
	static u64 size;
	int fd;

	if (size)
		return size;

	fd = memfd_create("header", MFD_CLOEXEC);
	if (fd < 0)
		return 0;

	/* This would omit the build ids for good, as there are none yet. */
	memcpy(features, session->header.adds_features, sizeof(features));
	if (!perf_session__write_header(session, session->evlist, fd, true))
		size = lseek(fd, 0, SEEK_END) - session->header.feat_offset;
	memcpy(session->header.adds_features, features, sizeof(features));
	close(fd);
	return size;
}

/* Return the size of the complete records in the first @limit bytes of the data. */
static u64 find_record_boundary(struct perf_session *session, u64 limit)
{
	FILE *file = fdopen(dup(perf_data__fd(session->data)), "r");
	struct perf_event_header header;
	u64 size = 0;

	if (!file)
		return 0;

	while (!fseeko(file, session->header.data_offset + size, SEEK_SET) &&
	       fread(&header, sizeof(header), 1, file) == 1 && header.size &&
	       size + header.size <= limit)
		size += header.size;
	fclose(file);
	return size;
}

/*
 * The file of @session has @data_size bytes of records, none with AUX area data. @is_full says
 * that a further write has failed. Return the size that remains, and seek to its end.
 */
u64 perf_session__reserve_header_space(struct perf_session *session, u64 data_size, bool is_full)
{
	int fd = perf_data__fd(session->data);
	u64 free_space = 0, needed_space, new_size;
	struct statvfs fs;
	struct stat st;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return data_size;

	if (is_full) {
		/* The failed write may have added complete records. */
		data_size = st.st_size - min_t(u64, st.st_size, session->header.data_offset);
	} else {
		if (fstatvfs(fd, &fs) || !fs.f_blocks)
			return data_size;
		free_space = (u64)(geteuid() ? fs.f_bavail : fs.f_bfree) * fs.f_frsize;
		if (free_space >= FREE_SPACE_THRESHOLD)
			return data_size;
	}

	needed_space = get_features_size(session) + SPACE_MARGIN;
	if (free_space >= needed_space)
		return data_size;

	/* The cache may be on the same disk. */
	disable_buildid_cache();
	new_size = find_record_boundary(session,
					data_size - min(needed_space - free_space, data_size));
	if (ftruncate(fd, session->header.data_offset + new_size))
		pr_err("Failed to truncate %s: %m\n", session->data->path);
	lseek(fd, session->header.data_offset + new_size, SEEK_SET);
	pr_warning("No space left: %s omits the end of the recording.\n", session->data->path);
	return new_size;
}
