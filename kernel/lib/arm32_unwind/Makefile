# SPDX-License-Identifier: GPL-2.0

obj-y += window.o
obj-y += $(addprefix decode/, arm.o common.o decode.o thumb16.o thumb32.o)
obj-y += $(addprefix analysis/, analyse.o backward_search.o conditional.o epilogue.o evidence.o)
obj-y += $(addprefix analysis/, fetch.o flow.o function_bounds.o generated.o jump_table.o)
obj-y += $(addprefix analysis/, literal_pool.o path.o patterns.o prefilter.o prologue.o)
obj-y += $(addprefix analysis/, range_cache.o rule.o sigreturn.o stack_switch.o symbolic.o)
obj-y += $(addprefix analysis/, worklist.o)
obj-y += $(addprefix step/, frame.o replay.o signal.o step.o)

obj-$(CONFIG_ARM_USER_UNWIND) += walker/
obj-$(CONFIG_ARM32_UNWIND_KUNIT_TEST) += tests/
