/* SPDX-License-Identifier: GPL-2.0 */
/* The labels of code.S. Those of Thumb code do not have the Thumb bit. */
#ifndef CODE_H
#define CODE_H

#define SNIPPET_SIZE		8
#define FRAME_CODE_SIZE		16
#define EPILOGUE_PAIR_SIZE		32

extern const char returns_to_first_word[], returns_to_second_word[];
extern const char arm_call[], thumb_call[], sigreturn_trampoline[];
extern const char large_frame[], two_page_frame[], apcs_frame[], small_frame[], indirect_frame[];
extern const char calls_r1[], long_loop[], long_loop_end[];
extern const char after_first_call[], after_second_call[], restores_r11[], pops_frame_at_r11[];
extern const char epilogues[], epilogues_end[];
extern const char arm_fillers[], thumb_fillers[], fillers_end[];

#define SYSCALL_STUB_SIZE	24

struct syscall_regs {
	unsigned int sp, stub, r11, ip, lr;
};

extern const char syscall_stubs[], syscall_stubs_end[];

void run_syscall_burst(const struct syscall_regs *calls, int count);

#endif /* CODE_H */
