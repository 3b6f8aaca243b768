// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: trace [-r RECORDING] SEED PERIOD ROOT PROGRAM [ARGUMENT...]
 *
 * Runs an armhf program, maintains a shadow call stack from the executed instructions, and
 * compares the core's call chain with it. It samples one random step in PERIOD ("step"), and the
 * first execution of each address ("address"). It prints a line for each truncated or incorrect
 * chain, with the last correct frame and its actual caller, then the counts of correct chains.
 *
 * With -r, it does not unwind. It writes each sample to RECORDING for perf to unwind, and
 * prints the expected chain.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process.h"
#include "recording.h"
#include "unwinder.h"

#define MAX_DEPTH	4096
#define CPSR_THUMB	0x20

enum sample_kind { SAMPLE_STEP, SAMPLE_ADDRESS, NR_SAMPLE_KINDS };

static const char *const kind_names[] = { "step", "address" };
static unsigned long correct_counts[NR_SAMPLE_KINDS], period;
static uc_engine *cpu;
static FILE *recording;

static struct call {
	u32 return_address;
	u32 sp;
} shadow_stack[MAX_DEPTH];
static int depth;

static u32 read_register(int id)
{
	u32 value;

	uc_reg_read(cpu, id, &value);
	return value;
}

static u16 read_halfword(u32 addr)
{
	return *(u16 *)(process_memory + addr);
}

static u32 get_thumb_insn_size(u32 addr)
{
	return read_halfword(addr) >= 0xe800 ? 4 : 2;
}

/* bl, blx <label> and blx <register> */
static bool is_call(u32 addr, bool thumb)
{
	u32 first = read_halfword(addr), second = read_halfword(addr + 2),
	    word = second << 16 | first;

	if (thumb)
		return (first >> 11 == 0x1e && second >> 14 == 3) || (first & 0xff87) == 0x4780;
	return (word >> 24 & 0xf) == 0xb || word >> 25 == 0x7d || (word & 0x0ffffff0) == 0x012fff30;
}

/* Apply the previous instruction to the shadow stack. @pc is the next one to execute. */
static void update_shadow_stack(u32 pc, u32 size)
{
	static u32 previous_pc, next_pc, previous_lr;
	static bool thumb;
	u32 lr = read_register(UC_ARM_REG_LR), sp = read_register(UC_ARM_REG_SP);
	bool jumped = pc != next_pc;

	if ((jumped || lr != previous_lr) && is_call(previous_pc, thumb)) {
		if (depth == MAX_DEPTH)
			errx(1, "the call depth exceeds MAX_DEPTH (%d)", MAX_DEPTH);
		shadow_stack[depth++] = (struct call){ next_pc, sp };
	} else if (jumped && depth && sp >= shadow_stack[depth - 1].sp) {
		if (pc == shadow_stack[depth - 1].return_address)
			depth--;
		else if (sp > shadow_stack[depth - 1].sp)	/* longjmp() or a landing pad */
			while (depth && sp >= shadow_stack[depth - 1].sp)
				depth--;
	}
	previous_pc = pc;
	next_pc = pc + size;
	thumb = read_register(UC_ARM_REG_CPSR) & CPSR_THUMB;
	previous_lr = lr;
}

static void read_registers(u32 *regs, u32 pc)
{
	for (int i = 0; i <= ARM32_IP; i++)
		regs[i] = read_register(UC_ARM_REG_R0 + i);
	regs[ARM32_SP] = read_register(UC_ARM_REG_SP);
	regs[ARM32_LR] = read_register(UC_ARM_REG_LR);
	regs[ARM32_PC] = pc;
}

static void record_sample(enum sample_kind kind, u32 pc)
{
	u32 regs[ARM32_NR_REGS];

	read_registers(regs, pc);
	recording_add_sample(regs, process_memory + regs[ARM32_SP], MEMORY_SIZE - regs[ARM32_SP]);
	printf("%s", kind_names[kind]);
	process_print_address(pc);
	printf(" %x", pc);
	for (int i = depth; i--;)
		printf(" %x", shadow_stack[i].return_address - 1);
	putchar('\n');
}

