// SPDX-License-Identifier: GPL-2.0
/*
 * Splits code into blocks in one linear pass, which skips literal pools, jump tables and
 * padding. A block that pushes lr, and that no conditional branch leads to, is a prologue. No
 * function extends across one, so only the blocks between two prologues are kept.
 */
#include "scan.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/sizes.h>

#include "../../../../lib/arm32_unwind/analysis/fetch.h"
#include "../../../../lib/arm32_unwind/analysis/jump_table.h"
#include "../image.h"
#include "../isa.h"

/* The first halfwords of push {..., lr}, stmdb sp!, {...} and str Rt, [sp, #-4]! */
#define THUMB_PUSH_LR_HIGH_BYTE	0xb5
#define STMDB_SP		0xe92d
#define THUMB_STR_SP		0xf84d
#define ARM_STR_SP		0xe52d

#define CALLEE_SAVED_REGS	GENMASK(11, 4)
#define LLD_PADDING		0xd4d4

/* What the instructions so far have shown about a later halfword */
enum mark {
	MARK_DATA,
	MARK_BRANCH_TARGET,
	MARK_CALL_TARGET,
	NR_MARKS,
};

#define MARK_BITS		4

/**
 * struct scanner - the state of ehabi_scan__run()
 * @analysis: for the core's decoder
 * @image: the file
 * @range: the addresses that may be scanned
 * @marks: MARK_BITS bits for each halfword of @range
 * @pc: the next instruction, with ARM32_THUMB for Thumb
 */
struct scanner {
	struct arm32_analysis analysis;
	struct ehabi_image *image;
	struct ehabi_range range;
	u8 *marks;
	u32 pc;
};

static bool fill_window(struct arm32_window *window, u32 addr)
{
	struct scanner *scanner = container_of(window, struct scanner, analysis.code);

	return ehabi_image__fill_window(scanner->image, addr, PF_X, window);
}

static bool is_in_range(const struct scanner *scanner, u32 addr)
{
	return addr - scanner->range.start < scanner->range.end - scanner->range.start;
}

static void set_mark(struct scanner *scanner, u32 addr, enum mark mark)
{
	u32 offset = addr - scanner->range.start;

	if (is_in_range(scanner, addr))
		scanner->marks[offset / 4] |= 1 << (offset / 2 % 2 * MARK_BITS + mark);
}

/* @addr must be in the range. */
static bool has_mark(const struct scanner *scanner, u32 addr, enum mark mark)
{
	u32 offset = addr - scanner->range.start;

	return scanner->marks[offset / 4] & 1 << (offset / 2 % 2 * MARK_BITS + mark);
}

static enum ehabi_isa detect_isa(struct scanner *scanner, u32 addr)
{
	/* Reading the image invalidates the window. */
	scanner->analysis.code.size = 0;
	return ehabi_isa__detect_at_entry(scanner->image, addr);
}

/* Return the halfword at the even address @addr, or 0 if it is unreadable. */
static __always_inline u16 get_halfword(struct scanner *scanner, u32 addr)
{
	u32 word = 0;

	read_word(&scanner->analysis.code, addr & ~3U, &word);
	return addr % 4 ? word >> 16 : word;
}

static bool is_lr_push_at(struct scanner *scanner, u32 pc)
{
	struct arm32_insn insn;

	return arm32_decode(&scanner->analysis.code, pc, &insn) && insn.cond == COND_AL &&
	       pushes_lr(&insn);
}

/* Most literals are addresses or offsets, below 16 MiB either way. */
static bool is_small_word(struct scanner *scanner, u32 addr)
{
	u32 word;

	return read_word(&scanner->analysis.code, addr, &word) && word + SZ_16M < 2 * SZ_16M;
}

/* Return the pc of a push of lr that contains the halfword at @addr, or 0. */
static u32 match_push(struct scanner *scanner, u32 addr)
{
	u16 halfword = get_halfword(scanner, addr);

	if (halfword >> 8 != THUMB_PUSH_LR_HIGH_BYTE && halfword != STMDB_SP &&
	    halfword != THUMB_STR_SP && halfword != ARM_STR_SP)
		return 0;

	if (addr % 4 && is_lr_push_at(scanner, addr - 2) &&
	    detect_isa(scanner, addr - 2) & EHABI_ISA_ARM)
		return addr - 2;
	return is_lr_push_at(scanner, addr | ARM32_THUMB) && !is_small_word(scanner, addr) ?
	       addr | ARM32_THUMB : 0;
}

/*
 * Return the pc of the last push of lr in @range, or 0. It may be a false positive, in data or
 * in the middle of an instruction.
 */
u32 ehabi_scan__find_push(struct ehabi_image *image, struct ehabi_range range)
{
	struct scanner scanner = { .analysis.code.fill = fill_window, .image = image };

	for (u32 end = range.end & ~1U; end >= range.start + 2; end -= 2) {
		u32 pc = match_push(&scanner, end - 2);

		if (pc)
			return pc >= range.start ? pc : 0;
	}
	return 0;
}

