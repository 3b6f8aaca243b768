# SPDX-License-Identifier: GPL-2.0
# Adapts the kernel series to a tree. scripts/lib/series.sh defines the functions.
# shellcheck shell=bash

if ! tree_contains kernel/events/callchain.c defer_cookie; then
	exclude_patch unwind-Flush-deferred
	exclude_patch unwind-Let-an-architecture
	exclude_patch unwind-Reject-a-deferred
	exclude_patch ARM-Support-deferred
fi
tree_contains Documentation/arch/arm/index.rst || exclude_patch Documentation-arm-Add

if ! tree_contains init/Kconfig PERF_GUEST_MEDIATED_PMU; then
	exclude_patch perf-core-Keep-the-call-chain
	exclude_patch perf-Let-an-architecture fs/exec.c init/Kconfig kernel/events/core.c
	exclude_patch perf-Hook-pending-samples kernel/events/core.c
	add_backport callchain-buffer
	add_backport callchain-state
	add_backport pending-samples
	if tree_contains include/linux/perf_event.h pending_irq; then
		add_backport free-event
	else
		add_backport free-event-old-name
	fi
fi
if ! tree_contains mm/memory.c 'struct unmap_desc'; then
	exclude_patch mm-Invalidate
	add_backport mm-hooks
fi

if tree_contains arch/arm64/include/asm/mmu.h __ASSEMBLY__; then
	exclude_patch arm64-mm-
	exclude_patch arm64-perf- arch/arm64/{include/asm/processor.h,kernel/process.c}
	add_backport arm64-hooks
fi
if tree_contains arch/arm64/kernel/perf_callchain.c compat_user_backtrace; then
	exclude_patch arm64-perf- arch/arm64/kernel/perf_callchain.c
	add_backport arm64-callchain
fi

tree_contains include/linux/sched/coredump.h 'int get_dumpable\(' || return 0
add_backport compat
add_backport dumpable
tree_contains include/linux/shmem_fs.h vma_flags_t || add_backport vma-flags

# The remaining backports are for kernels before 6.14.
tree_contains kernel/events/uprobes.c 'free_ret_instance\(struct return_instance' || return 0
add_backport uprobes-list
add_backport task-work
tree_contains include/linux/fs.h inode_set_ctime || add_backport ctime
tree_contains kernel/events/callchain.c uprobe_get_trampoline_vaddr ||
	add_backport uprobes-trampoline
tree_contains include/linux/uprobes.h '\*auprobe;' || add_backport uprobes-current
tree_contains include/kunit/test.h kunit_vm_mmap || add_backport kunit-mmap
tree_contains include/kunit/resource.h kunit_add_action || add_backport kunit-actions

if ! tree_contains arch/arm/kernel/perf_callchain.c 'perf_callchain_store\(entry, pc\)'; then
	exclude_patch ARM-perf-End-a-kernel-call-chain
	add_backport kernel-text
fi

# The remaining backports are for kernels before 6.1.
! tree_contains include/linux/mm_types.h VMA_ITERATOR || return 0
exclude_patch perf-Hook-pending-samples kernel/events/Makefile
exclude_patch ARM-mm- arch/arm/include/asm/mmu.h
exclude_patch ARM-perf- arch/arm/Kconfig
exclude_patch arm64-perf- arch/arm64/Kconfig
add_backport options
add_backport gnu11
add_backport vma-list
tree_contains include/linux/mm.h vma_lookup || add_backport vma-lookup
tree_contains include/linux/irq_work.h IRQ_WORK_INIT_HARD || add_backport irq-work
tree_contains arch/arm64/tools/sysreg TTBRx_EL1 || add_backport arm64-ttbr
tree_contains include/linux/pgtable.h arch_has_hw_pte_young || add_backport pte-young
add_backport kunit-assertions
