// SPDX-License-Identifier: GPL-2.0
/*
 * A sample cannot look up a VMA. Each process therefore has a sorted table of the regions in
 * which it maps the unmodified code of a file, and that table gives their keys in the rule cache.
 *
 * The table is built in task context, and read under RCU. A region is removed from it before its
 * code can change, and before its VMA drops the file.
 */
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/perf_callchain_state.h>
#include <linux/pid_namespace.h>
#include <linux/sched/coredump.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "file_keys.h"
#include "regions.h"
#include "rule_cache.h"

#define MAX_REGIONS		512
/* The oldest tables are evicted to keep all of them within this size. */
#define MAX_TOTAL_SIZE		(192 * SZ_1K)

/* Time alone can make a file eligible for a region, as can a change that no hook reports. */
#define SCAN_INTERVAL		HZ

/* Limits how often one user's mappings can clear everybody's rules. */
#define RESET_DELAY		HZ

struct code_region {
	u32 start;
	u32 size;	/* 0 once the region has been removed */
	u32 key_offset;
	u32 version;
	struct inode *inode;
};

/* A table exists only while it has a region, so @mm still has a VMA and cannot be freed. */
struct code_region_table {
	u64 owner;
	u16 nr_regions;
	u16 nr_removed;
	struct mm_struct *mm;
	union {
		struct list_head node;
		struct rcu_head rcu;
	};
	struct code_region regions[];
};

/* Protects these variables, every table and the file keys. Nothing is allocated under it. */
static DEFINE_MUTEX(regions_lock);
static LIST_HEAD(tables);
static size_t total_size;
static bool is_enabled;

/* While this is false, no hook reports changes to mappings. */
bool arch_perf_callchain_active __read_mostly;

/* Incremented to invalidate the regions of all processes */
unsigned long user_unwind_regions_epoch __read_mostly;

static void increment_generation(unsigned long *generation)
{
	/* A cursor that reads the new value must not find a removed region. */
	smp_store_release(generation, *generation + 1);
	/* Pairs with is_cursor_valid(). */
	smp_wmb();
}

static struct code_region_table *get_locked_table(struct mm_struct *mm)
{
	return rcu_dereference_protected(mm->context.user_unwind.regions,
					 lockdep_is_held(&regions_lock));
}

/* Replaces the table of @mm with @table, which can be NULL. */
static void replace_table(struct mm_struct *mm, struct code_region_table *table)
{
	struct code_region_table *old_table = get_locked_table(mm);

	if (table) {
		list_add_tail(&table->node, &tables);
		total_size += ksize(table);
	}
	/* Without a table, another process can exit without taking the lock. */
	mmgrab(mm);
	rcu_assign_pointer(mm->context.user_unwind.regions, table);
	increment_generation(&mm->context.user_unwind.generation);
	mmdrop(mm);
	if (old_table) {
		list_del(&old_table->node);
		total_size -= ksize(old_table);
		kfree_rcu(old_table, rcu);
	}
}

/* Returns false if that was the last region, and @table is gone. */
static bool remove_region(struct code_region_table *table, struct code_region *region)
{
	if (++table->nr_removed == table->nr_regions) {
		replace_table(table->mm, NULL);
		return false;
	}
	WRITE_ONCE(region->size, 0);
	increment_generation(&table->mm->context.user_unwind.generation);
	return true;
}

static void evict_tables(size_t max_size)
{
	while (total_size > max_size)
		replace_table(list_first_entry(&tables, struct code_region_table, node)->mm, NULL);
}

static void set_enabled(bool enable)
{
	mutex_lock(&regions_lock);
	is_enabled = enable;
	evict_tables(0);
	increment_generation(&user_unwind_regions_epoch);
	mutex_unlock(&regions_lock);
}

/* Makes the whole key space available again. */
static void reset_keys(struct work_struct *work)
{
	set_enabled(false);
	synchronize_rcu();
	user_unwind_clear_rule_cache();
	user_unwind_clear_file_keys();
	set_enabled(true);
}

static DECLARE_DELAYED_WORK(reset_work, reset_keys);

void user_unwind_enable_regions(void)
{
	set_enabled(true);
}

