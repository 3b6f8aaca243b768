// SPDX-License-Identifier: GPL-2.0
/* The step function, on synthetic rules and stacks. */
#include <kunit/test.h>
#include <linux/kernel.h>

#include "../regs.h"

#define STACK		0x1000
#define STACK_WORDS	80

/* Code addresses, each named after the result that find_rule() gives for it */
enum {
	LEAF = 0x101,
	FRAMED = 0x201,
	R7_BASED = 0x300,
	APCS = 0x400,
	REALIGNED = 0x500,
	TRAMPOLINE = 0x601,
	PLAIN_TRAMPOLINE = 0x681,
	CONDITIONAL = 0x701,
	START = 0x801,
	NO_RULE = 0x901,
	NO_CALL = 0xa01,
	UNREADABLE = 0xb01,
	SAVES_ALL_REGS = 0xc01,
	CACHED_FAILURE = 0xd01,
	URETPROBE = 0xe01,
	NO_LOOKUP_BUDGET = 0xf01,
	NO_ANALYSIS_BUDGET = 0x1001,
	NEEDS_FAULT = 0x1101,
	SYNTHETIC = 0x1201,
	RETURNS_VIA_R4 = 0x1301,
	R4_BASED = 0x1401,
	SAVES_R4 = 0x1501,
	CLOBBERS_R4 = 0x1601,
	R4_NEEDS_BUDGET = 0x1701,
	GUESSED = 0x1801,
	RECORD = 0x1900,
	POPS_ARGUMENTS = 0x1a00,
	RELEASED = 0x1b01,
	RETURNS_VIA_R5 = 0x1c01,
	RETURNS_VIA_R7 = 0x1d01,
	R4_INDEXED = 0x1e01,
};

struct fixture {
	struct arm32_walk walk;
	__le32 stack[STACK_WORDS];
	u32 unreadable_addr;
};

static enum arm32_unwind_status find_rule(struct arm32_walk *walk __always_unused, u32 pc,
					  bool is_return_address __always_unused,
					  struct arm32_rule *rule)
{
	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_CALL, .base = ARM32_SP, .offset = 8, .sp = ARM32_LOC_CFA,
		.pc = -4, .r7 = -8, .r11 = ARM32_LOC_REG(ARM32_R11),
	};
	switch (pc) {
	case CONDITIONAL:
		rule->cond = COND_HI;
		rule->skip = 2;
		fallthrough;
	case LEAF:
		rule->offset = 0;
		rule->pc = ARM32_LOC_REG(ARM32_LR);
		rule->r7 = ARM32_LOC_UNDEFINED;
		break;
	case APCS:
		rule->sp = 0;
		fallthrough;
	case R7_BASED:
		rule->base = ARM32_R7;
		break;
	case REALIGNED:
		rule->indirect = true;
		rule->indirect_offset = 8;
		break;
	case SAVES_ALL_REGS:
		rule->offset = 12;
		rule->indirect_offset = -12;
		break;
	case TRAMPOLINE:
	case PLAIN_TRAMPOLINE:
		arm32_init_signal_rule(rule, pc == TRAMPOLINE);
		break;
	case RETURNS_VIA_R4:
	case RETURNS_VIA_R5:
	case RETURNS_VIA_R7:
		rule->offset = 0;
		rule->pc = ARM32_LOC_REG(pc == RETURNS_VIA_R4 ? 4 : pc == RETURNS_VIA_R5 ? 5 : 7);
		rule->r7 = ARM32_LOC_REG(ARM32_R7);
		break;
	case R4_BASED:
		rule->base = 4;
		break;
	case R4_INDEXED:
		rule->index = 4;
		break;
	case GUESSED:
		rule->guess = ARM32_GUESS_PROLOGUE;
		break;
	case RECORD:
		rule->guess = ARM32_GUESS_FRAME_RECORD;
		rule->offset = 12;
		rule->sp = -12;
		break;
	case POPS_ARGUMENTS:
		rule->sp = ARM32_LOC_UNDEFINED;
		break;
	case RELEASED:
		rule->offset = 0;
		break;
	case SYNTHETIC:
		return ARM32_STOP_SYNTHETIC_RETURN;
	case START:
		rule->kind = ARM32_RULE_OUTERMOST;
		break;
	case CACHED_FAILURE:
		rule->kind = ARM32_RULE_NONE;
		break;
	case NO_RULE:
		return ARM32_STOP_NO_RULE;
	case NO_CALL:
		return ARM32_STOP_CHECK;
	case UNREADABLE:
		return ARM32_STOP_CODE;
	case NO_LOOKUP_BUDGET:
		return ARM32_STOP_LOOKUP_BUDGET;
	case NO_ANALYSIS_BUDGET:
		return ARM32_STOP_BUDGET;
	case NEEDS_FAULT:
		return ARM32_STOP_FAULT;
	default:
		break;
	}
	return ARM32_OK;
}

