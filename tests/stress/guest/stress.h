/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_H
#define STRESS_H

#include "support.h"

#define NR_WORKERS	3

/* event_sources.c: sets of events, as a bit mask */
enum {
	BASE_EVENTS = 1,
	KERNEL_EVENTS = 2,
	NESTED_EVENTS = 4,
	BPF_EVENTS = 8,
	UPROBE_EVENTS = 16,
	SYSCALL_EVENTS = 32,
	INJECTION_EVENTS = 64,
};

struct sample_counts {
	long samples;
	long with_callers;
	long max_callers;
	long completed;		/* pending samples that the faultable unwind completed */
	long file_chains;	/* chains of cached rules for the code of file_churn.c */
};

void open_sources(unsigned int set_mask);
void count_samples(struct sample_counts *counts);
void close_sources(void);
bool has_samples_from_all_sources(unsigned int set_mask);
void print_sources(unsigned int set_mask);
int recurse_with_probe(int depth);

/* pending_samples.c */
void trigger_pending_samples(void);
bool is_completed_sample(const struct sample *sample);
void close_inherited_event(void);
long sample_own_thread(void);
long sample_child_thread(void);

/* file_churn.c */
void init_file_churn(int worker);
void change_random_file_mapping(void);
void patch_file_mapping(void);
void reload_library(void);
void sample_file_code(void);
bool is_cached_file_chain(const struct sample *sample);

/* memory_layout.c */
void init_memory_layout(void);
void randomize_code(void);
void randomize_stack(void);
void remap_random_page(void);
void run_random_syscall_burst(void);
void inject_random_registers(void);

/* workloads.c */
struct workload {
	const char *name;
	void (*run_step)(int worker);
	unsigned int source_mask;
	int reopen_ms;		/* interval at which the events are reopened */
	bool has_pending_samples; /* run until SAMPLES / 10 pending samples completed */
	bool has_per_thread_events; /* the same, for the workers' own events */
	bool has_file_chains;	/* run until there are SAMPLES / 100 file_chains */
};

/* In memory that the workers share with the main process */
struct worker_counts {
	long steps[NR_WORKERS];
	long per_thread_completed;
};

extern struct worker_counts *worker_counts;

const struct workload *find_workload(const char *name);

#endif /* STRESS_H */
