/* SPDX-License-Identifier: GPL-2.0 */
/* The working memory of an analysis. */
#ifndef _ARM32_UNWIND_SCRATCH_H
#define _ARM32_UNWIND_SCRATCH_H

#include <linux/string.h>

#include "symbolic.h"

#define NR_RANGES		256

/* The fraction of ranges that is recorded halves after each so many entries. */
#define SUBSAMPLING_INTERVAL	32

/**
 * struct arm32_insn_range - consecutive instructions on a path, with sp as at its start
 * @first: the address of the first instruction
 * @last: the address of the last instruction
 * @changed: a superset of the registers that the path changed before @last
 * @previous: the index of the path's preceding range
 * @depth: the number of ranges on the path up to this one. Index 0 is a sentinel with depth 0.
 */
struct arm32_insn_range {
	u32 first;
	u32 last;
	u16 changed;
	u8 previous;
	u8 depth;
};

/**
 * struct arm32_path - one control-flow path of the search for a return
 * @pc: its next instruction
 * @changed: the registers that it has written or that may be dead, and sp once
 *	that can differ between visits to an address
 * @known: while the path is queued, the registers whose values are known
 * @state_index: the index of its last saved symbolic state
 * @range: the index of its last range
 * @itstate: ITSTATE at @pc
 * @assumed_cond: the condition under which it changed sp, until its next change of flow
 * @may_be_data: @pc follows a call or a jump that might not lead there
 * @wrote_lr: it has written lr
 * @wrote_sp: it has written sp
 * @is_lr_dead: the last write to lr was a call, or may have been
 * @in_body: it is past the prologue, and not yet in an epilogue
 */
struct arm32_path {
	u32 pc;
	u16 changed;
	u16 known;
	u8 state_index;
	u8 range;
	u8 itstate;
	u8 assumed_cond;
	bool may_be_data;
	bool wrote_lr : 1;
	bool is_lr_dead : 1;
	bool wrote_sp;
	bool in_body;
};

#define NR_PATHS		128
#define NR_SAVED_STATES		10
#define ADDRESS_SET_BITS	8192

/* One bit for each halfword. Addresses that are 2 * ADDRESS_SET_BITS apart share a bit. */
struct arm32_address_set {
	u32 words[ADDRESS_SET_BITS / 32];
};

/**
 * struct arm32_scratch - working memory, too large for a kernel stack
 * @path: the path being followed
 * @fetch_failed: a path reached unreadable code, which matters only if no path returns
 * @lost_sp: a path has set sp to a value that does not depend on the frame
 * @last_valid_range: the index of the last range for which the result is valid
 * @nr_ranges: how many of @ranges are in use
 * @nr_ranges_seen: the number of ranges before subsampling
 * @body_start: where the function's body starts, if the result is from its prologue
 * @body_size: how many bytes are known to belong to that body; 0 for any other result
 * @state: the symbolic state at the end of @path
 * @visited: during the search for a return, the blocks that a path has entered
 * @literal_map: during the later analysis of a prologue, the literals that lie ahead
 * @worklist: a ring buffer of the paths that have yet to be followed
 * @ranges: the histories of all paths, which form a tree
 * @saved_states: the symbolic states of the queued paths, most of which share one
 */
struct arm32_scratch {
	struct arm32_path path;
	bool fetch_failed;
	bool lost_sp;
	u8 last_valid_range;
	u16 nr_ranges;
	u32 nr_ranges_seen;
	u32 body_start;
	u32 body_size;
	struct arm32_symbolic_state state;
	union {
		struct arm32_address_set visited;
		struct arm32_address_set literal_map;
	};
	struct arm32_path worklist[NR_PATHS];
	struct arm32_insn_range ranges[NR_RANGES];
	struct arm32_symbolic_state saved_states[NR_SAVED_STATES];
};

static inline void address_set_clear(struct arm32_address_set *set)
{
	memset(set, 0, sizeof(*set));
}

static inline bool address_set_contains(const struct arm32_address_set *set, u32 addr)
{
	return get_bit(set->words[addr / 2 % ADDRESS_SET_BITS / 32], addr / 2 % 32);
}

static inline void address_set_add(struct arm32_address_set *set, u32 addr)
{
	set->words[addr / 2 % ADDRESS_SET_BITS / 32] |= 1U << (addr / 2 % 32);
}

static inline void address_set_remove(struct arm32_address_set *set, u32 addr)
{
	set->words[addr / 2 % ADDRESS_SET_BITS / 32] &= ~(1U << (addr / 2 % 32));
}

#endif /* _ARM32_UNWIND_SCRATCH_H */
