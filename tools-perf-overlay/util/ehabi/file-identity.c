// SPDX-License-Identifier: GPL-2.0
/* Decides whether a file is the one that was recorded, if the recording has no build id for it. */
#include "file-identity.h"

#include <sys/sysmacros.h>

#include "image.h"
#include "perf.h"
#include "util/dso.h"
#include "util/symbol_conf.h"
#include "util/util.h"
#include "util/vdso.h"

static bool is_time_later(const struct timespec *a, const struct timespec *b)
{
	return a->tv_sec != b->tv_sec ? a->tv_sec > b->tv_sec : a->tv_nsec > b->tv_nsec;
}

/* Only a file on the recorded device can be compared: a copy has a new inode and a new time. */
enum ehabi_identity ehabi_image__identify(const struct ehabi_image *image, struct dso *dso)
{
	const struct dso_id *id = dso__id(dso);
	struct stat recording;
	bool is_newer;

	if (dso__has_build_id(dso) || dso__is_vdso(dso) || image->is_generated)
		return EHABI_IDENTITY_RECORDED;
	if (symbol_conf.symfs[0] || !id->ino || image->stat.st_dev != makedev(id->maj, id->min))
		return EHABI_IDENTITY_UNKNOWN;

	/* Without an RTC, an unchanged file can seem to be newer than the recording. */
	is_newer = input_name && !stat(input_name, &recording) &&
		   is_time_later(&image->stat.st_ctim, &recording.st_mtim);

	/* A 32-bit kernel reports 32 bits. Another board can have the same device numbers. */
	if ((u32)image->stat.st_ino != (u32)id->ino)
		return is_newer ? EHABI_IDENTITY_CHANGED : EHABI_IDENTITY_UNKNOWN;
	return is_newer ? EHABI_IDENTITY_UNKNOWN : EHABI_IDENTITY_RECORDED;
}
