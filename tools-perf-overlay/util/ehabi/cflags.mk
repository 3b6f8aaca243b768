# SPDX-License-Identifier: GPL-2.0

# Most of these functions are small and have no array, so perf's -fstack-protector-all slows them.
CFLAGS_$(obj) += -fstack-protector-strong

# The frame pointer takes one of the eight registers of most Thumb code, and no unwinder needs it.
ifeq ($(SRCARCH),arm)
CFLAGS_$(obj) += -fomit-frame-pointer
endif
