/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unwinding of 32-bit ARM and Thumb programs from their machine code.
 *
 * Both the kernel and tools/perf build this library. It does not allocate,
 * recurse or take locks, and it reads the program only through windows.
 */
#ifndef _LINUX_ARM32_UNWIND_H
#define _LINUX_ARM32_UNWIND_H

#include <linux/types.h>

enum arm32_reg {
	ARM32_R7 = 7,
	ARM32_R11 = 11,
	ARM32_IP,
	ARM32_SP,
	ARM32_LR,
	ARM32_PC,
	ARM32_NR_REGS
};

/* As in lr, bit 0 of a code address selects the instruction set. */
#define ARM32_THUMB		1U

/**
 * enum arm32_unwind_status - the result of an analysis or a step
 * @ARM32_OK: success; the walk can continue
 * @ARM32_STOP_OUTERMOST: the thread's first function has no caller
 * @ARM32_STOP_SYNTHETIC_RETURN: the return address is one that a runtime gives to the first
 *	function of a coroutine, and is not a frame
 * @ARM32_STOP_DEPTH: the walk has produced the requested number of frames
 * @ARM32_STOP_STACK: the stack is unreadable, or its dump is exhausted
 * @ARM32_STOP_CODE: the code is unreadable
 * @ARM32_STOP_NO_RULE: no rule can be derived from the code within ARM32_FULL_BUDGET
 * @ARM32_STOP_REGISTER: the rule needs a register whose value is unknown
 * @ARM32_STOP_CHECK: the return address follows no call, the call contradicts a guess, or sp or
 *	the signal frame is invalid
 * @ARM32_STOP_BUDGET: the analysis exhausted its budget
 * @ARM32_STOP_FAULT: a nofault analysis needed more code, which only a page fault could provide
 * @ARM32_STOP_LOOKUP_BUDGET: the budget was exhausted before the rule lookup, so the address
 *	has not been checked
 * @ARM32_NR_STOPS: the number of values
 */
enum arm32_unwind_status {
	ARM32_OK,
	ARM32_STOP_OUTERMOST,
	ARM32_STOP_SYNTHETIC_RETURN,
	ARM32_STOP_DEPTH,
	ARM32_STOP_STACK,
	ARM32_STOP_CODE,
	ARM32_STOP_NO_RULE,
	ARM32_STOP_REGISTER,
	ARM32_STOP_CHECK,
	ARM32_STOP_BUDGET,
	ARM32_STOP_FAULT,
	ARM32_STOP_LOOKUP_BUDGET,
	ARM32_NR_STOPS
};

/**
 * struct arm32_window - the part of a program's memory that is buffered
 * @data: little-endian contents, aligned to 4 bytes
 * @start: the address of @data in the program, a multiple of 4
 * @size: the length of @data in bytes
 * @read_failed: the library sets this when a read fails
 * @fill: optional; moves the window so that it contains an address, or returns false
 */
struct arm32_window {
	const void *data;
	u32 start;
	u32 size;
	bool read_failed;
	bool (*fill)(struct arm32_window *window, u32 addr);
};

/**
 * enum arm32_rule_kind - the type of the next outer frame
 * @ARM32_RULE_NONE: unknown
 * @ARM32_RULE_CALL: a caller
 * @ARM32_RULE_SIGNAL: interrupted code; the CFA is the address of its saved r0
 * @ARM32_RULE_OUTERMOST: there is none on this stack
 */
enum arm32_rule_kind {
	ARM32_RULE_NONE,
	ARM32_RULE_CALL,
	ARM32_RULE_SIGNAL,
	ARM32_RULE_OUTERMOST,
};

/**
 * enum arm32_guess - what a rule assumes, which arm32_check_caller() tests at each step
 * @ARM32_GUESS_NONE: nothing
 * @ARM32_GUESS_PROLOGUE: the address belongs to the function of an earlier prologue, although
 *	no branch connects the two
 * @ARM32_GUESS_FRAME_RECORD: in generated code, r11 points at the {r11, lr} of the current frame
 * @ARM32_GUESS_SHARED_FRAME: generated code runs in the frame of the interpreter that jumped to it
 */
enum arm32_guess {
	ARM32_GUESS_NONE,
	ARM32_GUESS_PROLOGUE,
	ARM32_GUESS_FRAME_RECORD,
	ARM32_GUESS_SHARED_FRAME,
};

/*
 * The location of one of the caller's registers. A multiple of 4 is the offset of a stack slot
 * from the canonical frame address (CFA). These are the other values.
 */