static enum arm32_unwind_status find_reg_rule(struct arm32_walk *walk, u32 reg,
					      struct arm32_rule *rule)
{
	u32 pc = walk->regs[ARM32_PC];

	find_rule(walk, pc, walk->is_return_address, rule);
	rule->pc = pc == SAVES_R4 ? -8 : ARM32_LOC_REG((int)reg);
	if (pc == CLOBBERS_R4)
		rule->kind = ARM32_RULE_NONE;
	return pc == R4_NEEDS_BUDGET ? ARM32_STOP_BUDGET : ARM32_OK;
}

static enum arm32_unwind_status check_caller(struct arm32_walk *walk __always_unused, u32 pc)
{
	return pc == NO_RULE ? ARM32_STOP_CHECK : ARM32_OK;
}

static struct arm32_walk *create_walk(struct kunit *test, u32 pc)
{
	struct fixture *fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	fixture->walk = (struct arm32_walk){
		.regs = { [ARM32_SP] = STACK, [ARM32_PC] = pc },
		.known = ARM32_KNOWN_REGS,
		.frames_left = 10,
		.stack = { .data = fixture->stack, .start = STACK, .size = sizeof(fixture->stack) },
		.find_rule = find_rule,
		.find_reg_rule = find_reg_rule,
		.check_caller = check_caller,
	};
	return &fixture->walk;
}

static void write_stack(struct arm32_walk *walk, u32 offset, u32 value)
{
	container_of(walk, struct fixture, walk)->stack[offset / 4] = cpu_to_le32(value);
}

static bool fill_one_word(struct arm32_window *window, u32 addr)
{
	struct fixture *fixture = container_of(window, struct fixture, walk.stack);

	if (addr - STACK >= sizeof(fixture->stack) || addr == fixture->unreadable_addr)
		return false;
	window->data = &fixture->stack[(addr - STACK) / 4];
	window->start = addr;
	window->size = 4;
	return true;
}

static void make_unreadable(struct arm32_walk *walk, u32 offset)
{
	container_of(walk, struct fixture, walk)->unreadable_addr = STACK + offset;
	walk->stack = (struct arm32_window){ .fill = fill_one_word };
}

/* Expects the addresses in @callers, which is terminated by 0, and then @status. */
static void expect_chain(struct kunit *test, struct arm32_walk *walk, const u32 *callers,
			 enum arm32_unwind_status status)
{
	arm32_walk_start(walk);
	KUNIT_EXPECT_EQ(test, arm32_walk_get_address(walk), walk->regs[ARM32_PC] & ~1U);
	for (; *callers; callers++) {
		KUNIT_ASSERT_EQ(test, arm32_walk_step(walk), ARM32_OK);
		KUNIT_EXPECT_EQ(test, arm32_walk_get_address(walk), *callers);
	}
	KUNIT_EXPECT_EQ(test, arm32_walk_step(walk), status);
}

