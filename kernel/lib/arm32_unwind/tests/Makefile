# SPDX-License-Identifier: GPL-2.0

obj-y += analysis_kunit.o decode_kunit.o evidence_kunit.o examples.o step_kunit.o
