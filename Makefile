# SPDX-License-Identifier: GPL-2.0
#
#   make demo [PROGRAM=armhf-program [ARGS='its arguments']]
#   make flamegraph DATA=perf.data SYSROOT=directory [ARGS='options for perf script']
#   make static-perf, make release: both write to dist/
#   make test [TESTS='arguments for pytest']: the quick tests, or those that TESTS selects
#   make test-all [TESTS='arguments for pytest']: every test
#   make smoke: builds, boots and briefly tests one kernel version or tree
#   make accuracy, make bench
#   make stress, make fuzz: the long runs, which take hours
#
#   Targets that build take LINE=5.10|6.1|6.12|7.3 or LINUX=tree-or-tarball, and GUEST=arm|arm64.
#   The complete suites are for 7.3 on arm; with another kernel, use make smoke or set TESTS.

# Paths reach the scripts through the environment, so no character in them is special.
settings := LINUX LINE GUEST PROGRAM DATA SYSROOT
$(foreach name,$(settings),$(if $(value $(name)), \
	$(eval export PERF_THUMB_$(name) := $$(value $(name)))))
unexport $(settings) ARGS TESTS

.PHONY: help demo flamegraph static-perf release test test-all smoke accuracy bench stress fuzz
.PHONY: host-gcc test-packages

help:
	@sed -n 's/^#   //p' Makefile

demo:
	@scripts/install-packages demo $(filter arm64,$(PERF_THUMB_GUEST))
	@scripts/demo $(if $(value PROGRAM),-- "$$PERF_THUMB_PROGRAM" $(value ARGS))

flamegraph:
	@scripts/install-packages flamegraph
	@scripts/flamegraph -- "$$PERF_THUMB_DATA" "$$PERF_THUMB_SYSROOT" $(value ARGS)

# board-check needs perf's symbols.
static-perf:
	@scripts/install-packages demo
	@perf=$$(scripts/build perf-static) && install -D -t dist scripts/board-check && \
		arm-linux-gnueabihf-strip --strip-debug -o dist/perf "$$perf" && echo dist/perf

release:
	@scripts/install-packages demo arm64
	@tarball=$$(scripts/release dist) && echo "$$tarball" && scripts/release-binaries "$$tarball"

pytest := /usr/bin/python3 -B -m pytest --numprocesses=auto --dist=loadgroup

accuracy test test-all: host-gcc

test: test-packages
	@PERF_THUMB_AVOID_STOCK_BUILDS=1 $(pytest) $(or $(value TESTS),-m 'not extended')

test-all: test-packages
	@$(pytest) $(value TESTS)

smoke: test-packages
	@$(pytest) tests/backports/test_smoke.py \
		'tests/kernel/test_kunit.py::test_suites_pass_in_guest[arm]'

accuracy bench stress fuzz: test-packages
	@tests/$@/run

test-packages:
	@scripts/install-packages demo flamegraph arm64 test

host-gcc:
	@[ "$$(gcc -dumpversion | cut -d. -f1)" -ge 16 ] || \
		{ echo 'The tests are in C23, and need GCC 16 or later as gcc on PATH.' >&2; exit 1; }