#define EXPECT_CHAIN(test, walk, status, ...) \
	expect_chain(test, walk, (const u32[]){ __VA_ARGS__ }, ARM32_STOP_##status)

/* The last byte of the call before a return address */
#define CALL(pc)	(((pc) & ~1U) - 1)

static void test_each_rule_kind_is_applied(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, LEAF);

	walk->regs[ARM32_LR] = FRAMED;
	walk->regs[ARM32_R11] = 11;
	write_stack(walk, 0, STACK + 16);
	write_stack(walk, 4, R7_BASED);
	write_stack(walk, 16, STACK + 32);
	write_stack(walk, 20, APCS);
	write_stack(walk, 36, REALIGNED);
	write_stack(walk, 40, STACK + 48);
	write_stack(walk, 56, STACK + 64);
	write_stack(walk, 68, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(FRAMED), CALL(R7_BASED), CALL(APCS),
		     CALL(REALIGNED), CALL(START), 0);
	KUNIT_EXPECT_EQ(test, walk->regs[ARM32_SP], STACK + 72U);
	KUNIT_EXPECT_EQ(test, walk->regs[ARM32_R11], 11U);
}

static void test_caller_rule_determines_status(struct kunit *test)
{
	static const struct {
		u32 pc, reported;
		enum arm32_unwind_status status;
	} cases[] = {
		{ 0, 0, ARM32_STOP_OUTERMOST },
		{ NO_CALL, 0, ARM32_STOP_CHECK },
		{ SYNTHETIC, 0, ARM32_STOP_SYNTHETIC_RETURN },
		{ UNREADABLE, 0, ARM32_STOP_CODE },
		{ NO_LOOKUP_BUDGET, 0, ARM32_STOP_LOOKUP_BUDGET },
		{ NO_ANALYSIS_BUDGET, CALL(NO_ANALYSIS_BUDGET), ARM32_STOP_BUDGET },
		{ NEEDS_FAULT, CALL(NEEDS_FAULT), ARM32_STOP_FAULT },
		{ NO_RULE, CALL(NO_RULE), ARM32_STOP_NO_RULE },
		{ CACHED_FAILURE, CALL(CACHED_FAILURE), ARM32_STOP_NO_RULE },
		/* lr is unknown after a step. */
		{ LEAF, CALL(LEAF), ARM32_STOP_REGISTER },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		struct arm32_walk *walk = create_walk(test, FRAMED);

		write_stack(walk, 4, cases[i].pc);
		expect_chain(test, walk, (const u32[]){ cases[i].reported, 0 }, cases[i].status);
	}
}

static void test_sp_must_advance(struct kunit *test)
{
	static const u32 invalid_sps[] = { STACK + 8, STACK + 4, STACK + 18 };
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(invalid_sps); i++) {
		walk = create_walk(test, FRAMED);
		write_stack(walk, 0, STACK + 8);
		write_stack(walk, 4, APCS);
		write_stack(walk, 12, START);
		write_stack(walk, 16, invalid_sps[i]);
		EXPECT_CHAIN(test, walk, CHECK, CALL(APCS), 0);
	}

	/* A return address that is read from below sp is rejected too. */
	walk = create_walk(test, R7_BASED);
	walk->regs[ARM32_SP] = STACK + 8;
	walk->regs[ARM32_R7] = STACK;
	write_stack(walk, 4, START);
	EXPECT_CHAIN(test, walk, CHECK, 0);
}

static void test_rewritten_saved_regs_stop_walk(struct kunit *test)
{
	u32 rewritten;

	for (rewritten = 0; rewritten < 12; rewritten += 4) {
		struct arm32_walk *walk = create_walk(test, SAVES_ALL_REGS);

		write_stack(walk, 0, STACK + 12);
		write_stack(walk, 4, SAVES_ALL_REGS);
		write_stack(walk, 8, SAVES_ALL_REGS);
		write_stack(walk, 12, STACK + 24);
		write_stack(walk, 16, START);
		write_stack(walk, 20, START);
		write_stack(walk, 12 + rewritten, FRAMED);
		EXPECT_CHAIN(test, walk, NO_RULE, CALL(SAVES_ALL_REGS), 0);

		walk = create_walk(test, SAVES_ALL_REGS);
		make_unreadable(walk, rewritten);
		EXPECT_CHAIN(test, walk, STACK, 0);
	}
}

static u32 restore_return_address(struct arm32_walk *walk __always_unused, u32 pc, u32 sp)
{
	return pc == URETPROBE && sp == STACK + 8 ? START : pc;
}

