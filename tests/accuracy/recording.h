/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a stream in the format of `perf record --call-graph dwarf -o -`, as input for perf. */
#ifndef RECORDING_H
#define RECORDING_H

#include <linux/types.h>
#include <stdio.h>

void recording_start(FILE *file);
/* Does nothing unless a recording has been started. */
void recording_add_mapping(const char *path, u32 start, u32 size);
/* @stack is the memory at sp, of which @size bytes are readable. */
void recording_add_sample(const u32 *regs, const void *stack, u32 size);

#endif /* RECORDING_H */
