/* SPDX-License-Identifier: GPL-2.0 */
/* Which registers each class of instruction writes */

	.macro	common_instructions
	expect_writes "r7", lsrs r7, r1, #3
	expect_writes "r7", adds r7, r1, r2
	expect_writes "r7", subs r7, r1, #3
	expect_writes "r7", ands r7, r7, r1
	expect_writes "r11", mov r11, r1
	expect_writes "r11", add r11, r11, r1
	expect_writes "r11", sub r11, r1, r2
	expect_writes "r11", sub r11, r1, #0x80000000
	expect_writes "r11", orr r11, r1, r2, lsl #3
	expect_writes "r11", eor r11, r1, #0xff00
	expect_writes "r11", mvn r11, #0
	expect_writes "r11", movt r11, #0x1234
	expect_writes "r11", ubfx r11, r1, #2, #3
	expect_writes "r11", clz r11, r1
	expect_writes "r11", mrs r11, APSR
	expect_writes "r7", uxtb r7, r1
	expect_writes "r7", rev r7, r1
	expect_writes "", cmp r7, #1
	expect_writes "", cmp r7, r1
	expect_writes "", cmp r11, r1
	expect_writes "", cmp r11, #1
	expect_writes "", tst r7, r1
	expect_writes "", teq r7, r1
	expect_writes "", msr APSR_nzcvq, r7
	expect_writes "", nop
	expect_writes "", dmb
	expect_writes "", setend le
	expect_writes "", pld [r7, #4]
	expect_writes "", pld [r7, r1]
	expect_writes "r11", mla r11, r1, r2, r7
	expect_writes "r11", smlabb r11, r1, r2, r7
	expect_writes "r11", sdiv r11, r1, r2
	expect_writes "r11", usad8 r11, r1, r2
	expect_writes "r7, r11", umull r7, r11, r1, r2
	expect_writes "r7, r11", smlalbb r7, r11, r1, r2
	expect_writes "r7, r11", smlald r7, r11, r1, r2
	expect_writes "r7", ldr r7, [r1, r2]
	expect_writes "r7", ldrsb r7, [r1, r2]
	expect_writes "r7", ldrh r7, [r1, #2]
	expect_writes "r11", ldrb r11, [r1, #-1]
	expect_writes "r11", ldr r11, [r1, r2, lsl #2]
	expect_writes "r7, r11", ldrsh r11, [r7], #2
	expect_writes "r6, r7", ldrd r6, r7, [r1]
	expect_writes "", strb r7, [r1, r2]
	expect_writes "", str r7, [r1, #4]
	expect_writes "r7", strh r1, [r7, #2]!
	expect_writes "r11", strd r0, r1, [r11], #8
	expect_writes "r0, r1, r7", ldm r7!, {r0, r1}
	expect_writes "r0, r7", ldm r7, {r0, r7}
	expect_writes "r11", stmdb r11!, {r0, r1}
	expect_writes "r7", ldrex r7, [r1]
	expect_writes "r6, r7", ldrexd r6, r7, [r1]
	expect_writes "r7", strex r7, r0, [r1]
	expect_writes "r7", strexb r7, r0, [r1]
	expect_writes "r7", vmov r7, s0
	expect_writes "r7, r11", vmov r7, r11, d0
	expect_writes "r7", mrc p15, 0, r7, c13, c0, 3
	expect_writes "", vmov d0, r7, r11
	expect_writes "", vmrs APSR_nzcv, fpscr
	expect_writes "", vadd.f64 d7, d7, d7
	expect_writes "", vadd.i32 q7, q7, q7
	expect_writes "", vldr d7, [r7, #8]
	expect_writes "r7", vldm r7!, {d0-d1}
	expect_writes "", vld1.8 {d7}, [r7]
	expect_writes "r7", vst1.8 {d0}, [r7]!
	expect_writes "r7", vld1.8 {d0}, [r7], r1
	expect_writes "r0", svc 0
	expect_writes "r0, r1, lr", blx r7
	.endm

	set_isa	thumb, 1
	common_instructions
	expect_writes "pc", tbb [r1, r0]
	set_isa	arm, 0
	common_instructions
	expect_writes "r7, r11", ldr r11, [r7], r1
	expect_writes "r7", strh r0, [r7, r1]!
	expect_writes "pc", ldrls pc, [pc, r0, lsl #2]
