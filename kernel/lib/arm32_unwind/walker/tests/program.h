/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ARM_USER_UNWIND_KUNIT_PROGRAM_H
#define __ARM_USER_UNWIND_KUNIT_PROGRAM_H

#include <linux/types.h>

/* The labels of program.S */
extern const u8 walk_test_code[], walk_test_in_start[], walk_test_in_outer[], walk_test_in_inner[];
extern const u8 walk_test_other_pop[], walk_test_in_long[], walk_test_code_end[];
extern const u8 walk_test_frame_kinds[], walk_test_frame_kinds_end[];

#define FRAME_KIND_SIZE	16

/* Indexes into walk_test_frame_kinds */
#define POPS_PC		0
#define POPS_R4_R7_PC	1
#define BASED_ON_R7	5

#endif /* __ARM_USER_UNWIND_KUNIT_PROGRAM_H */
