/* SPDX-License-Identifier: GPL-2.0 */
/* Decoding of ARM and Thumb instructions, limited to their effects on the stack and the pc. */
#ifndef _ARM32_UNWIND_DECODE_H
#define _ARM32_UNWIND_DECODE_H

#include "../regs.h"
#include "../window.h"

enum arm32_op {
	OP_OTHER,	/* at most clobbers registers */
	OP_ADD,		/* rd = rn + imm */
	OP_ADD_REG,	/* rd = rn + rm * imm */
	OP_LSL,		/* rd = rn << imm */
	OP_MOV_IMM,	/* rd = imm */
	OP_MOVT,	/* the top half of rd = imm */
	OP_LOAD,	/* regs = the words at rn + imm, then rn += writeback */
	OP_STORE,	/* the words at rn + imm = regs, then rn += writeback */
	OP_IT,		/* ITSTATE = imm */
	OP_NOP,
	OP_SVC,
	OP_CALL,	/* to imm, or indirect if that is 0 */
	OP_BRANCH,	/* to imm */
	OP_BX,		/* to rm */
	OP_TABLE,	/* by entry rm of the table that follows, of imm bytes each */
	OP_TRAP,	/* undefined, privileged, or only ever seen in data */
};

/**
 * struct arm32_insn - the effects of an instruction
 * @op: an &enum arm32_op, which defines the meaning of the next five members
 * @rd: destination register
 * @rn: base register. If it is the pc, @imm already includes its value.
 * @rm: second source register
 * @imm: immediate, offset or address
 * @writeback: what a transfer adds to @rn
 * @regs: the registers that a transfer moves as whole words
 * @writes: every register that changes, except for the pc in branches and calls
 * @descending: the higher register of a pair goes to the lower address
 * @absolute: the words of an OP_TABLE are addresses, not offsets
 * @length: how many bytes a load from the literal pool reads
 * @cond: condition code
 * @size: the instruction's size in bytes
 */
struct arm32_insn {
	u8 op;
	u8 rd;
	u8 rn;
	u8 rm;
	u32 imm;
	s32 writeback;
	u16 regs;
	u16 writes;
	union {
		bool descending;
		bool absolute;
	};
	u8 length;
	u8 cond;
	u8 size;
};

/*
 * A row of a decoding table. The first matching row applies, and the last row of each table
 * matches everything. On entry to decode(), insn->imm is the value that the instruction reads
 * from the pc.
 */
struct arm32_encoding {
	u32 mask;
	u32 value;
	void (*decode)(struct arm32_insn *insn, u32 code);
};

extern const struct arm32_encoding *const arm32_thumb16_tables[16];
extern const struct arm32_encoding *const arm32_thumb32_tables[16];
extern const struct arm32_encoding *const arm32_arm_tables[16];
extern const struct arm32_encoding arm32_unconditional_table[];
extern const struct arm32_encoding arm32_coprocessor_table[];

bool arm32_decode(struct arm32_window *code, u32 pc, struct arm32_insn *insn);

/* Decoders for the encodings that ARM and Thumb have in common */
void arm32_decode_no_effect(struct arm32_insn *insn, u32 code);
void arm32_decode_nop(struct arm32_insn *insn, u32 code);
void arm32_decode_trap(struct arm32_insn *insn, u32 code);
void arm32_decode_call(struct arm32_insn *insn, u32 code);
void arm32_decode_svc(struct arm32_insn *insn, u32 code);
void arm32_decode_write_rd12(struct arm32_insn *insn, u32 code);
void arm32_decode_ldm_stm(struct arm32_insn *insn, u32 code);
void arm32_decode_neon_transfer(struct arm32_insn *insn, u32 code);

/* Applies an encoding's U bit to its offset. */
static inline s32 apply_offset_sign(bool up, u32 offset)
{
	return up ? offset : -offset;
}

static inline void set_result(struct arm32_insn *insn, enum arm32_op op, u32 rd, u32 rn, u32 imm)
{
	insn->op = op;
	insn->rd = rd;
	insn->rn = rn;
	insn->imm = imm;
	insn->writes = REG(rd);
}

static inline void set_add(struct arm32_insn *insn, u32 rd, u32 rn, u32 imm)
{
	set_result(insn, OP_ADD, rd, rn, rn == ARM32_PC ? (insn->imm & ~3U) + imm : imm);
}

static inline void set_add_reg(struct arm32_insn *insn, u32 rd, u32 rn, u32 rm, bool add)
{
	set_result(insn, OP_ADD_REG, rd, rn, apply_offset_sign(add, 1));
	insn->rm = rm;
}