static void test_fix_return_restores_return_address(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, FRAMED);

	walk->fix_return = restore_return_address;
	write_stack(walk, 4, URETPROBE);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(START), 0);
}

static void test_unavailable_input_stops_walk(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, LEAF);

	walk->regs[ARM32_LR] = R7_BASED;
	EXPECT_CHAIN(test, walk, REGISTER, CALL(R7_BASED), 0);

	walk = create_walk(test, FRAMED);
	walk->stack.size = 7;
	EXPECT_CHAIN(test, walk, STACK, 0);

	walk = create_walk(test, REALIGNED);
	write_stack(walk, 12, START);
	make_unreadable(walk, 8);
	EXPECT_CHAIN(test, walk, STACK, 0);

	walk = create_walk(test, FRAMED);
	walk->known &= ~REG(ARM32_SP);
	EXPECT_CHAIN(test, walk, REGISTER, 0);

	EXPECT_CHAIN(test, create_walk(test, UNREADABLE), CODE, 0);

	walk = create_walk(test, FRAMED);
	walk->frames_left = 1;
	write_stack(walk, 4, FRAMED);
	write_stack(walk, 12, START);
	EXPECT_CHAIN(test, walk, DEPTH, CALL(FRAMED), 0);
}

/* Offsets from STACK of uc_flags and the saved registers, after an 8-byte frame and a siginfo */
#define UC_FLAGS	(8 + 128)
#define UC_REG(reg)	(UC_FLAGS + 32 + 4 * (reg))

#define USER_THUMB	0x30

static struct arm32_walk *create_signal_walk(struct kunit *test, u32 cpsr)
{
	struct arm32_walk *walk = create_walk(test, FRAMED);

	write_stack(walk, 4, TRAMPOLINE);
	/* With an alternate signal stack, the interrupted sp can be lower. */
	write_stack(walk, UC_REG(ARM32_SP), STACK - 64);
	write_stack(walk, UC_REG(ARM32_LR), START);
	write_stack(walk, UC_REG(ARM32_PC), LEAF & ~1U);
	write_stack(walk, UC_REG(ARM32_NR_REGS), cpsr);
	return walk;
}

static void test_signal_frame_is_unwound(struct kunit *test)
{
	static const u32 supervisor_thumb = 0x33, irqs_off = 0x80, plain_frame = 0x5ac3c35a;
	struct arm32_walk *walk;

	EXPECT_CHAIN(test, create_signal_walk(test, USER_THUMB), OUTERMOST,
		     TRAMPOLINE - 1, LEAF - 1, CALL(START), 0);
	EXPECT_CHAIN(test, create_signal_walk(test, supervisor_thumb), CHECK, TRAMPOLINE - 1, 0);
	EXPECT_CHAIN(test, create_signal_walk(test, USER_THUMB | irqs_off), CHECK, TRAMPOLINE - 1,
		     0);

	walk = create_signal_walk(test, USER_THUMB);
	write_stack(walk, UC_FLAGS, plain_frame);
	EXPECT_CHAIN(test, walk, CHECK, TRAMPOLINE - 1, 0);

	/* The same ucontext, without a siginfo before it */
	walk = create_signal_walk(test, USER_THUMB);
	walk->regs[ARM32_PC] = PLAIN_TRAMPOLINE;
	walk->regs[ARM32_SP] = STACK + UC_FLAGS;
	write_stack(walk, UC_FLAGS, plain_frame);
	EXPECT_CHAIN(test, walk, OUTERMOST, LEAF - 1, CALL(START), 0);
}

static void test_signal_frame_must_be_readable_and_aligned(struct kunit *test)
{
	static const u32 unreadable_offsets[] = { UC_FLAGS, UC_REG(0), UC_REG(ARM32_NR_REGS) };
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(unreadable_offsets); i++) {
		walk = create_signal_walk(test, USER_THUMB);
		make_unreadable(walk, unreadable_offsets[i]);
		EXPECT_CHAIN(test, walk, STACK, TRAMPOLINE - 1, 0);
	}

	for (i = 2; i <= 4; i += 2) {
		walk = create_walk(test, TRAMPOLINE);
		walk->regs[ARM32_SP] += i;
		write_stack(walk, UC_REG(ARM32_NR_REGS) - 4, USER_THUMB);
		EXPECT_CHAIN(test, walk, CHECK, 0);
	}
}

