// SPDX-License-Identifier: GPL-2.0
/*
 * Detects the instruction set from the code, at an address that no symbol covers.
 *
 * Most ARM instructions are unconditional data processing, loads and stores, whose top
 * byte has one of four values. In Thumb code, only long branches put those values there.
 */
#include "isa.h"

#include <linux/kernel.h>

#include "../../../lib/arm32_unwind/window.h"
#include "image.h"

#define MAX_SCAN_WORDS	128
#define SCORE_THRESHOLD	8

#define COND_SHIFT	28
#define COND_ALWAYS	0xe
#define VFP_MASK	0xfc000e00
#define VFP_BITS	0xec000a00
#define THUMB32_MIN_PREFIX	0xe800

/* The Thumb stubs that linkers put before the ARM code of a PLT entry or a veneer */
#define THUMB_BX_PC_B	0xe7fd4778
#define THUMB_BX_PC_NOP	0x46c04778

/* The first match applies. A positive score indicates ARM, a negative one Thumb. */
static const struct {
	u32 mask;
	u32 bits;
	int score;
} isa_patterns[] = {
	{ 0xffffffff, 0xe12fff1e, 16 },	/* ARM bx lr */
	{ 0xfff0fff0, 0xe080f000, 16 },	/* ARM add pc, as in the linker's veneers */
	{ 0xffffffff, 0xe92d4008, 16 },	/* ARM push {r3, lr}, as in .init and .fini */
	{ 0xffffffff, 0xe8bd8008, 16 },	/* ARM pop {r3, pc} */
	{ 0xfff0f000, 0xf5d0f000,  4 },	/* ARM pld, as in memcpy() */
	{ 0xffff0000, 0xbf000000, -8 },	/* Thumb nop, which ends many functions */
	{ 0xfff00000, 0x00000000,  0 },	/* a small number, in a jump table or a literal pool */
	{ 0xfff00000, 0xfff00000,  0 },	/* a small negative number */
	{ 0xffffffd0, 0xe12fff10,  2 },	/* ARM bx, blx */
	{ 0xf800ef00, 0xe000ef00, -1 },	/* Thumb NEON that writes q7 or q15 */
	{ 0xff000000, 0xe1000000,  2 },	/* ARM data processing, register */
	{ 0xfe000000, 0xe2000000,  2 },	/* ARM data processing, immediate */
	{ 0xff000000, 0xe5000000,  2 },	/* ARM ldr, str */
	{ 0xff000000, 0xeb000000,  0 },	/* ARM bl, or Thumb data processing */
	{ 0x0000fc00, 0x0000ec00, -1 },	/* Thumb VFP or NEON, in the lower half */
	{ 0xff000000, 0xef000000, -1 },	/* Thumb NEON, or the rare ARM svc */
	{ 0xf0000000, 0xe0000000,  0 },	/* other unconditional ARM, or 32-bit Thumb */
	{ 0xfe000000, 0xf2000000,  0 },	/* ARM NEON, or Thumb movw */
	{ 0xfe000000, 0xf4000000,  0 },	/* ARM NEON load or store, or 32-bit Thumb */
	{ 0xf0000000, 0xf0000000, -1 },	/* other 32-bit Thumb */
	{ 0x0f000000, 0x0a000000,  0 },	/* ARM conditional branch */
	{ 0x0d000000, 0x01000000,  0 },	/* ARM conditional data processing */
	{ 0x00000000, 0x00000000, -1 },	/* other encodings are rare in ARM code */
};

/* Return a bit for each pattern that a word with @top_byte can match. */
static u32 find_possible_patterns(u32 top_byte)
{
	u32 patterns = 0;

	BUILD_BUG_ON(ARRAY_SIZE(isa_patterns) > 32);
	for (size_t i = 0; i < ARRAY_SIZE(isa_patterns); i++) {
		if ((top_byte & (isa_patterns[i].mask >> 24)) == isa_patterns[i].bits >> 24)
			patterns |= 1U << i;
	}
	return patterns;
}

static int get_score(u32 word)
{
	static u32 patterns_by_top_byte[256];
	u32 *patterns = &patterns_by_top_byte[word >> 24];

	if (!*patterns)
		*patterns = find_possible_patterns(word >> 24);

	for (u32 remaining = *patterns;; remaining &= remaining - 1) {
		int i = __builtin_ctz(remaining);

		if ((word & isa_patterns[i].mask) == isa_patterns[i].bits)
			return isa_patterns[i].score;
	}
}

/* Long runs of conditional ARM instructions, from clang or in memset(), would score as Thumb. */
static bool have_same_condition(u32 a, u32 b)
{
	return a >> COND_SHIFT == b >> COND_SHIFT && a >> COND_SHIFT < COND_ALWAYS;
}

static enum ehabi_isa scan_words(struct ehabi_image *image, u32 addr, int stride)
{
	u32 word, previous_word = UINT32_MAX;
	struct arm32_window window = {};
	int total_score = 0;

	for (int i = 0; i < MAX_SCAN_WORDS; i++) {
		if (!window_contains(&window, addr, sizeof(word)) &&
		    (!ehabi_image__fill_window(image, addr, PF_X, &window) ||
		     !window_contains(&window, addr, sizeof(word))))
			break;
		word = window_get_u32(&window, addr);
		if (!have_same_condition(word, previous_word))
			total_score += get_score(word);
		previous_word = word;

		if (total_score >= SCORE_THRESHOLD)
			return EHABI_ISA_ARM;
		if (total_score <= -SCORE_THRESHOLD)
			return EHABI_ISA_THUMB;
		addr += stride;
	}
	return EHABI_ISA_EITHER;
}

/* An unconditional VFP instruction, whose upper half would start a 32-bit one in Thumb */
static bool is_arm_vfp(u32 word)
{
	return (word & VFP_MASK) == VFP_BITS && (u16)word < THUMB32_MIN_PREFIX;
}

/* @addr must be a multiple of 4 and the start of an instruction. */
enum ehabi_isa ehabi_isa__detect_from_code(struct ehabi_image *image, u32 addr)
{
	u32 word = 0, previous_word = 0;
	enum ehabi_isa forward_isa;

	ehabi_image__read_word(image, addr, PF_X, &word);
	ehabi_image__read_word(image, addr - 4, PF_X, &previous_word);
	if (word == THUMB_BX_PC_B || word == THUMB_BX_PC_NOP)
		return EHABI_ISA_THUMB;

	/* A run of these, as in memcpy(), decodes as Thumb only at an offset of 2 bytes. */
	if (is_arm_vfp(previous_word) && is_arm_vfp(word))
		return EHABI_ISA_ARM;

	/* An ARM function may start here or just before, after Thumb code. */
	forward_isa = scan_words(image, addr, 4);
	if (forward_isa == EHABI_ISA_ARM &&
	    (get_score(word) > 0 || (!get_score(word) && get_score(previous_word) > 0)))
		return forward_isa;

	/* Either direction may reach a literal pool or another function, so both must agree. */
	return forward_isa | scan_words(image, addr, -4);
}

/* As ehabi_isa__detect_from_code(), where a function may start after code of the other kind. */
enum ehabi_isa ehabi_isa__detect_at_entry(struct ehabi_image *image, u32 addr)
{
	enum ehabi_isa isa = ehabi_isa__detect_from_code(image, addr);

	return isa == EHABI_ISA_EITHER ? scan_words(image, addr, 4) : isa;
}
