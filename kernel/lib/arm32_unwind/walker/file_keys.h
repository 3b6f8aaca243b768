/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of file_keys.c. */
#ifndef _ARM_USER_UNWIND_FILE_KEYS_H
#define _ARM_USER_UNWIND_FILE_KEYS_H

#include <linux/fs.h>

struct vm_area_struct;

int user_unwind_alloc_file_keys(void);
void user_unwind_free_file_keys(void);
void user_unwind_clear_file_keys(void);
int user_unwind_get_file_key(struct vm_area_struct *vma, u64 owner, u32 *key, u32 *version);
void user_unwind_invalidate_file_keys(struct inode *inode);

static inline bool may_have_keys(struct inode *inode)
{
	return atomic64_read(&inode->i_sequence);
}

/* UBIFS and squashfs have no i_version, so use the change time. */
static inline u32 get_file_version(const struct inode *inode)
{
	struct timespec64 ctime = inode_get_ctime(inode);

	return (u32)ctime.tv_sec * (u32)NSEC_PER_SEC + ctime.tv_nsec;
}

/* A write updates the change time before the contents, but a store to a mapping may not. */
static inline bool is_file_unchanged(const struct inode *inode, u32 version)
{
	return get_file_version(inode) == version && !inode_is_open_for_write(inode);
}

#endif /* _ARM_USER_UNWIND_FILE_KEYS_H */