static void test_flags_select_conditional_rule(struct kunit *test)
{
	static const u32 carry = 1 << 29, zero = 1 << 30;
	struct arm32_walk *walk;
	u32 nzcv;

	EXPECT_CHAIN(test, create_walk(test, CONDITIONAL), REGISTER, 0);

	for (nzcv = 0; nzcv < 16; nzcv++) {
		walk = create_walk(test, CONDITIONAL);
		walk->known |= ARM32_KNOWN_CPSR;
		walk->cpsr = nzcv << 28;
		walk->regs[ARM32_LR] = START;
		write_stack(walk, 4, NO_RULE);
		if ((walk->cpsr & (carry | zero)) == carry)
			EXPECT_CHAIN(test, walk, OUTERMOST, CALL(START), 0);
		else
			EXPECT_CHAIN(test, walk, NO_RULE, CALL(NO_RULE), 0);
	}
}

static void test_new_thread_has_no_callers(struct kunit *test)
{
	static const struct {
		u32 r7, r0, r1, unknown;
		bool is_new;
	} cases[] = {
		{ 120, 0, STACK, 0, true },
		{ 120, 1, STACK, 0, false },		/* its creator */
		{ 120, 0, 0, 0, false },		/* fork() */
		{ 120, 0, STACK, REG(0), false },
		{ 435, 0, 88, 0, true },
		{ 435, 1, 88, 0, false },
		{ 435, 0, 8, 0, false },
		{ 435, 0, STACK, 0, false },
		{ 121, 0, 88, 0, false },
	};
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		walk = create_walk(test, LEAF);
		walk->regs[0] = cases[i].r0;
		walk->regs[1] = cases[i].r1;
		walk->regs[ARM32_R7] = cases[i].r7;
		walk->regs[ARM32_LR] = START;
		walk->known &= ~cases[i].unknown;
		if (cases[i].is_new)
			EXPECT_CHAIN(test, walk, OUTERMOST, 0);
		else
			EXPECT_CHAIN(test, walk, OUTERMOST, CALL(START), 0);
	}
}

static void test_other_register_is_recovered(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, FRAMED);

	/* From the sampled registers, and then again from the checkpoint */
	walk->regs[4] = SAVES_R4;
	write_stack(walk, 4, RETURNS_VIA_R4);
	write_stack(walk, 8, STACK + 32);
	write_stack(walk, 12, R4_BASED);
	write_stack(walk, 36, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(RETURNS_VIA_R4), CALL(SAVES_R4), CALL(R4_BASED),
		     CALL(START), 0);
	KUNIT_EXPECT_EQ(test, walk->frames_left, 6U);

	/* From a frame that saved it, although an inner one has lost it */
	walk = create_walk(test, CLOBBERS_R4);
	write_stack(walk, 4, SAVES_R4);
	write_stack(walk, 8, START);
	write_stack(walk, 12, RETURNS_VIA_R4);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(SAVES_R4), CALL(RETURNS_VIA_R4), CALL(START), 0);
}

static void test_frame_size_can_be_in_register(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, FRAMED);

	walk->regs[4] = 16;
	write_stack(walk, 4, R4_INDEXED);
	write_stack(walk, 28, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(R4_INDEXED), CALL(START), 0);
}

static void test_lost_register_stops_walk(struct kunit *test)
{
	static const struct {
		u32 pc, r4;
		enum arm32_unwind_status status;
	} cases[] = {
		{ CLOBBERS_R4, START, ARM32_STOP_REGISTER },
		{ R4_NEEDS_BUDGET, START, ARM32_STOP_BUDGET },
		/* A frameless function cannot have called itself. */
		{ FRAMED, RETURNS_VIA_R4, ARM32_STOP_CHECK },
	};
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		walk = create_walk(test, cases[i].pc);
		walk->regs[4] = cases[i].r4;
		write_stack(walk, 4, RETURNS_VIA_R4);
		expect_chain(test, walk, (const u32[]){ CALL(RETURNS_VIA_R4), 0 }, cases[i].status);
	}

	/* The checkpoint has only the register for which it was made. */
	walk = create_walk(test, FRAMED);
	walk->regs[4] = RETURNS_VIA_R5;
	walk->regs[5] = START;
	write_stack(walk, 4, RETURNS_VIA_R4);
	EXPECT_CHAIN(test, walk, REGISTER, CALL(RETURNS_VIA_R4), CALL(RETURNS_VIA_R5), 0);
}

