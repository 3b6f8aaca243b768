// SPDX-License-Identifier: GPL-2.0
/* Checks which user memory a walk may read, and copies blocks of it into the windows. */
#include <linux/mm.h>
#include <linux/uaccess.h>
#include <linux/userfaultfd_k.h>
#include <linux/xxhash.h>

#include "uaccess.h"
#include "uprobes.h"

#define NO_PAGE			1

/* Covers the registers below a return address, and the instructions before a pc. */
#define LOOK_BACK		40

/* Outside any region, later walks have to hash every block that is read, so blocks are small. */
#define HASH_BLOCK_SIZE		32
#define MAX_HASHED_GAP		SZ_4K

/* Maps a page of code or stack as the program would, unless that has side effects. */
static bool fault_in(u32 addr, bool is_code)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	/* fixup_user_fault() releases the lock during I/O only if it can report that. */
	bool mapped = false, unlocked = false;

	if (mmap_read_lock_killable(mm))
		return false;
	vma = vma_lookup(mm, addr);
	if (vma && !(vma->vm_flags & (VM_IO | VM_PFNMAP)) && !userfaultfd_armed(vma) &&
	    (is_code ? vma->vm_flags & VM_EXEC : vma_is_anonymous(vma)))
		mapped = !fixup_user_fault(mm, addr, 0, &unlocked);
	mmap_read_unlock(mm);

	/* No exception return separates the new entry from the next address translation. */
	dsb(ish);
	isb();
	return mapped;
}

/*
 * Returns false if @pc, which is in no region, is known to be in a file or in the vDSO. A JIT
 * compiler uses anonymous memory, or a shared mapping that has a writable alias.
 */
bool user_unwind_may_be_generated(struct user_walker *walker, u32 pc)
{
	struct vm_area_struct *vma;
	bool is_generated;

	if (!is_faultable(walker))
		return true;
	if (mmap_read_lock_killable(current->mm))
		return false;
	vma = vma_lookup(current->mm, pc);
	is_generated = vma && (vma_is_anonymous(vma) || vma->vm_flags & VM_MAYSHARE);
	mmap_read_unlock(current->mm);
	return is_generated;
}

static bool may_read(struct user_walker *walker, u32 page, bool is_code)
{
	u32 *checked_page = is_code ? &walker->code_page : &walker->stack_page;

	if (is_faultable(walker)) {
		cond_resched();
		return arch_user_unwind_may_read(page) ||
		       (fault_in(page, is_code) && arch_user_unwind_may_read(page));
	}
	if (page != *checked_page) {
		walker->analysis.budget -= PAGE_CHECK_COST;
		if (!arch_user_unwind_may_read(page))
			return false;
		*checked_page = page;
	}
	return true;
}

/*
 * Checks that the stack from @start to @end, on at most two pages, can be read directly. The part
 * below @checked_end is known to be. Returns the end of the last page, or 0.
 */
u32 user_unwind_check_stack(struct user_walker *walker, u32 start, u32 end, u32 checked_end)
{
	u32 first_page = start & PAGE_MASK, last_page = (end - 1) & PAGE_MASK;

	walker->analysis.budget -= PAGE_CHECK_COST;
	if (end > MAX_STACK_ADDRESS || walker->analysis.budget <= 0)
		return 0;
	if (first_page != last_page && first_page >= checked_end) {
		walker->analysis.budget -= PAGE_CHECK_COST;
		if (!arch_user_unwind_may_read(first_page))
			return 0;
	}
	return arch_user_unwind_may_read(last_page) ? last_page + PAGE_SIZE : 0;
}

/* Moves @window to the @size bytes at @start, which must be within one page. */
static bool read_block(struct user_walker *walker, struct arm32_window *window, u32 start, u32 size)
{
	const void __user *source = (const void __user *)(unsigned long)start;
	bool is_code = window == &walker->analysis.code;
	unsigned long remaining;

	walker->analysis.budget -= BLOCK_READ_COST + size / READ_BYTES_PER_UNIT;
	window->size = 0;
	if (!access_ok(source, size) || !may_read(walker, start & PAGE_MASK, is_code))
		return false;

	pagefault_disable();
	remaining = __copy_from_user_inatomic(is_code ? walker->code_block : walker->stack_block,
					      source, size);
	pagefault_enable();
	if (remaining)
		return false;

	if (is_code && unlikely(walker->probe))
		user_unwind_restore_probed_insn(walker, start, size);
	window->start = start;
	window->size = size;
	return true;
}

/* Returns the address @before bytes below @addr, moved so that @size bytes fit in the page. */
static u32 get_block_start(u32 addr, u32 before, u32 size)
{
	u32 page = addr & PAGE_MASK;

	return page + clamp_t(s32, ALIGN_DOWN(addr - page, 4) - before, 0, PAGE_SIZE - size);
}

static bool fill_stack(struct arm32_window *window, u32 addr)
{
	return read_block(container_of(window, struct user_walker, walk.stack), window,
			  get_block_start(addr, LOOK_BACK, STACK_BLOCK_SIZE), STACK_BLOCK_SIZE);
}

