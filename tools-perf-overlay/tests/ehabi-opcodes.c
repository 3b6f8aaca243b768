// SPDX-License-Identifier: GPL-2.0
/* Checks the decoder against the EHABI table "Arm-defined frame-unwinding instructions". */
#include <string.h>
#include <linux/arm32_unwind.h>
#include <linux/bits.h>
#include <linux/kernel.h>

#include "debug.h"
#include "ehabi/opcodes.h"
#include "tests.h"

struct sequence {
	const char *bytes;
	size_t size;
};

#define SEQUENCE(string)	{ string, sizeof(string) - 1 }

static struct ehabi_opcodes make_opcodes(const struct sequence *sequence)
{
	struct ehabi_opcodes opcodes = { .size = sequence->size };

	memcpy(opcodes.bytes, sequence->bytes, sequence->size);
	return opcodes;
}

static const struct {
	const char *description;
	struct sequence opcode;
	struct ehabi_op op;
} valid_cases[] = {
	{ "vsp += 4",		SEQUENCE("\x00"),	{ EHABI_OP_ADD, 4 } },
	{ "vsp += 0x100",	SEQUENCE("\x3f"),	{ EHABI_OP_ADD, 0x100 } },
	{ "vsp -= 4",		SEQUENCE("\x40"),	{ EHABI_OP_ADD, -4 } },
	{ "vsp -= 0x100",	SEQUENCE("\x7f"),	{ EHABI_OP_ADD, -0x100 } },
	{ "refuse",		SEQUENCE("\x80\x00"),	{ EHABI_OP_REFUSE, 0 } },
	{ "pop {r4}",		SEQUENCE("\x80\x01"),	{ EHABI_OP_POP, BIT(4) } },
	{ "pop {r7, lr}",	SEQUENCE("\x84\x08"),	{ EHABI_OP_POP, BIT(7) | BIT(14) } },
	{ "pop {r4-pc}",	SEQUENCE("\x8f\xff"),	{ EHABI_OP_POP, GENMASK(15, 4) } },
	{ "vsp = r0",		SEQUENCE("\x90"),	{ EHABI_OP_SET, 0 } },
	{ "vsp = lr",		SEQUENCE("\x9e"),	{ EHABI_OP_SET, 14 } },
	{ "pop {r4-r11}",	SEQUENCE("\xa7"),	{ EHABI_OP_POP, GENMASK(11, 4) } },
	{ "pop {r4, lr}",	SEQUENCE("\xa8"),	{ EHABI_OP_POP, BIT(4) | BIT(14) } },
	{ "finish",		SEQUENCE("\xb0"),	{ EHABI_OP_FINISH, 0 } },
	{ "implied finish",	SEQUENCE(""),		{ EHABI_OP_FINISH, 0 } },
	{ "pop {r0, r3}",	SEQUENCE("\xb1\x09"),	{ EHABI_OP_POP, BIT(0) | BIT(3) } },
	{ "vsp += 0x204",	SEQUENCE("\xb2\x00"),	{ EHABI_OP_ADD, 0x204 } },
	{ "vsp += 0x608",	SEQUENCE("\xb2\x81\x02"), { EHABI_OP_ADD, 0x608 } },
	{ "fldmx {d13-d15}",	SEQUENCE("\xb3\xd2"),	{ EHABI_OP_ADD, 28 } },
	{ "pop {ra_auth_code}",	SEQUENCE("\xb4"),	{ EHABI_OP_ADD, 4 } },
	{ "vsp is modifier",	SEQUENCE("\xb5"),	{ EHABI_OP_ADD, 0 } },
	{ "fldmx {d8-d15}",	SEQUENCE("\xbf"),	{ EHABI_OP_ADD, 68 } },
	{ "pop {wr10-wr15}",	SEQUENCE("\xc5"),	{ EHABI_OP_ADD, 48 } },
	{ "pop {wr14-wr15}",	SEQUENCE("\xc6\xe1"),	{ EHABI_OP_ADD, 16 } },
	{ "pop {wcgr1, wcgr3}",	SEQUENCE("\xc7\x0a"),	{ EHABI_OP_ADD, 8 } },
	{ "vpop {d16-d31}",	SEQUENCE("\xc8\x0f"),	{ EHABI_OP_ADD, 128 } },
	{ "vpop {d15-d30}",	SEQUENCE("\xc9\xff"),	{ EHABI_OP_ADD, 128 } },
	{ "vpop {d8-d10}",	SEQUENCE("\xd2"),	{ EHABI_OP_ADD, 24 } },
};

