/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Example code for the tests, and notes that state the expected results. The assembler puts
 * both into one position-independent blob, so that any host can run the tests.
 */
#ifndef _ARM32_UNWIND_EXAMPLES_H
#define _ARM32_UNWIND_EXAMPLES_H

#define NOTE_SKIP	0	/* nothing is expected from here on */
#define NOTE_RULE	1	/* each instruction from here on has this rule */
#define NOTE_RETURN	2	/* this return address has this rule */
#define NOTE_OR		3	/* an equally correct alternative to the preceding rule */
#define NOTE_WRITES	4	/* this instruction writes these registers */
#define NOTE_TRAP	5	/* the result of arm32_fixup_undef_pc() at an offset */
#define NOTE_CONTINUATION 6	/* like NOTE_RETURN, but no call precedes the address */
#define NOTE_LABEL	7	/* one of the following addresses */

#define LABEL_GUESSED		0
#define LABEL_CALLS_GUESSED	1
#define LABEL_CALLS_WRAPPER	2
#define LABEL_CALLS_STUB	3
#define LABEL_CALLS_POINTER	4
#define LABEL_CALLS_LEAF	5
#define LABEL_CALLS_INTERPRETER	6
#define LABEL_CALLS_UNMAPPED	7
#define LABEL_SYNTHETIC_RETURN	8
#define LABEL_SWITCHES_STACK	9

/* The simulated load address of the blob, as low as that of a non-PIE program */
#define EXAMPLES_BASE	0x10000

#ifndef __ASSEMBLER__

#include <linux/arm32_unwind.h>

struct example_note {
	u32 type;
	u32 offset;	/* with ARM32_THUMB */
	u32 kind;
	u32 base;	/* plus 16 times the rule's index */
	s32 value;	/* the rule's offset, or the registers written */
	s32 sp, pc, r7, r11;
	s32 indirect;	/* the rule's indirect_offset; negative if it is not indirect */
	u32 skip;
	u32 guess;
	u32 tracked_reg;	/* if not r7, the rule is that of arm32_analyse_reg() */
	u32 is_generated;
};

struct example_blob {
	u32 code_size;	/* with this header; the notes follow */
	u32 nr_notes;
	u8 rest[];
};

extern const struct example_blob arm32_examples;

static inline const struct example_note *get_example_notes(void)
{
	return (const void *)&arm32_examples + arm32_examples.code_size;
}

static inline struct arm32_window get_example_window(void)
{
	return (struct arm32_window){
		.data = &arm32_examples,
		.start = EXAMPLES_BASE,
		.size = arm32_examples.code_size,
	};
}

#endif /* __ASSEMBLER__ */
#endif /* _ARM32_UNWIND_EXAMPLES_H */