#define ARM32_LOC_REG(reg)	((reg) * 4 + 1)	/* in a register of the callee */
#define ARM32_LOC_CFA		2		/* the value is the CFA */
#define ARM32_LOC_UNDEFINED	3		/* not recoverable */

/**
 * struct arm32_rule - how to compute the caller's registers at one code address
 * @offset: the CFA is register @base plus @offset
 * @indirect_offset: see @indirect
 * @saved_regs_offset: without @indirect and @guess, and if not 0, the offset from the CFA of an
 *	{sp, lr, pc} that was saved on entry. The rule is valid only while no callee has
 *	rewritten them.
 * @prologue_distance: for ARM32_GUESS_PROLOGUE, the halfwords from the prologue to the address
 * @call_target: for ARM32_GUESS_SHARED_FRAME, the low bits of the interpreter's entry point
 * @pc: the location of the return address
 * @r7: the location of the caller's r7
 * @r11: the location of the caller's r11
 * @sp: the location of the caller's sp: usually ARM32_LOC_CFA, but a slot in APCS frames. If it
 *	is undefined, as when a function pops a variable number of arguments, the CFA is a lower
 *	bound, and the caller's rule needs another base.
 * @guess: an &enum arm32_guess
 * @index: if not 0, this register holds part of the frame's size, and is added to @base
 * @kind: an &enum arm32_rule_kind
 * @base: see @offset
 * @indirect: the CFA is instead the word at @base plus @offset, plus @indirect_offset. Code
 *	that realigns its stack saves sp there.
 * @cond: see @skip
 * @skip: if not 0, the rule is valid only if the flags satisfy the condition code @cond.
 *	Otherwise the rule for the pc plus @skip bytes applies.
 */
struct arm32_rule {
	s32 offset;
	union {
		s16 indirect_offset;
		s16 saved_regs_offset;
		u16 prologue_distance;
		u16 call_target;
	};
	s16 pc;
	s16 r7;
	s16 r11;
	s8 sp;
	u8 guess : 4;
	u8 index : 4;
	u8 kind : 2;
	u8 indirect : 1;
	u8 skip : 5;
	u8 base : 4;
	u8 cond : 4;
};

static inline bool arm32_rule_has_saved_regs(const struct arm32_rule *rule)
{
	return !rule->indirect && !rule->guess && rule->saved_regs_offset;
}

/**
 * struct arm32_span - instructions near each other that have the same rule
 * @block: an address that is a multiple of ARM32_SPAN_SIZE, plus ARM32_THUMB
 * @mask: a bit for each halfword from @block on, set where one of the instructions starts
 */
struct arm32_span {
	u32 block;
	u32 mask;
};

#define ARM32_SPAN_SIZE		64

static inline struct arm32_span arm32_pc_to_span(u32 pc)
{
	return (struct arm32_span){
		.block = pc & ~(ARM32_SPAN_SIZE - 2),
		.mask = 1U << (pc % ARM32_SPAN_SIZE / 2),
	};
}

struct arm32_scratch;

/**
 * struct arm32_analysis - the inputs and resources of code analysis
 * @code: the program's code
 * @scratch: arm32_get_scratch_size() bytes of working memory, which need no initialization
 * @budget: the work that is still allowed, in units of about one halfword searched. Each
 *	analysis subtracts its cost.
 * @nofault: reads do not fault pages in. Unreadable code may therefore exist, and an analysis
 *	that needs it fails with ARM32_STOP_FAULT.
 * @is_generated: the code comes from a JIT compiler, whose functions need not return by themselves.
 *	With @nofault this is only possible, so code without a return gives ARM32_STOP_FAULT.
 * @cache_insert: optional; receives other instructions to which the resulting rule applies
 * @cache_lookup: required with @cache_insert; returns the rule that it received for a pc, if
 *	any. A hit ends most analyses after a few instructions, even in a huge function.
 */
struct arm32_analysis {
	struct arm32_window code;
	struct arm32_scratch *scratch;
	s32 budget;
	bool nofault;
	bool is_generated;
	void (*cache_insert)(struct arm32_analysis *analysis, struct arm32_span span,
			     const struct arm32_rule *rule);
	bool (*cache_lookup)(struct arm32_analysis *analysis, u32 pc, struct arm32_rule *rule);
};

/* The largest budget that the analysis of one address needs to be given */
#define ARM32_FULL_BUDGET	1000000

size_t arm32_get_scratch_size(void);
enum arm32_unwind_status arm32_analyse(struct arm32_analysis *analysis, u32 pc,
				       bool is_return_address, struct arm32_rule *rule);
