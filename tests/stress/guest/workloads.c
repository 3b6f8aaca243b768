// SPDX-License-Identifier: GPL-2.0
/* The workloads of a stress run. Each worker calls its step function repeatedly. */
#include <limits.h>
#include <sys/wait.h>

#include "stress.h"

static void inject_register_batch(void)
{
	for (int i = 0; i < 8; i++)
		inject_random_registers();
}

static void step_random_code(int worker)
{
	randomize_code();
	inject_register_batch();
}

static void step_random_registers(int worker)
{
	randomize_stack();
	inject_register_batch();
}

static void step_syscall_bursts(int worker)
{
	if (!get_random_below(16))
		randomize_stack();
	if (!get_random_below(256))
		randomize_code();
	run_random_syscall_burst();
}

static void *run_remap_loop(void *unused)
{
	for (;;)
		remap_random_page();
	return NULL;
}

static void step_remapping(int worker)
{
	static bool started;

	if (!started)
		start_thread(run_remap_loop, NULL);
	started = true;
	inject_register_batch();
}

static void *exec_true(void *unused)
{
	execl("/bin/true", "true", NULL);
	err(1, "/bin/true");
}

static void *exit_thread(void *unused)
{
	return NULL;
}

/* A child's code is not present after fork(), so it often exits with a faultable unwind queued. */
static void run_child(void (*work)(void))
{
	enum exit_mode { EXITS, EXECS, THREAD_EXECS, THREAD_EXITS, IS_KILLED };
	enum exit_mode exit_mode = get_random_below(5);
	pid_t child = fork_with_pdeathsig();

	if (child && exit_mode == IS_KILLED) {
		usleep(get_random_below(20000));
		CHECK_SYSCALL(kill(child, SIGKILL));
		CHECK_SYSCALL(waitpid(child, NULL, 0));
	} else if (child) {
		expect_success(child);
	} else {
		work();
		if (exit_mode == EXECS)
			exec_true(NULL);
		if (exit_mode == THREAD_EXITS)
			pthread_join(start_thread(exit_thread, NULL), NULL);
		if (exit_mode == THREAD_EXECS)
			start_thread(exec_true, NULL);
		while (exit_mode == THREAD_EXECS || exit_mode == IS_KILLED)
			work();
		_exit(0);
	}
}

static void step_processes(int worker)
{
	run_child(inject_random_registers);
}

static void toggle_cpu(void)
{
	static bool offline;

	offline = !offline;
	write_setting(CPU1_ONLINE, !offline);
}

static void step_hotplug(int worker)
{
	if (!worker)
		toggle_cpu();
	step_random_code(worker);
}

static void step_pending_samples(int worker)
{
	if (worker == 0)
		run_child(trigger_pending_samples);
	else if (worker == 1)
		close_inherited_event();
	else
		trigger_pending_samples();
}

static void step_pending_hotplug(int worker)
{
	if (!worker)
		toggle_cpu();
	trigger_pending_samples();
}

static void step_pending_per_thread(int worker)
{
	__atomic_fetch_add(&worker_counts->per_thread_completed,
			   worker ? sample_own_thread() : sample_child_thread(), __ATOMIC_RELAXED);
}

static void *run_file_churn_loop(void *unused)
{
	for (;;) {
		pin_to_cpu(get_random_below(GUEST_CPUS));
		change_random_file_mapping();
		usleep(get_random_below(20000));
	}
	return NULL;
}

/* A process that is no longer root cannot change its uid again. */
static void sample_with_new_credentials(void)
{
	sample_file_code();
	set_credentials(getuid() ?: get_random_below(3), get_random_below(2));
	sample_file_code();
}

static void step_file_churn(int worker)
{
	static bool started;

	if (!started) {
		init_file_churn(worker);
		start_thread(run_file_churn_loop, NULL);
	}
	started = true;
	switch (get_random_below(4)) {
	case 0:
		run_child(sample_with_new_credentials);
		break;
	case 1:
		patch_file_mapping();
		break;
	case 2:
		reload_library();
	}
	for (int i = 0; i < 8; i++)
		sample_file_code();
}

static void step_mixed(int worker)
{
	if (worker)
		step_random_code(worker);
	else
		step_processes(worker);
}

/* The kernel returns from a uretprobe in ARM state, whatever the caller's was. */
__attribute__((target("arm"), noipa)) static void step_uprobes(int worker)
{
	/* Sometimes exceed MAX_URETPROBE_DEPTH, which is 64. */
	recurse_with_probe(get_random_below(8) ? 4 : 70);
	step_mixed(worker);
}

#define NEVER	INT_MAX

static const struct workload workloads[] = {
	{ "random-code", step_random_code, BASE_EVENTS | KERNEL_EVENTS, NEVER },
	{ "random-registers", step_random_registers, BASE_EVENTS | KERNEL_EVENTS, NEVER },
	{ "syscall-bursts", step_syscall_bursts, BASE_EVENTS | SYSCALL_EVENTS, NEVER },
	{ "remapping", step_remapping, BASE_EVENTS | KERNEL_EVENTS, NEVER },
	{ "processes", step_processes, BASE_EVENTS | KERNEL_EVENTS, NEVER },
	/* A CPU that goes offline loses its events. */
	{ "hotplug", step_hotplug, BASE_EVENTS | KERNEL_EVENTS, 500 },
	{ "nested-events", step_mixed, BASE_EVENTS | KERNEL_EVENTS | NESTED_EVENTS, NEVER },
	{ "bpf", step_mixed, BASE_EVENTS | KERNEL_EVENTS | BPF_EVENTS, 2000 },
	/* do_undefinstr() reads the breakpoint again, and sends SIGILL if it was just removed. */
	{ "uprobes", step_uprobes, BASE_EVENTS | KERNEL_EVENTS | UPROBE_EVENTS, NEVER },
	/* The cache is allocated and freed with the events. */
	{ "reopened-events", step_mixed, BASE_EVENTS, 20 },
	{ "pending-samples", step_pending_samples, BASE_EVENTS, 200, .has_pending_samples = true },
	{ "pending-hotplug", step_pending_hotplug, BASE_EVENTS, 500, .has_pending_samples = true },
	{ "pending-per-thread", step_pending_per_thread, BASE_EVENTS, 200,
	  .has_pending_samples = true, .has_per_thread_events = true },
	{ "file-churn", step_file_churn, BASE_EVENTS | INJECTION_EVENTS, 500,
	  .has_file_chains = true },
};

const struct workload *find_workload(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		if (!strcmp(name, workloads[i].name))
			return &workloads[i];
	return NULL;
}
