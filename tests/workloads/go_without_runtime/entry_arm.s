// SPDX-License-Identifier: GPL-2.0

#include "textflag.h"

// The program's entry point. A goroutine of zeros passes every stack check.
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0
	MOVW	$·goroutine(SB), g
	SUB	$8, R13
	BL	·exercise(SB)
	MOVW	$0, R0
	MOVW	$248, R7	// exit_group
	SWI	$0
