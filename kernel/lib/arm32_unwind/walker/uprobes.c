// SPDX-License-Identifier: GPL-2.0
/* Shows a walk the instructions and return addresses that uprobes have replaced. */
#include <linux/ptrace.h>
#include <linux/uprobes.h>

#include "uprobes.h"

/* The generic fixup of uretprobes follows the walk, which is too late to get past one. */
static u32 undo_uretprobe(struct arm32_walk *walk, u32 pc, u32 sp)
{
	struct user_walker *walker = container_of(walk, struct user_walker, walk);
	u32 trampoline = uprobe_get_trampoline_vaddr();

	/*
	 * longjmp() leaves instances of dead frames behind, and a new one is linked only
	 * after the hijacking. The probes of a tail call and of its caller share one address.
	 */
	while (pc == trampoline && walker->uretprobe && walker->uretprobe->stack <= sp) {
		struct return_instance *instance = walker->uretprobe;

		walker->uretprobe = instance->next;
		if (!instance->chained && instance->stack == sp)
			pc = instance->orig_ret_vaddr;
	}
	return pc;
}

/* Returns false while a probed instruction is stepped out of line, where the pc has no rule. */
bool user_unwind_init_uprobe_state(struct user_walker *walker, struct pt_regs *regs)
{
	struct uprobe_task *utask = current->utask;

	if (!utask)
		return true;
	if (!walker->probe)
		walker->probe = utask->auprobe;
	walker->probed_pc = instruction_pointer(regs);
	walker->uretprobe = utask->return_instances;
	walker->walk.fix_return = undo_uretprobe;
	return !utask->xol_vaddr;
}

/*
 * The code block has @size bytes from @start. The breakpoint of walker->probe usually hides the
 * push that starts a function.
 */
void user_unwind_restore_probed_insn(struct user_walker *walker, u32 start, u32 size)
{
	if (walker->probed_pc - start < size)
		memcpy(&walker->code_block[(walker->probed_pc - start) / 4], &walker->probe->insn,
		       sizeof(walker->probe->insn));
}