static int test__valid_opcodes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(valid_cases); i++) {
		struct ehabi_opcodes opcodes = make_opcodes(&valid_cases[i].opcode);
		size_t pos = 0;
		struct ehabi_op op = ehabi_opcodes__decode(&opcodes, &pos);

		TEST_ASSERT_EQUAL(valid_cases[i].description, op.kind, valid_cases[i].op.kind);
		TEST_ASSERT_EQUAL(valid_cases[i].description, op.operand,
				  valid_cases[i].op.operand);
		TEST_ASSERT_VAL(valid_cases[i].description, pos == opcodes.size);
	}
	return TEST_OK;
}

static bool is_spare_or_reserved(u8 first, u8 second)
{
	switch (first) {
	case 0x9d:
	case 0x9f:
	case 0xb6 ... 0xb7:
	case 0xca ... 0xcf:
	case 0xd8 ... 0xff:
		return true;
	case 0xb1:
	case 0xc7:
		return second == 0 || second > 0x0f;
	case 0xb3:
	case 0xc6:
	case 0xc8:
		/* The range extends past the last register. */
		return second / 16 + second % 16 > 15;
	default:
		return false;
	}
}

static int test__invalid_opcodes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (unsigned int pair = 0; pair <= 0xffff; pair++) {
		struct ehabi_opcodes opcodes = { .size = 3, .bytes = { pair / 256, pair % 256 } };
		size_t pos = 0;
		bool invalid = ehabi_opcodes__decode(&opcodes, &pos).kind == EHABI_OP_INVALID;

		if (invalid != is_spare_or_reserved(pair / 256, pair % 256)) {
			pr_debug("opcode %#06x was decoded as %s\n", pair,
				 invalid ? "invalid" : "valid");
			return TEST_FAIL;
		}
	}
	return TEST_OK;
}

#define SP	ARM32_SP
#define CFA	ARM32_LOC_CFA
#define UNDEF	ARM32_LOC_UNDEFINED
#define R7	ARM32_LOC_REG(ARM32_R7)
#define R11	ARM32_LOC_REG(ARM32_R11)
#define LR	ARM32_LOC_REG(ARM32_LR)

static const struct {
	const char *description;
	struct sequence opcodes;
	struct arm32_rule rule;
} rule_cases[] = {
	{ "finish", SEQUENCE("\xb0\xa8"),
	  { .base = SP, .offset = 0, .sp = CFA, .pc = LR, .r7 = R7, .r11 = R11 } },
	{ "vsp += 8; vpop {d8}; pop {r4-r11, lr}", SEQUENCE("\x01\xd0\xaf"),
	  { .base = SP, .offset = 52, .sp = CFA, .pc = -4, .r7 = -24, .r11 = -8 } },
	{ "vsp = r7; vsp += 16; pop {r7, lr}", SEQUENCE("\x97\x03\x84\x08"),
	  { .base = ARM32_R7, .offset = 24, .sp = CFA, .pc = -4, .r7 = -8, .r11 = R11 } },
	{ "pop {r4, lr}; pop {r0-r3}", SEQUENCE("\xa8\xb1\x0f"),
	  { .base = SP, .offset = 24, .sp = CFA, .pc = -20, .r7 = R7, .r11 = R11 } },
	{ "pop {lr, pc}", SEQUENCE("\x8c\x00"),
	  { .base = SP, .offset = 8, .sp = CFA, .pc = -4, .r7 = R7, .r11 = R11 } },
	{ "vsp = r11; vsp -= 12; pop {r11, sp, lr}", SEQUENCE("\x9b\x42\x86\x80"),
	  { .base = ARM32_R11, .offset = -8, .sp = 0, .pc = 4, .r7 = R7, .r11 = -4 } },
	{ "pop {r0, r3}; pop {lr}; vsp = r3", SEQUENCE("\xb1\x09\x84\x00\x93"),
	  { .base = SP, .offset = 4, .sp = 0, .pc = 4, .r7 = R7, .r11 = R11 } },
	{ "pop {r4, r7}; vsp = r7; pop {r11, lr}", SEQUENCE("\x80\x09\x97\x84\x80"),
	  { .base = SP, .offset = 4, .indirect = true, .indirect_offset = 8, .sp = CFA,
	    .pc = -4, .r7 = UNDEF, .r11 = -8 } },
	{ "vsp += 0x10204; pop {r4, lr}", SEQUENCE("\xb2\x80\x80\x01\xa8"),
	  { .base = SP, .offset = 0x1020c, .sp = CFA, .pc = -4, .r7 = R7, .r11 = R11 } },
};