static enum arm32_unwind_status find_reg_rule_with_bad_slot(struct arm32_walk *walk, u32 reg,
							    struct arm32_rule *rule)
{
	find_reg_rule(walk, reg, rule);
	rule->pc = -64;
	return ARM32_OK;
}

static enum arm32_unwind_status find_reg_rule_with_bad_base(struct arm32_walk *walk, u32 reg,
							    struct arm32_rule *rule)
{
	find_reg_rule(walk, reg, rule);
	rule->indirect = true;
	rule->offset = 0x10000;
	return ARM32_OK;
}

static void test_invalid_register_rule_stops_walk(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, FRAMED);

	walk->find_reg_rule = find_reg_rule_with_bad_slot;
	walk->regs[4] = START;
	write_stack(walk, 4, RETURNS_VIA_R4);
	EXPECT_CHAIN(test, walk, REGISTER, CALL(RETURNS_VIA_R4), 0);

	walk = create_walk(test, FRAMED);
	walk->find_reg_rule = find_reg_rule_with_bad_base;
	write_stack(walk, 4, RETURNS_VIA_R4);
	EXPECT_CHAIN(test, walk, STACK, CALL(RETURNS_VIA_R4), 0);

	/* A register that was not sampled cannot be recovered. */
	walk = create_walk(test, R4_BASED);
	walk->known &= ~(1U << 4);
	EXPECT_CHAIN(test, walk, REGISTER, 0);
}

/* Another thread changes the word at an offset before the replay reads it again. */
static void test_replay_must_reach_same_frame(struct kunit *test)
{
	static const struct {
		u32 offset, value;
	} changes[] = { { 12, RETURNS_VIA_R5 }, { 4, SAVES_ALL_REGS }, { 4, TRAMPOLINE } };
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(changes); i++) {
		walk = create_walk(test, FRAMED);
		walk->regs[4] = START;
		write_stack(walk, 4, FRAMED);
		write_stack(walk, 12, RETURNS_VIA_R4);
		arm32_walk_start(walk);
		KUNIT_ASSERT_EQ(test, arm32_walk_step(walk), ARM32_OK);
		KUNIT_ASSERT_EQ(test, arm32_walk_step(walk), ARM32_OK);
		write_stack(walk, changes[i].offset, changes[i].value);
		KUNIT_EXPECT_TRUE(test, arm32_walk_step(walk) != ARM32_OK);
	}
}

static void test_each_word_of_a_frame_must_be_readable(struct kunit *test)
{
	static const struct {
		u32 pc, offset;
	} cases[] = {
		{ SAVES_ALL_REGS, 0 }, { SAVES_ALL_REGS, 4 }, { SAVES_ALL_REGS, 8 },
		{ REALIGNED, 8 }, { GUESSED, 4 }, { RECORD, 0 },
	};
	struct arm32_walk *walk;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		walk = create_walk(test, cases[i].pc);
		write_stack(walk, 8, START);
		make_unreadable(walk, cases[i].offset);
		EXPECT_CHAIN(test, walk, STACK, 0);
	}

	walk = create_walk(test, GUESSED);
	walk->regs[ARM32_SP] = STACK + 2;
	EXPECT_CHAIN(test, walk, CHECK, 0);
}

static void test_frameless_cycle_ends_at_depth_limit(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, RETURNS_VIA_R7);
	u32 nr_steps;

	walk->regs[4] = RETURNS_VIA_R7;
	walk->regs[ARM32_R7] = RETURNS_VIA_R4;
	arm32_walk_start(walk);
	for (nr_steps = 0; nr_steps < 10; nr_steps++)
		KUNIT_ASSERT_EQ(test, arm32_walk_step(walk), ARM32_OK);
	KUNIT_EXPECT_EQ(test, arm32_walk_step(walk), ARM32_STOP_DEPTH);
}