static inline void set_transfer(struct arm32_insn *insn, bool load, u32 regs, u32 rn, s32 offset,
				s32 writeback)
{
	insn->op = load ? OP_LOAD : OP_STORE;
	insn->rn = rn;
	insn->imm = (rn == ARM32_PC ? insn->imm & ~3U : 0) + offset;
	insn->writeback = writeback;
	insn->regs = regs;
	insn->writes = (load ? regs : 0) | (writeback ? REG(rn) : 0);
	insn->length = regs & (regs - 1) ? 8 : 4;
}

static inline void set_indexed(struct arm32_insn *insn, bool load, u32 regs, u32 rn, s32 offset,
			       bool pre_indexed, bool writeback)
{
	set_transfer(insn, load, regs, rn, pre_indexed ? offset : 0,
		     writeback || !pre_indexed ? offset : 0);
}

/* @offset is relative to the pc. The target keeps the Thumb bit of the pc. */
static inline void set_branch(struct arm32_insn *insn, u32 offset)
{
	insn->op = OP_BRANCH;
	insn->imm += offset;
}

/* Converts the branch in @insn to a call with the same target. */
static inline void set_link(struct arm32_insn *insn)
{
	u32 target = insn->imm;

	arm32_decode_call(insn, 0);
	insn->imm = target;
}

/* The alignment in bytes of the instructions in the instruction set that @pc selects */
static inline u32 get_insn_alignment(u32 pc)
{
	return pc & ARM32_THUMB ? 2 : 4;
}

static inline bool starts_thumb32(u16 halfword)
{
	return halfword >= 0xe800;
}

static inline bool changes_flow(const struct arm32_insn *insn)
{
	return insn->op >= OP_CALL || insn->writes & REG(ARM32_PC);
}

/* Returns true if execution cannot continue at the next instruction. */
static inline bool ends_block(const struct arm32_insn *insn)
{
	return changes_flow(insn) && insn->op != OP_CALL && insn->cond == COND_AL;
}

/* Matches an indirect jump other than the usual returns, as in a PLT entry or a switch. */
static inline bool is_computed_jump(const struct arm32_insn *insn)
{
	if (insn->op == OP_BX)
		return insn->rm != ARM32_LR;
	return insn->op == OP_TABLE ||
	       (insn->writes & REG(ARM32_PC) && insn->rn != ARM32_SP && insn->rn != ARM32_LR);
}

static inline bool is_push(const struct arm32_insn *insn)
{
	return insn->op == OP_STORE && insn->rn == ARM32_SP && insn->writeback < 0;
}

static inline bool pushes_lr(const struct arm32_insn *insn)
{
	return is_push(insn) && insn->regs & REG(ARM32_LR);
}

/* An epilogue may release the frame first: add sp, #n; ldr lr, [sp, #-4] */
static inline bool loads_released_lr(const struct arm32_insn *insn)
{
	return insn->imm == -4U && insn->op == OP_LOAD && insn->rn == ARM32_SP &&
	       insn->writes == REG(ARM32_LR);
}

/* Returns the constant that @insn adds to sp, or 0 if there is none. */
static inline s32 get_sp_delta(const struct arm32_insn *insn)
{
	if (insn->rn != ARM32_SP)
		return 0;
	return insn->op == OP_ADD && insn->rd == ARM32_SP ? (s32)insn->imm : insn->writeback;
}

/* Returns the size in bytes of the data at insn->imm that @insn refers to, or 0. */
static inline u32 get_literal_size(const struct arm32_insn *insn)
{
	if (insn->rn != ARM32_PC)
		return 0;
	if (insn->op == OP_LOAD)
		return insn->length;
	/* adr points to a table or a 64-bit constant, unless it computes a code address. */
	return insn->op == OP_ADD && insn->rd < ARM32_SP && insn->imm % 4 == 0 ? 8 : 0;
}

/* Sets insn->cond from @itstate, and advances @itstate past @insn. */
static inline void apply_itstate(struct arm32_insn *insn, u8 *itstate)
{
	if (*itstate) {
		insn->cond = *itstate >> 4;
		*itstate = get_bits(*itstate, 2, 0) ?
			   (*itstate & GENMASK(7, 5)) | get_bits(*itstate, 3, 0) << 1 : 0;
	} else if (insn->op == OP_IT) {
		*itstate = insn->imm;
	}
}

#endif /* _ARM32_UNWIND_DECODE_H */
