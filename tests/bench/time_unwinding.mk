# SPDX-License-Identifier: GPL-2.0
# Read after Makefile.perf, whose flags and libraries it uses.

$(OUTPUT)time_unwinding: $(lastword $(MAKEFILE_LIST:.mk=.c)) $(PERFLIBS_PY)
	$(CC) $(CFLAGS) $(LDFLAGS) $< $(LIBS_PY) -o $@