/* The instruction set can change where a function starts, if that is a multiple of 4. */
static void update_isa(struct scanner *scanner)
{
	u32 addr = scanner->pc & ~ARM32_THUMB, word;
	enum ehabi_isa isa;

	if (has_mark(scanner, addr, MARK_BRANCH_TARGET) ||
	    !read_word(&scanner->analysis.code, addr, &word))
		return;
	/* The first instruction of an ARM function is unconditional. */
	if (scanner->pc & ARM32_THUMB && get_bits(word, 31, 28) < COND_AL)
		return;

	isa = detect_isa(scanner, addr);
	if (isa != EHABI_ISA_EITHER)
		scanner->pc = isa == EHABI_ISA_THUMB ? addr | ARM32_THUMB : addr;
}

/* Return the size of the padding instruction at the pc, or 0. */
static u32 get_padding_size(struct scanner *scanner)
{
	struct arm32_insn insn;

	if (!arm32_decode(&scanner->analysis.code, scanner->pc, &insn))
		return 0;
	/* Before Thumb-2, a nop is mov r8, r8. */
	if (insn.op == OP_NOP || insn.op == OP_TRAP ||
	    (insn.op == OP_ADD && insn.rd == 8 && insn.rn == 8 && !insn.imm))
		return insn.size;
	return get_halfword(scanner, scanner->pc & ~ARM32_THUMB) == LLD_PADDING ? insn.size : 0;
}

/* Advance to the next block. Clear @follows_call on passing data, which no call returns to. */
static void skip_data_and_padding(struct scanner *scanner, bool *follows_call)
{
	while (is_in_range(scanner, scanner->pc)) {
		u32 size;

		if (has_mark(scanner, scanner->pc, MARK_DATA)) {
			size = get_insn_alignment(scanner->pc);
			*follows_call = false;
		} else {
			if (!*follows_call)
				update_isa(scanner);
			size = get_padding_size(scanner);
		}
		if (!size)
			break;
		scanner->pc += size;
	}
}

static enum ehabi_lr_use get_lr_use(const struct arm32_insn *insn)
{
	if (pushes_lr(insn))
		return EHABI_LR_PUSHED;
	if (is_push(insn) && insn->regs & CALLEE_SAVED_REGS)
		return EHABI_LR_LIVE;
	if (insn->op == OP_BX ? insn->rm == ARM32_LR :
	    insn->op == OP_ADD && insn->rd == ARM32_PC && insn->rn == ARM32_LR)
		return EHABI_LR_LIVE;
	if (insn->op == OP_LOAD && insn->regs & (REG(ARM32_LR) | REG(ARM32_PC)) &&
	    get_sp_delta(insn) > 0)
		return EHABI_LR_POPPED;
	return insn->writes & REG(ARM32_LR) ? EHABI_LR_CLOBBERED : EHABI_LR_UNUSED;
}

static void add_target(struct scanner *scanner, struct ehabi_code_block *block, u32 target)
{
	target &= ~ARM32_THUMB;
	set_mark(scanner, target, MARK_BRANCH_TARGET);
	block->min_target = min(block->min_target, target);
	block->max_target = max(block->max_target, target);
}

static void skip_jump_table(struct scanner *scanner, struct ehabi_code_block *block, u32 pc,
			    const struct arm32_insn *insn)
{
	struct arm32_jump_table table;

	arm32_get_jump_table_size(&scanner->analysis, pc, insn, &table);
	for (u32 i = 0; i < table.nr_entries; i++) {
		u32 target = arm32_get_jump_table_target(&scanner->analysis, pc, insn, i);

		/* clang lets unreachable cases lead to the end of the function. */
		if (target != table.max_target || !is_lr_push_at(scanner, target))
			add_target(scanner, block, target);
	}
	scanner->pc = table.end;
}

/* A switch in ARM code: addls pc, pc, Rm, lsl #2; b default; b case0; b case1; ... */
static void skip_branch_table(struct scanner *scanner, struct ehabi_code_block *block)
{
	struct arm32_insn insn;

	while (is_in_range(scanner, scanner->pc) &&
	       arm32_decode(&scanner->analysis.code, scanner->pc, &insn) &&
	       insn.op == OP_BRANCH && insn.cond == COND_AL) {
		add_target(scanner, block, insn.imm);
		scanner->pc += insn.size;
	}
}

/* Record the instruction at @pc, which changes the flow. Return true if it ends @block. */
static bool add_jump(struct scanner *scanner, struct ehabi_code_block *block, u32 pc,
		     const struct arm32_insn *insn, bool is_lr_restored)
{
	if (insn->op == OP_CALL) {
		set_mark(scanner, insn->imm, MARK_CALL_TARGET);
		return insn->cond == COND_AL;
	}
	if (insn->op == OP_TABLE) {
		skip_jump_table(scanner, block, pc, insn);
	} else if (insn->op == OP_ADD_REG && insn->rn == ARM32_PC && !(pc & ARM32_THUMB)) {
		skip_branch_table(scanner, block);
		return scanner->pc != pc + insn->size || ends_block(insn);
	} else if (is_lr_restored) {
		/* A return or a tail call */
	} else if (insn->op != OP_BRANCH) {
		block->has_indirect_jump = ends_block(insn) && insn->op != OP_TRAP &&
					   get_lr_use(insn) == EHABI_LR_UNUSED;
	} else if ((insn->imm ^ pc) & ARM32_THUMB) {
		/* bx pc, in a PLT entry or a veneer */
		scanner->pc = insn->imm;
		return false;
	} else if (insn->cond == COND_AL) {
		block->jump_target = insn->imm & ~ARM32_THUMB;
	} else {
		add_target(scanner, block, insn->imm);
	}
	return ends_block(insn);
}