enum arm32_unwind_status arm32_analyse_reg(struct arm32_analysis *analysis, u32 pc,
					   bool is_return_address, u32 reg,
					   struct arm32_rule *rule);
bool arm32_find_shared_frame(struct arm32_analysis *analysis, struct arm32_window *stack, u32 sp,
			     struct arm32_rule *rule);
enum arm32_unwind_status arm32_check_caller(struct arm32_analysis *analysis, u32 return_address,
					    u32 pc, const struct arm32_rule *rule);
enum arm32_unwind_status arm32_check_call(struct arm32_window *code, u32 pc);
bool arm32_fixup_undef_pc(struct arm32_window *code, u32 *pc);
void arm32_init_signal_rule(struct arm32_rule *rule, bool siginfo);

struct arm32_walk;

typedef enum arm32_unwind_status (*arm32_find_rule_fn)(struct arm32_walk *walk, u32 pc,
						       bool is_return_address,
						       struct arm32_rule *rule);

/* The members of a walk that a step changes */
struct arm32_checkpoint {
	u32 pc;
	u32 sp;
	u32 r7;
	u32 r11;
	u32 known;
	u32 frames_left;
	bool is_return_address;
};

/**
 * struct arm32_walk - a position in a call stack
 * @regs: the frame's registers, with ARM32_THUMB in the pc for Thumb code
 * @known: a bit for each valid member of @regs
 * @cpsr: the frame's flags, if ARM32_KNOWN_CPSR is in @known
 * @frames_left: how many more steps may be taken
 * @is_return_address: the pc is a return address, not an interrupted instruction
 * @rule: the rule for the pc
 * @rule_status: ARM32_OK, or the reason why @rule is invalid
 * @checkpoint: the last frame at which a register other than sp, r7 and r11 was known. The walk
 *	resumes there if a rule needs one.
 * @stack: the program's stack
 * @find_rule: stores the rule for a pc, as arm32_analyse() does. For a return address, it must
 *	also verify that a call or a signal returns there. ARM32_STOP_CHECK, ARM32_STOP_CODE,
 *	ARM32_STOP_SYNTHETIC_RETURN and ARM32_STOP_LOOKUP_BUDGET discard the frame. Any other
 *	error keeps it as the last frame.
 * @find_reg_rule: stores the rule for a register in the current frame, as arm32_analyse_reg() does
 * @check_caller: runs arm32_check_caller() for the current frame and a return address
 * @fix_return: optional; given a return address and the caller's sp, returns the original
 *	address if a uretprobe or the like has replaced it
 *
 * Set @regs, @known, @cpsr, @frames_left, @stack and the callbacks, call
 * arm32_walk_start(), then call arm32_walk_step() while it returns ARM32_OK.
 */
struct arm32_walk {
	u32 regs[ARM32_NR_REGS];
	u32 known;
	u32 cpsr;
	u32 frames_left;
	bool is_return_address;
	struct arm32_rule rule;
	enum arm32_unwind_status rule_status;
	struct arm32_checkpoint checkpoint;
	struct arm32_window stack;
	arm32_find_rule_fn find_rule;
	enum arm32_unwind_status (*find_reg_rule)(struct arm32_walk *walk, u32 reg,
						  struct arm32_rule *rule);
	enum arm32_unwind_status (*check_caller)(struct arm32_walk *walk, u32 return_address);
	u32 (*fix_return)(struct arm32_walk *walk, u32 pc, u32 sp);
};

#define ARM32_KNOWN_REGS	((1U << ARM32_NR_REGS) - 1)
#define ARM32_KNOWN_CPSR	(ARM32_KNOWN_REGS + 1)

void arm32_walk_start(struct arm32_walk *walk);
enum arm32_unwind_status arm32_walk_step(struct arm32_walk *walk);

/**
 * arm32_walk_get_address() - the address to report for the current frame
 * @walk: the walk
 *
 * A call can be the last instruction of its function, so that the return
 * address belongs to the next symbol.
 *
 * Return: for a caller, the last byte of its call instruction; otherwise the
 * instruction that runs next. Neither includes ARM32_THUMB.
 */
static inline u32 arm32_walk_get_address(const struct arm32_walk *walk)
{
	u32 pc = walk->regs[ARM32_PC] & ~ARM32_THUMB;

	return walk->is_return_address && walk->rule.kind != ARM32_RULE_SIGNAL ? pc - 1 : pc;
}

#endif /* _LINUX_ARM32_UNWIND_H */
