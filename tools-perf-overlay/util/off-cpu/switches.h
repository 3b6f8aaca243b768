/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf record --off-cpu without BPF. It samples every context switch, holds each sample until its
 * thread runs again, and then writes it with the time in between as its period.
 *
 * Call off_cpu_switches__new() before evlist__config(), and off_cpu_switches__config() after it.
 * Pass all data from the ring buffers to off_cpu_switches__push(), and enclose each pass over
 * them in off_cpu_switches__begin_round() and off_cpu_switches__end_round().
 */
#ifndef __PERF_OFF_CPU_SWITCHES_H
#define __PERF_OFF_CPU_SWITCHES_H

#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct mmap;
struct off_cpu_switches;
struct record_opts;

typedef int (*off_cpu_output_fn)(struct mmap *map, void *arg, void *buffer, size_t size);

bool off_cpu__has_bpf(void);
struct off_cpu_switches *off_cpu_switches__new(struct evlist *evlist, struct record_opts *opts,
					       off_cpu_output_fn output, void *arg);
int off_cpu_switches__push(struct off_cpu_switches *switches, struct mmap *map, const void *data,
			   size_t size);

/* These do nothing if @switches is NULL. */
void off_cpu_switches__config(struct off_cpu_switches *switches);
void off_cpu_switches__begin_round(struct off_cpu_switches *switches);
int off_cpu_switches__end_round(struct off_cpu_switches *switches, bool is_last);
void off_cpu_switches__delete(struct off_cpu_switches *switches);

#endif /* __PERF_OFF_CPU_SWITCHES_H */