static bool verify_chain(enum sample_kind kind, u32 pc, bool uncached)
{
	u32 regs[ARM32_NR_REGS], cpsr = read_register(UC_ARM_REG_CPSR), last_correct = pc;
	struct arm32_walk walk;
	enum arm32_unwind_status status;
	int remaining = depth;

	read_registers(regs, cpsr & CPSR_THUMB ? pc | ARM32_THUMB : pc);
	unwinder_start(&walk, regs, cpsr, uncached);
	while (!(status = arm32_walk_step(&walk)) && remaining &&
	       arm32_walk_get_address(&walk) + 1 == shadow_stack[remaining - 1].return_address)
		last_correct = shadow_stack[--remaining].return_address;
	if (status && !remaining)
		return true;

	printf("%s %s 1 frame %d", kind_names[kind], status ? "truncated" : "incorrect",
	       depth - remaining);
	process_print_address(last_correct);
	printf(" is called from");
	process_print_address(remaining ? shadow_stack[remaining - 1].return_address : 0);
	if (status) {
		printf(" but the unwind stops with status %d", status);
	} else {
		printf(" and not from");
		process_print_address(arm32_walk_get_address(&walk) + 1);
	}
	puts(uncached ? " (uncached)" : "");
	return false;
}

static void take_sample(enum sample_kind kind, u32 pc)
{
	if (recording)
		record_sample(kind, pc);
	/* The kernel can evict any rule, so also unwind a new address without the cache. */
	else if (kind == SAMPLE_STEP || verify_chain(kind, pc, true))
		correct_counts[kind] += verify_chain(kind, pc, false);
}

static void visit_insn(u32 pc)
{
	static u8 seen[MEMORY_SIZE / 2];
	static unsigned long countdown;

	if (!seen[pc / 2])
		take_sample(SAMPLE_ADDRESS, pc);
	seen[pc / 2] = true;
	if (!countdown--) {
		take_sample(SAMPLE_STEP, pc);
		countdown = random() % (2 * period - 1);
	}
}

/*
 * The emulator does not call this hook for instructions of an IT block whose condition fails,
 * but an interrupt can occur at them. They have no effect, so they can be visited afterwards.
 */
static void handle_insn(uc_engine *engine, u64 pc, u32 size, void *unused)
{
	static u32 next_pc, it_block_remaining;

	while (it_block_remaining) {
		it_block_remaining--;
		if (next_pc == pc)
			break;
		update_shadow_stack(next_pc, get_thumb_insn_size(next_pc));
		visit_insn(next_pc);
		next_pc += get_thumb_insn_size(next_pc);
	}
	update_shadow_stack(pc, size);
	visit_insn(pc);
	next_pc = pc + size;
	if (size == 2 && read_halfword(pc) >> 8 == 0xbf && read_halfword(pc) & 0xf)
		it_block_remaining = 4 - __builtin_ctz(read_halfword(pc));
}

int main(int argc, char **argv)
{
	uc_hook hook;
	int exit_status;

	if (argc > 2 && !strcmp(argv[1], "-r")) {
		recording = fopen(argv[2], "w");
		if (!recording)
			err(1, "%s", argv[2]);
		recording_start(recording);
		argc -= 2;
		argv += 2;
	}
	if (argc < 5 || atol(argv[2]) < 1)
		errx(2, "usage: trace [-r RECORDING] SEED PERIOD ROOT PROGRAM [ARGUMENT...]");
	srandom(atol(argv[1]));
	period = atol(argv[2]);
	cpu = process_load(argv[3], argv + 4);
	if (uc_hook_add(cpu, &hook, UC_HOOK_CODE, handle_insn, nullptr, 1, 0))
		errx(1, "uc_hook_add(UC_HOOK_CODE) failed");
	exit_status = process_run();
	if (exit_status)
		errx(1, "%s exited with status %d", argv[4], exit_status);
	for (int i = 0; i < NR_SAMPLE_KINDS && !recording; i++)
		printf("%s correct %lu\n", kind_names[i], correct_counts[i]);
	return 0;
}
