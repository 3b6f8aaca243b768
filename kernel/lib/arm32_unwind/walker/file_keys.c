// SPDX-License-Identifier: GPL-2.0
/*
 * Gives each mapped part of a file a range of the rule cache's 32-bit key space, so that all
 * processes that map it share its rules. A range is not reused until the cache is cleared.
 *
 * A process chooses its own pc, so it can have data analysed as code and poison the rules for
 * the real code nearby. Each owner therefore gets a range of its own.
 *
 * The caller serializes all of these functions.
 */
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>

#include "file_keys.h"

#define SET_BITS		7
#define NR_WAYS			8

/* The cache marks empty entries with 0. */
#define FIRST_KEY		PAGE_SIZE
#define MAX_RANGE_SIZE		SZ_256M

/* A second write within this time could leave the change time as it is. FAT's is the coarsest. */
#define TIMESTAMP_GRANULARITY	2	/* seconds */

/* An analysis reads only its own VMA, so the bounds of that are part of the identity. */
struct file_range {
	u64 inode_id;
	u64 owner;
	u64 pgoff;
	u32 size;
	u32 version;
};

struct file_set {
	struct file_range ranges[NR_WAYS];
	u32 keys[NR_WAYS];
	u32 next_victim;
};

static struct file_set *sets;
static u32 next_key;

/*
 * Inode numbers and addresses are reused, as when a loop device gets another image. The sequence
 * number of futexes is not. They count up from 1, so count down from -1.
 */
static u64 get_inode_id(struct inode *inode)
{
	static s64 last_id;

	if (!atomic64_read(&inode->i_sequence))
		atomic64_cmpxchg(&inode->i_sequence, 0, --last_id);
	return atomic64_read(&inode->i_sequence);
}

static struct file_set *get_set(const struct file_range *range)
{
	u32 variant = lower_32_bits(range->owner) + upper_32_bits(range->owner) + range->pgoff;

	return &sets[hash_32(range->inode_id + __hash_32(variant), SET_BITS)];
}

/* A board without a battery for its clock has change times in the future. */
static bool was_changed_recently(const struct inode *inode)
{
	return abs(ktime_get_real_seconds() - inode_get_ctime(inode).tv_sec) <=
	       TIMESTAMP_GRANULARITY;
}

static bool has_constant_contents(struct vm_area_struct *vma)
{
	struct inode *inode = file_inode(vma->vm_file);

	if (vma->vm_flags & (VM_WRITE | VM_IO | VM_PFNMAP) || vma->anon_vma)
		return false;
	return S_ISREG(inode->i_mode) && !inode_is_open_for_write(inode) &&
	       !mapping_writably_mapped(vma->vm_file->f_mapping) && !was_changed_recently(inode);
}

/**
 * user_unwind_get_file_key() - find or allocate the keys for the code of a VMA
 * @vma: a mapping of a file
 * @owner: only mappings with the same owner share keys
 * @key: receives the key for the start of @vma
 * @version: receives the value for is_file_unchanged()
 *
 * Return: 0, -EINVAL if the code of @vma can change, or -ENOSPC if the keys are exhausted.
 */
int user_unwind_get_file_key(struct vm_area_struct *vma, u64 owner, u32 *key, u32 *version)
{
	struct inode *inode = file_inode(vma->vm_file);
	struct file_range range;
	struct file_set *set;
	u32 way;

	*version = get_file_version(inode);
	if (vma->vm_end - vma->vm_start > MAX_RANGE_SIZE || !has_constant_contents(vma))
		return -EINVAL;
	range = (struct file_range){
		.inode_id = get_inode_id(inode),
		.owner = owner,
		.pgoff = vma->vm_pgoff,
		.size = vma->vm_end - vma->vm_start,
		.version = *version,
	};

	set = get_set(&range);
	for (way = 0; way < NR_WAYS; way++) {
		if (set->ranges[way].inode_id == range.inode_id &&
		    !memcmp(&set->ranges[way], &range, sizeof(range))) {
			*key = set->keys[way];
			return 0;
		}
	}

	if (range.size > U32_MAX - next_key)
		return -ENOSPC;
	*key = next_key;
	next_key += range.size;
	way = set->next_victim++ % NR_WAYS;
	set->ranges[way] = range;
	set->keys[way] = *key;
	return 0;
}

/* Makes later mappings of @inode get new keys. */
void user_unwind_invalidate_file_keys(struct inode *inode)
{
	u64 inode_id = atomic64_read(&inode->i_sequence);
	struct file_set *set;
	u32 way;

	for (set = sets; set < sets + BIT(SET_BITS); set++)
		for (way = 0; way < NR_WAYS; way++)
			if (set->ranges[way].inode_id == inode_id)
				set->ranges[way].inode_id = 0;
}

void user_unwind_clear_file_keys(void)
{
	memset(sets, 0, sizeof(*sets) << SET_BITS);
	next_key = FIRST_KEY;
}

int user_unwind_alloc_file_keys(void)
{
	sets = vmalloc(sizeof(*sets) << SET_BITS);
	if (!sets)
		return -ENOMEM;
	user_unwind_clear_file_keys();
	return 0;
}

void user_unwind_free_file_keys(void)
{
	vfree(sets);
	sets = NULL;
}
