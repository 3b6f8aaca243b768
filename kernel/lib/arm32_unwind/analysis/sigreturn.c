// SPDX-License-Identifier: GPL-2.0
/* Recognition of signal trampolines, and of system calls that do not return. */
#include "../decode/decode.h"
#include "../decode/encodings.h"
#include "../signal_frame.h"
#include "sigreturn.h"

#define NR_EXIT			1
#define NR_SIGRETURN		119
#define NR_RT_SIGRETURN		173
#define NR_EXIT_GROUP		248

/**
 * arm32_init_signal_rule() - make the rule for a signal trampoline
 * @rule: the result
 * @siginfo: the handler was installed with SA_SIGINFO
 */
void arm32_init_signal_rule(struct arm32_rule *rule, bool siginfo)
{
	*rule = (struct arm32_rule){
		.kind = ARM32_RULE_SIGNAL,
		.base = ARM32_SP,
		.offset = (siginfo ? SIGINFO_SIZE : 0) + UCONTEXT_R0_OFFSET,
	};
}

/* Matches mov r7, #__NR_sigreturn; svc at @start, as in the sigpage and in every C library. */
static bool match_trampoline(struct arm32_window *code, u32 start, u32 pc, struct arm32_rule *rule)
{
	struct arm32_insn mov, svc;

	if (!arm32_decode(code, start, &mov) || mov.op != OP_MOV_IMM || mov.rd != ARM32_R7 ||
	    (mov.imm != NR_SIGRETURN && mov.imm != NR_RT_SIGRETURN) ||
	    !arm32_decode(code, start + mov.size, &svc) || svc.op != OP_SVC ||
	    pc - start > (u32)(mov.size + svc.size))
		return false;
	arm32_init_signal_rule(rule, mov.imm == NR_RT_SIGRETURN);
	return true;
}

/*
 * Makes the rule for @pc if it is in a trampoline. A handler returns to the start,
 * and a sample during the system call has its pc just past the end.
 */
bool arm32_find_sigreturn(struct arm32_window *code, u32 pc, bool is_return_address,
			  struct arm32_rule *rule)
{
	u32 step = get_insn_alignment(pc), distance;
	u16 halfword;

	for (distance = 0; distance <= (is_return_address ? 0 : 8); distance += step) {
		/* Decode only mov.w, movw and a mov of either system call number. */
		if (!read_halfword(code, pc - distance, &halfword) ||
		    (!matches_pattern(halfword, T32_MOV_W) &&
		     !matches_pattern(halfword, T32_MOVW) && (u8)halfword != NR_SIGRETURN &&
		     (u8)halfword != NR_RT_SIGRETURN))
			continue;
		if (match_trampoline(code, pc - distance, pc, rule))
			return true;
	}
	return false;
}

/* Returns true if system call @number never returns to the next instruction. */
bool arm32_is_noreturn_syscall(u32 number)
{
	return number == NR_EXIT || number == NR_EXIT_GROUP || number == NR_SIGRETURN ||
	       number == NR_RT_SIGRETURN;
}