/* Fill in @block from the instructions at the pc. Return true if it ends in a call. */
static bool scan_block(struct scanner *scanner, struct ehabi_code_block *block)
{
	bool is_lr_restored = false;
	struct arm32_insn insn;
	s32 sp_delta = 0;
	u8 itstate = 0;

	do {
		u32 pc = scanner->pc;

		scanner->analysis.budget = ARM32_FULL_BUDGET;
		if (!arm32_fetch_insn(&scanner->analysis, pc, &insn)) {
			scanner->pc = scanner->range.end;
			break;
		}
		scanner->pc += insn.size;
		apply_itstate(&insn, &itstate);

		for (u32 offset = 0; offset < get_literal_size(&insn); offset += 2)
			set_mark(scanner, insn.imm + offset, MARK_DATA);
		/* A prologue can follow a conditional return. */
		if (block->lr_use <= EHABI_LR_LIVE) {
			block->lr_use = get_lr_use(&insn) ?: block->lr_use;
			sp_delta += get_sp_delta(&insn);
			block->creates_frame |= sp_delta < 0;
			block->needs_frame |= sp_delta > 0 && !block->lr_use;
			block->starts_with_push = pushes_lr(&insn) && pc - block->start < 2;
		}

		if (changes_flow(&insn)) {
			if (add_jump(scanner, block, pc, &insn, is_lr_restored))
				return insn.op == OP_CALL;
			is_lr_restored = false;
		} else if (insn.writes & REG(ARM32_LR)) {
			is_lr_restored = get_lr_use(&insn) == EHABI_LR_POPPED;
		}
	} while (is_in_range(scanner, scanner->pc) && !has_mark(scanner, scanner->pc, MARK_DATA));
	return false;
}

static int append_block(struct ehabi_scan *scan, const struct ehabi_code_block *block)
{
	u32 count = scan->nr_blocks;

	/* The capacity doubles whenever the count reaches a power of 2. */
	if (!(count & (count - 1))) {
		void *blocks = realloc(scan->blocks, max(2 * count, 64U) * sizeof(*block));

		if (!blocks)
			return -ENOMEM;
		scan->blocks = blocks;
	}
	scan->blocks[scan->nr_blocks++] = *block;
	return 0;
}

static int scan_blocks(struct scanner *scanner, struct ehabi_scan *scan, u32 addr)
{
	bool follows_call = false;

	for (;;) {
		struct ehabi_code_block block = {};
		bool is_target;

		skip_data_and_padding(scanner, &follows_call);
		if (!is_in_range(scanner, scanner->pc))
			return 0;

		block.start = scanner->pc & ~ARM32_THUMB;
		block.min_target = block.start;
		block.max_target = block.start;
		block.follows_call = follows_call;
		is_target = has_mark(scanner, block.start, MARK_BRANCH_TARGET);
		follows_call = scan_block(scanner, &block);

		/* The scan may have started in the middle of the first block. */
		if (block.lr_use == EHABI_LR_PUSHED && !is_target && scan->nr_blocks &&
		    !is_small_word(scanner, block.start)) {
			if (block.start > addr) {
				scan->end = block.start;
				return 0;
			}
			scan->nr_blocks = 0;
			scan->nr_prologues++;
		}
		if (append_block(scan, &block))
			return -ENOMEM;
	}
}

/*
 * Scan from @pc to the first prologue after @addr, or to @end. Keep the blocks from the last
 * prologue at or before @addr on. Return 0 or -ENOMEM.
 */
int ehabi_scan__run(struct ehabi_scan *scan, struct ehabi_image *image, u32 pc, u32 addr, u32 end)
{
	struct scanner scanner = {
		.analysis.code.fill = fill_window,
		.analysis.scratch = malloc(arm32_get_scratch_size()),
		.image = image,
		.range = { pc & ~ARM32_THUMB, end },
		.marks = calloc((end - (pc & ~ARM32_THUMB)) / 4 + 1, 1),
		.pc = pc,
	};
	int err = -ENOMEM;

	*scan = (struct ehabi_scan) { .end = end };
	if (scanner.marks && scanner.analysis.scratch)
		err = scan_blocks(&scanner, scan, addr);
	for (u32 i = 0; i < scan->nr_blocks; i++)
		scan->blocks[i].is_called = has_mark(&scanner, scan->blocks[i].start,
						     MARK_CALL_TARGET);
	free(scanner.marks);
	free(scanner.analysis.scratch);
	return err;
}