/* After an RCU grace period, nothing uses the rule cache or the file keys. */
void user_unwind_disable_regions(void)
{
	/* A running reset enables the regions, and a scan can then schedule another. */
	do {
		set_enabled(false);
	} while (cancel_delayed_work_sync(&reset_work) || READ_ONCE(is_enabled));
}

/*
 * Processes with the same user ID and PID namespace can usually trace each other anyway, unless
 * they are not dumpable. Those share rules only with their own forks.
 */
static u64 get_owner(void)
{
	static atomic_t last_private_id;
	u32 *private_id = &current->mm->context.user_unwind.private_id;
	u32 uid = __kuid_val(current_real_cred()->euid);

	if (likely(task_exec_state_get_dumpable(current) == TASK_DUMPABLE_OWNER))
		return (u64)task_active_pid_ns(current)->ns.inum << 32 | uid;
	/* The inode numbers of namespaces have bit 31 set. */
	while (!READ_ONCE(*private_id))
		cmpxchg(private_id, 0, atomic_inc_return(&last_private_id) & INT_MAX);
	return (u64)*private_id << 32 | uid;
}

static void add_region(struct code_region_table *table, struct vm_area_struct *vma)
{
	struct code_region *region = &table->regions[table->nr_regions];
	u32 key;
	int err = user_unwind_get_file_key(vma, table->owner, &key, &region->version);

	if (err == -ENOSPC)
		schedule_delayed_work(&reset_work, RESET_DELAY);
	if (err)
		return;
	region->start = vma->vm_start;
	region->size = vma->vm_end - vma->vm_start;
	region->key_offset = key - region->start;
	region->inode = file_inode(vma->vm_file);
	table->nr_regions++;
}

static void build_table(struct mm_struct *mm, struct vm_area_struct **vmas, u32 nr_vmas)
{
	struct arm_user_unwind_mm *state = &mm->context.user_unwind;
	struct code_region_table *table;
	u32 i;

	table = kmalloc(struct_size(table, regions, nr_vmas), GFP_KERNEL | __GFP_NOWARN);
	if (!table)
		return;
	*table = (struct code_region_table){ .owner = get_owner(), .mm = mm };

	mutex_lock(&regions_lock);
	for (i = 0; is_enabled && i < nr_vmas; i++)
		add_region(table, vmas[i]);
	if (!table->nr_regions) {
		kfree(table);
		table = NULL;
	}
	replace_table(mm, table);
	evict_tables(MAX_TOTAL_SIZE);
	WRITE_ONCE(state->scan_generation, get_region_generation(mm));
	WRITE_ONCE(state->scan_time, jiffies);
	mutex_unlock(&regions_lock);
}

/* Rebuilds the table of current from its VMAs. */
void user_unwind_scan_regions(void)
{
	VMA_ITERATOR(vmi, current->mm, 0);
	struct mm_struct *mm = current->mm;
	struct vm_area_struct **vmas, *vma;
	u32 nr_vmas = 0;

	vmas = kmalloc_array(MAX_REGIONS, sizeof(*vmas), GFP_KERNEL | __GFP_NOWARN);
	if (!vmas || mmap_read_lock_killable(mm))
		goto out;
	for_each_vma(vmi, vma) {
		if (nr_vmas == MAX_REGIONS || vma->vm_end > U32_MAX)
			break;
		if (vma->vm_flags & VM_EXEC && vma->vm_file)
			vmas[nr_vmas++] = vma;
	}
	build_table(mm, vmas, nr_vmas);
	mmap_read_unlock(mm);
out:
	kfree(vmas);
}

/* Returns true if a scan could find a region that the table of current lacks. */
bool user_unwind_are_regions_outdated(void)
{
	struct arm_user_unwind_mm *state = &current->mm->context.user_unwind;
	struct code_region_table *table;
	bool has_other_owner;

	if (READ_ONCE(state->scan_generation) != get_region_generation(current->mm) ||
	    jiffies - READ_ONCE(state->scan_time) > SCAN_INTERVAL)
		return true;

	rcu_read_lock();
	table = rcu_dereference(state->regions);
	has_other_owner = table && table->owner != get_owner();
	rcu_read_unlock();
	return has_other_owner;
}