/*
 * Reads the @size bytes at @start, and adds the hash of each block to @hash. A single block is
 * read even without a budget, as an analysis must always be able to check for a call.
 */
static bool hash_blocks(struct user_walker *walker, u32 start, u32 size, u32 *hash)
{
	u32 end = start + size, offset;

	for (; start != end; start += size) {
		size = min3(end - start, (u32)CODE_BLOCK_SIZE,
			    (u32)(PAGE_SIZE - offset_in_page(start)));
		walker->analysis.budget -= size / HASH_BLOCK_SIZE * HASH_BLOCK_COST;
		if ((size > HASH_BLOCK_SIZE && walker->analysis.budget <= 0) ||
		    !read_block(walker, &walker->analysis.code, start, size))
			return false;
		for (offset = 0; offset < size; offset += HASH_BLOCK_SIZE)
			*hash += xxh32((u8 *)walker->code_block + offset, HASH_BLOCK_SIZE,
				       start + offset);
	}
	return true;
}

/* Returns the number of bytes by which @extent has to grow to include the block at @start. */
static u32 get_growth(const struct code_extent *extent, u32 start)
{
	if (!extent->size)
		return HASH_BLOCK_SIZE;
	if (start < extent->start)
		return extent->start - start;
	return max(start - extent->start + HASH_BLOCK_SIZE, extent->size) - extent->size;
}

static struct code_extent *find_nearest_extent(struct code_digest *digest, u32 start)
{
	struct code_extent *extent, *nearest = digest->extents;

	for (extent = nearest + 1; extent < digest->extents + NR_CODE_EXTENTS; extent++)
		if (get_growth(extent, start) < get_growth(nearest, start))
			nearest = extent;
	return nearest;
}

/*
 * Reads the block at @start and adds it to the digest. Hashing the code after the analysis could
 * pair a rule with the hash of other code.
 */
static bool read_volatile_block(struct user_walker *walker, u32 start)
{
	struct code_digest *digest = &walker->digest;
	struct code_extent *extent = find_nearest_extent(digest, start);
	u32 growth = get_growth(extent, start), gap_start;

	if (growth > HASH_BLOCK_SIZE && walker->is_digest_valid) {
		gap_start = start < extent->start ? start + HASH_BLOCK_SIZE :
						    extent->start + extent->size;
		if (growth > MAX_HASHED_GAP ||
		    !hash_blocks(walker, gap_start, growth - HASH_BLOCK_SIZE, &digest->hash))
			walker->is_digest_valid = false;
	}
	if (!growth || !walker->is_digest_valid)
		return read_block(walker, &walker->analysis.code, start, HASH_BLOCK_SIZE);

	if (!hash_blocks(walker, start, HASH_BLOCK_SIZE, &digest->hash)) {
		walker->is_digest_valid = growth == HASH_BLOCK_SIZE;
		return false;
	}
	if (!extent->size || start < extent->start)
		extent->start = start;
	extent->size += growth;
	return true;
}

static bool fill_code(struct arm32_window *window, u32 addr)
{
	struct user_walker *walker = container_of(window, struct user_walker, analysis.code);
	bool is_backward = window->size && window->start - addr <= 4;
	u32 start;

	if (!walker->region.size)
		return read_volatile_block(walker, ALIGN_DOWN(addr, HASH_BLOCK_SIZE));

	/* A shared rule must not depend on what this process has mapped next to the file. */
	if (addr - walker->region.start >= walker->region.size)
		return false;
	start = get_block_start(addr, is_backward ? CODE_BLOCK_SIZE - LOOK_BACK : LOOK_BACK,
				CODE_BLOCK_SIZE);
	if (read_block(walker, window, start, CODE_BLOCK_SIZE))
		return true;
	/* Nor may it depend on a transient failure, such as a fatal signal during I/O. */
	walker->analysis.nofault = true;
	return false;
}

/* Precedes an analysis, so that each of its reads is confined to the region or hashed. */
void user_unwind_reset_code_window(struct user_walker *walker, bool needs_digest)
{
	walker->analysis.code.size = 0;
	walker->is_digest_valid = needs_digest;
	if (needs_digest)
		walker->digest = (struct code_digest){};
}

/* Returns false if the code differs from @digest, is unreadable, or exceeds the budget. */
bool user_unwind_matches_digest(struct user_walker *walker, const struct code_digest *digest)
{
	const struct code_extent *extent;
	u32 hash = 0;

	for (extent = digest->extents; extent < digest->extents + NR_CODE_EXTENTS; extent++)
		if (extent->size && !hash_blocks(walker, extent->start, extent->size, &hash))
			return false;
	return hash == digest->hash;
}

void user_unwind_init_windows(struct user_walker *walker)
{
	walker->stack_page = NO_PAGE;
	walker->code_page = NO_PAGE;
	walker->walk.stack.data = walker->stack_block;
	walker->walk.stack.size = 0;
	walker->walk.stack.fill = fill_stack;
	walker->analysis.code.data = walker->code_block;
	walker->analysis.code.size = 0;
	walker->analysis.code.fill = fill_code;
}
