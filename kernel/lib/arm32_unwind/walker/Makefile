# SPDX-License-Identifier: GPL-2.0

obj-y += fast_path.o faultable.o file_keys.o frame_run.o lookup.o perf.o regions.o
obj-y += rule_cache.o uaccess.o unwind.o volatile_cache.o
obj-$(CONFIG_UPROBES) += uprobes.o
obj-$(CONFIG_ARM_USER_UNWIND_DEFERRED) += deferred.o
obj-$(CONFIG_ARM_USER_UNWIND_KUNIT_TEST) += tests/