/* Returns the last region that starts at or below @addr, or else the first. */
static struct code_region *find_region(struct code_region_table *table, unsigned long addr)
{
	struct code_region *region = table->regions;
	u32 count = table->nr_regions;

	for (; count > 1; count -= count / 2)
		if (region[count / 2].start <= addr)
			region += count / 2;
	return region;
}

static struct code_region *find_overlap(struct code_region_table *table, unsigned long start,
					unsigned long end)
{
	struct code_region *region;
	u32 size;

	if (!table)
		return NULL;
	for (region = find_region(table, start);
	     region < table->regions + table->nr_regions && region->start < end; region++) {
		size = READ_ONCE(region->size);
		if (size && region->start + size > start)
			return region;
	}
	return NULL;
}

static void remove_regions(struct mm_struct *mm, unsigned long start, unsigned long end)
{
	struct code_region *region;

	mutex_lock(&regions_lock);
	while ((region = find_overlap(get_locked_table(mm), start, end))) {
		start = region->start;
		remove_region(get_locked_table(mm), region);
	}
	/* Even if no region was removed, there may be a new one to find. */
	increment_generation(&mm->context.user_unwind.generation);
	mutex_unlock(&regions_lock);
}

static void remove_file(struct inode *inode)
{
	struct code_region_table *table, *next;
	struct code_region *region;

	mutex_lock(&regions_lock);
	if (is_enabled)
		user_unwind_invalidate_file_keys(inode);
	list_for_each_entry_safe(table, next, &tables, node)
		for (region = table->regions; region < table->regions + table->nr_regions; region++)
			if (region->inode == inode && region->size && !remove_region(table, region))
				break;
	mutex_unlock(&regions_lock);
}

/* No scan may be able to add a region in the range, as when its VMAs have been detached. */
void user_unwind_invalidate_range(struct mm_struct *mm, unsigned long start, unsigned long end)
{
	bool has_overlap;

	rcu_read_lock();
	has_overlap = find_overlap(rcu_dereference(mm->context.user_unwind.regions), start, end);
	rcu_read_unlock();
	if (has_overlap)
		remove_regions(mm, start, end);
}

/* @vma maps a file, and is new, has new permissions, or is about to get private pages. */
void user_unwind_invalidate_vma(struct vm_area_struct *vma)
{
	/* Only the lock orders a new anon_vma with a scan, as both hold mmap_lock for reading. */
	if (vma->vm_flags & VM_EXEC)
		remove_regions(vma->vm_mm, vma->vm_start, vma->vm_end);
	else
		user_unwind_invalidate_range(vma->vm_mm, vma->vm_start, vma->vm_end);

	/* On tmpfs, stores to a shared mapping need not update the change time. */
	if (vma->vm_flags & VM_SHARED && may_have_keys(file_inode(vma->vm_file)))
		remove_file(file_inode(vma->vm_file));
}

void user_unwind_init_cursor(struct region_cursor *cursor)
{
	cursor->size = 0;
	cursor->owner = get_owner();
	cursor->needs_scan = false;
}

/* Moves @cursor to the region that contains @addr, if any. Preemption must be disabled. */
bool user_unwind_seek_region(struct region_cursor *cursor, u32 addr)
{
	struct mm_struct *mm = current->mm;
	struct code_region_table *table;
	struct code_region *region;

	cursor->generation = get_region_generation(mm);
	/* Pairs with increment_generation(). */
	smp_rmb();
	table = rcu_dereference_sched(mm->context.user_unwind.regions);
	if (likely(table && table->owner == cursor->owner)) {
		region = find_region(table, addr);
		cursor->start = region->start;
		cursor->size = READ_ONCE(region->size);
		cursor->key_offset = region->key_offset;
		/* Inodes are freed by RCU, after the region has been removed. */
		if (likely(addr - cursor->start < cursor->size &&
			   is_file_unchanged(region->inode, region->version)))
			return true;
	}
	cursor->size = 0;
	cursor->needs_scan = user_unwind_are_regions_outdated();
	return false;
}