static void test_guess_needs_confirmation(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, GUESSED);

	write_stack(walk, 4, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(START), 0);

	walk = create_walk(test, GUESSED);
	write_stack(walk, 4, NO_RULE);
	EXPECT_CHAIN(test, walk, CHECK, 0);
	EXPECT_CHAIN(test, create_walk(test, GUESSED), CHECK, 0);

	walk = create_walk(test, GUESSED);
	make_unreadable(walk, 4);
	EXPECT_CHAIN(test, walk, STACK, 0);
}

static void test_unknown_sp_needs_frame_pointer(struct kunit *test)
{
	static const u32 implausible_sps[] = { STACK + 8, STACK + 18, STACK + 0x2000 };
	struct arm32_walk *walk = create_walk(test, POPS_ARGUMENTS);
	unsigned int i;

	write_stack(walk, 0, STACK + 16);
	write_stack(walk, 4, R7_BASED);
	write_stack(walk, 20, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(R7_BASED), CALL(START), 0);

	walk = create_walk(test, POPS_ARGUMENTS);
	write_stack(walk, 4, FRAMED);
	write_stack(walk, 12, START);
	EXPECT_CHAIN(test, walk, REGISTER, CALL(FRAMED), 0);

	walk = create_walk(test, RECORD);
	write_stack(walk, 0, STACK + 16);
	write_stack(walk, 8, FRAMED);
	write_stack(walk, 20, START);
	EXPECT_CHAIN(test, walk, OUTERMOST, CALL(FRAMED), CALL(START), 0);

	for (i = 0; i < ARRAY_SIZE(implausible_sps); i++) {
		walk = create_walk(test, RECORD);
		write_stack(walk, 0, implausible_sps[i]);
		write_stack(walk, 8, FRAMED);
		EXPECT_CHAIN(test, walk, REGISTER, CALL(FRAMED), 0);
	}
}

static void test_only_interrupted_code_reads_below_sp(struct kunit *test)
{
	struct arm32_walk *walk = create_walk(test, RELEASED);

	walk->regs[ARM32_SP] = STACK + 8;
	write_stack(walk, 4, FRAMED);
	write_stack(walk, 12, RELEASED);
	EXPECT_CHAIN(test, walk, CHECK, CALL(FRAMED), CALL(RELEASED), 0);
}

static struct kunit_case step_cases[] = {
	KUNIT_CASE(test_each_rule_kind_is_applied),
	KUNIT_CASE(test_caller_rule_determines_status),
	KUNIT_CASE(test_sp_must_advance),
	KUNIT_CASE(test_rewritten_saved_regs_stop_walk),
	KUNIT_CASE(test_fix_return_restores_return_address),
	KUNIT_CASE(test_unavailable_input_stops_walk),
	KUNIT_CASE(test_signal_frame_is_unwound),
	KUNIT_CASE(test_signal_frame_must_be_readable_and_aligned),
	KUNIT_CASE(test_flags_select_conditional_rule),
	KUNIT_CASE(test_new_thread_has_no_callers),
	KUNIT_CASE(test_other_register_is_recovered),
	KUNIT_CASE(test_frame_size_can_be_in_register),
	KUNIT_CASE(test_lost_register_stops_walk),
	KUNIT_CASE(test_invalid_register_rule_stops_walk),
	KUNIT_CASE(test_replay_must_reach_same_frame),
	KUNIT_CASE(test_each_word_of_a_frame_must_be_readable),
	KUNIT_CASE(test_frameless_cycle_ends_at_depth_limit),
	KUNIT_CASE(test_guess_needs_confirmation),
	KUNIT_CASE(test_unknown_sp_needs_frame_pointer),
	KUNIT_CASE(test_only_interrupted_code_reads_below_sp),
	{}
};

static struct kunit_suite step_suite = {
	.name = "arm32_unwind_step",
	.test_cases = step_cases,
};

kunit_test_suite(step_suite);