static int test__rules(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(rule_cases); i++) {
		struct ehabi_opcodes opcodes = make_opcodes(&rule_cases[i].opcodes);
		const struct arm32_rule *expected = &rule_cases[i].rule;
		const char *description = rule_cases[i].description;
		struct arm32_rule rule;

		TEST_ASSERT_VAL(description, ehabi_opcodes__build_rule(&opcodes, &rule));
		TEST_ASSERT_EQUAL(description, rule.kind, ARM32_RULE_CALL);
		TEST_ASSERT_EQUAL(description, rule.base, expected->base);
		TEST_ASSERT_EQUAL(description, rule.offset, expected->offset);
		TEST_ASSERT_EQUAL(description, rule.indirect, expected->indirect);
		TEST_ASSERT_EQUAL(description, rule.indirect_offset, expected->indirect_offset);
		TEST_ASSERT_EQUAL(description, rule.sp, expected->sp);
		TEST_ASSERT_EQUAL(description, rule.pc, expected->pc);
		TEST_ASSERT_EQUAL(description, rule.r7, expected->r7);
		TEST_ASSERT_EQUAL(description, rule.r11, expected->r11);
	}
	return TEST_OK;
}

static const struct {
	const char *description;
	struct sequence opcodes;
} no_rule_cases[] = {
	{ "refuse",			SEQUENCE("\xa8\x80\x00") },
	{ "spare",			SEQUENCE("\xa8\xff") },
	{ "truncated opcode",		SEQUENCE("\xa8\x84") },
	{ "truncated uleb128",		SEQUENCE("\xa8\xb2\x80") },
	{ "uleb128 of 5 bytes",		SEQUENCE("\xb2\x80\x80\x80\x80\x01\xa8") },
	{ "frame of 2 GB",		SEQUENCE("\xb2\xff\xff\xff\x7f\xb2\xff\xff\xff\x7f\xa8") },
	{ "lr 64 KB below the CFA",	SEQUENCE("\xa8\xb2\x80\x80\x01") },
	{ "sp loaded twice",		SEQUENCE("\x82\x00\x82\x00\xa8") },
	{ "lr not relative to the CFA",	SEQUENCE("\xa8\x97") },
};

static int test__no_rule(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(no_rule_cases); i++) {
		struct ehabi_opcodes opcodes = make_opcodes(&no_rule_cases[i].opcodes);
		struct arm32_rule rule;

		TEST_ASSERT_VAL(no_rule_cases[i].description,
				!ehabi_opcodes__build_rule(&opcodes, &rule));
	}
	return TEST_OK;
}

static struct test_case tests__ehabi_opcodes[] = {
	TEST_CASE("Valid opcodes", valid_opcodes),
	TEST_CASE("Spare and reserved opcodes", invalid_opcodes),
	TEST_CASE("Rules from opcodes", rules),
	TEST_CASE("Opcodes that give no rule", no_rule),
	{ .name = NULL, }
};

struct test_suite suite__ehabi_opcodes = {
	.desc = "ARM EHABI opcodes",
	.test_cases = tests__ehabi_opcodes,
};
