// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: stress WORKLOAD SEED SAMPLES
 *
 * Profiles system-wide while worker processes repeat WORKLOAD. Exits once it has read SAMPLES
 * of their user call chains, every event has a sample, and every worker has run MIN_STEPS steps.
 */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "stress.h"

#define MIN_STEPS		4
#define DRAIN_INTERVAL_MS	10

struct worker_counts *worker_counts;

/* Some workloads cause no page faults after start-up, so that event would have no samples. */
static void take_page_fault(void)
{
	static char *page;

	page = map_anonymous(page, PAGE_SIZE, PROT_DATA);
	*page = 1;
}

static pid_t start_worker(const struct workload *workload, int worker, long seed)
{
	pid_t pid = fork_with_pdeathsig();

	if (pid)
		return pid;
	srand48(seed * NR_WORKERS + worker);
	init_memory_layout();
	for (;;) {
		workload->run_step(worker);
		take_page_fault();
		__atomic_fetch_add(&worker_counts->steps[worker], 1, __ATOMIC_RELAXED);
	}
}

/* Also wait for the workers' children, so that a leaked process shows as a timeout. */
static void stop_workers(const pid_t *workers)
{
	CHECK_SYSCALL(prctl(PR_SET_CHILD_SUBREAPER, 1));
	for (int worker = 0; worker < NR_WORKERS; worker++)
		CHECK_SYSCALL(kill(workers[worker], SIGKILL));
	while (wait(NULL) > 0)
		;
}

static bool is_done(const struct workload *workload, const struct sample_counts *counts,
		    long min_samples)
{
	int status;

	if (waitpid(-1, &status, WNOHANG) > 0)
		errx(1, "a worker exited with wait status %#x", status);
	for (int worker = 0; worker < NR_WORKERS; worker++)
		if (__atomic_load_n(&worker_counts->steps[worker], __ATOMIC_RELAXED) < MIN_STEPS)
			return false;
	if (workload->has_pending_samples && 10 * counts->completed < min_samples)
		return false;
	if (workload->has_per_thread_events &&
	    10 * __atomic_load_n(&worker_counts->per_thread_completed, __ATOMIC_RELAXED) <
	    min_samples)
		return false;
	if (workload->has_file_chains && 100 * counts->file_chains < min_samples)
		return false;
	return counts->samples >= min_samples && counts->with_callers &&
	       has_samples_from_all_sources(workload->source_mask);
}

int main(int argc, char **argv)
{
	const struct workload *workload = argc == 4 ? find_workload(argv[1]) : NULL;
	pid_t workers[NR_WORKERS];
	struct sample_counts counts = {};
	bool done = false;
	long open_count = 0;

	if (!workload)
		errx(2, "usage: stress WORKLOAD SEED SAMPLES");
	/* Disable throttling: KASAN and lockdep make samples slow enough to trigger it. */
	write_setting("/proc/sys/kernel/perf_cpu_time_max_percent", 0);
	/* This program's own file may be new. */
	advance_clock();
	worker_counts =
		CHECK_SYSCALL(mmap(NULL, PAGE_SIZE, PROT_DATA, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
	for (int worker = 0; worker < NR_WORKERS; worker++)
		workers[worker] = start_worker(workload, worker, atol(argv[2]));

	for (; !done; open_count++) {
		open_sources(workload->source_mask);
		for (int ms = workload->reopen_ms; ms > 0 && !done; ms -= DRAIN_INTERVAL_MS) {
			usleep(DRAIN_INTERVAL_MS * 1000);
			count_samples(&counts);
			done = is_done(workload, &counts, atol(argv[3]));
		}
		close_sources();
	}

	stop_workers(workers);
	write_setting(CPU1_ONLINE, 1);
	printf("%ld samples, %ld completed, %ld with callers, at most %ld; ", counts.samples,
	       counts.completed, counts.with_callers, counts.max_callers);
	printf("%ld per-thread completions, %ld file chains; ", worker_counts->per_thread_completed,
	       counts.file_chains);
	printf("%ld steps; events opened %ld times:", worker_counts->steps[0], open_count);
	print_sources(workload->source_mask);
	return 0;
}
