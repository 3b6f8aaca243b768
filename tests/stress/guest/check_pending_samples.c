// SPDX-License-Identifier: GPL-2.0
/*
 * Checks of pending samples. A thread takes a page fault while its caller's code is not
 * present, and userfaultfd blocks it in that fault until the check resumes it.
 *
 * On a busy host, the kernel's timer may flush the sample first. A check that needs a sample
 * to be still pending therefore retries, and a kernel bug shows as too many attempts.
 */
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>

#include "checks.h"

#define ANY_CPU		(-1)
#define NR_THREADS	40	/* exceeds the pending samples of one CPU */
#define NS_PER_MS	1000000
#define TIMEOUT_MS	100	/* of a pending sample */

struct blocked_thread {
	int cpu;
	bool per_thread;
	bool async;
	bool loses_sample;	/* pause the ring buffer, and leave it paused */
	__u16 max_stack;

	pthread_t thread;
	pid_t tid;
	__u64 start_time;	/* just before the sample */
	void *code;
	int *data;
	int uffd;
	int leader;
	int event;
	struct perf_event_mmap_page *ring;
	struct sample sample;
	int lost_record_count;
};

struct lost_record {
	struct perf_event_header header;
	__u64 id;
	__u64 lost;
	__u32 pid, tid;
};

static __u64 get_time_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

__attribute__((noipa)) static int load_word(const int *address)
{
	return *address;
}

static void take_faults(struct blocked_thread *blocked)
{
	int *new_pages = map_anonymous(NULL, 3 * PAGE_SIZE, PROT_DATA);
	int *addresses[] = { new_pages, blocked->data };
	struct sample sample;

	/*
	 * A sample that can be pending analyses no code. The first iteration caches the rules,
	 * so that the second sample has one caller unless it is completed.
	 */
	CHECK_SYSCALL(ioctl(blocked->event, PERF_EVENT_IOC_ENABLE, 0));
	for (int i = 0; i < 2; i++) {
		/* Keep a single call site. */
		asm volatile("" : "+r" (i));
		while (read_next_sample(blocked->ring, &sample))
			;
		if (i && blocked->loses_sample)
			CHECK_SYSCALL(ioctl(blocked->leader, PERF_EVENT_IOC_PAUSE_OUTPUT, 1));
		/* This writes an earlier record, so that the reader can advance data_tail. */
		new_pages[(1 + i) * PAGE_SIZE / 4] = 1;
		CHECK_SYSCALL(madvise(blocked->code, PAGE_SIZE, MADV_DONTNEED));
		blocked->start_time = get_time_ns();
		*new_pages = load_word(addresses[i]);
	}
	*(int *)map_anonymous(new_pages, PAGE_SIZE, PROT_DATA) = 1;
}

static int open_software_event(const struct blocked_thread *blocked, __u64 config, int leader)
{
	struct perf_event_attr attr = make_sampling_attr(PERF_TYPE_SOFTWARE, config, 1);

	attr.disabled = leader >= 0;
	attr.sample_id_all = 1;
	attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	attr.sample_max_stack = blocked->max_stack;
	return CHECK_SYSCALL(open_group_event(attr, 0, blocked->per_thread ? ANY_CPU : blocked->cpu,
					      leader));
}

static void *run_thread(void *argument)
{
	struct blocked_thread *blocked = argument;

	pin_to_cpu(blocked->cpu);
	blocked->tid = gettid();
	/* The leader owns the ring buffer, so that it outlives the sampling event. */
	blocked->leader = open_software_event(blocked, PERF_COUNT_SW_DUMMY, -1);
	blocked->ring = map_ring(blocked->leader);
	blocked->event = open_software_event(blocked, PERF_COUNT_SW_PAGE_FAULTS, blocked->leader);
	CHECK_SYSCALL(ioctl(blocked->event, PERF_EVENT_IOC_SET_OUTPUT, blocked->leader));
	if (blocked->async)
		CHECK_SYSCALL(fcntl(blocked->event, F_SETFL, O_ASYNC));
	((void (*)(void *, void *))blocked->code)(blocked, take_faults);
	return NULL;
}

static void map_code_and_data(struct blocked_thread *blocked)
{
	blocked->code = map_shared_caller();
	blocked->data = map_anonymous(NULL, PAGE_SIZE, PROT_DATA);
}

/* Return once the thread has been sampled in load_word(). */
static void start_blocked_thread(struct blocked_thread *blocked)
{
	struct uffdio_register range = { .range.len = PAGE_SIZE,
					 .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffd_msg message;

	map_code_and_data(blocked);
	blocked->uffd = CHECK_SYSCALL(syscall(SYS_userfaultfd, O_CLOEXEC));
	range.range.start = ADDRESS(blocked->data);
	CHECK_SYSCALL(ioctl(blocked->uffd, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API }));
	CHECK_SYSCALL(ioctl(blocked->uffd, UFFDIO_REGISTER, &range));

	blocked->thread = start_thread(run_thread, blocked);
	CHECK_SYSCALL(read(blocked->uffd, &message, sizeof(message)));
}

static void resume_and_join(struct blocked_thread *blocked)
{
	close(blocked->uffd);
	EXPECT(!pthread_join(blocked->thread, NULL));
}

/* Drain the ring buffer. Return the number of samples in load_word(), and save the last one. */
static int read_new_samples(struct blocked_thread *blocked)
{
	union {
		struct sample sample;
		struct lost_record lost;
	} record;
	int count = 0;

	while (read_next_record(blocked->ring, &record, sizeof(record))) {
		if (record.lost.header.type == PERF_RECORD_LOST) {
			EXPECT(record.lost.tid == blocked->tid);
			blocked->lost_record_count++;
		} else if (record.sample.ips[1] == (ADDRESS(load_word) & ~THUMB)) {
			EXPECT(record.sample.tid == blocked->tid);
			blocked->sample = record.sample;
			count++;
		}
	}
	return count;
}

/* Return false if the sample is still missing well after its timeout. */
static bool wait_for_sample(struct blocked_thread *blocked)
{
	__u64 deadline = get_time_ns() + 20ULL * TIMEOUT_MS * NS_PER_MS;

	while (!read_new_samples(blocked)) {
		if (get_time_ns() > deadline)
			return false;
		usleep(1000);
	}
	return true;
}

static void close_events(struct blocked_thread *blocked)
{
	EXPECT(!read_new_samples(blocked));
	close(blocked->event);
	close(blocked->leader);
	unmap_ring(blocked->ring);
}

/* The callers of load_word() are take_faults(), @blocked->code, run_thread() and libc. */
static bool has_complete_chain(const struct blocked_thread *blocked)
{
	return count_callers(&blocked->sample) > 3 &&
	       blocked->sample.ips[3] + 1 == ADDRESS(blocked->code) + 8;
}

static void expect_single_sample(struct blocked_thread *blocked)
{
	EXPECT(read_new_samples(blocked) == 1);
	close_events(blocked);
}

static void sample_once(struct blocked_thread *blocked)
{
	start_blocked_thread(blocked);
	resume_and_join(blocked);
	expect_single_sample(blocked);
}

static void check_pending_sample_completes_after_sleep(void)
{
	struct blocked_thread blocked = {};

	do {
		count_attempt();
		sample_once(&blocked);
	} while (!has_complete_chain(&blocked));
}

/* Without userfaultfd the thread does not sleep, though it can still be preempted. */
static void sample_without_sleep(struct blocked_thread *blocked)
{
	map_code_and_data(blocked);
	EXPECT(!pthread_join(start_thread(run_thread, blocked), NULL));
	expect_single_sample(blocked);
}

static void check_per_thread_sample_completes_without_sleep(void)
{
	struct blocked_thread blocked = { .per_thread = true };

	do {
		count_attempt();
		sample_without_sleep(&blocked);
	} while (!has_complete_chain(&blocked));
}

/* Both threads are on CPU 0, so the sampled one has been scheduled out when this one runs. */
static void check_per_thread_sample_is_flushed_on_sleep(void)
{
	struct blocked_thread blocked = { .per_thread = true };

	/* Repeat, as the timer could flush a single sample. */
	for (int i = 0; i < 8; i++) {
		start_blocked_thread(&blocked);
		EXPECT(read_new_samples(&blocked) == 1);
		EXPECT(count_callers(&blocked.sample) == 1);
		resume_and_join(&blocked);
		close_events(&blocked);
	}
}

static void check_sample_with_sigio_is_never_pending(void)
{
	struct blocked_thread blocked = { .async = true };

	for (int i = 0; i < 8; i++) {
		blocked.per_thread = i % 2;
		sample_without_sleep(&blocked);
		EXPECT(count_callers(&blocked.sample) == 1);
		sample_once(&blocked);
		EXPECT(count_callers(&blocked.sample) == 1);
	}
}

static void check_pending_sample_respects_max_stack(void)
{
	struct blocked_thread blocked = { .max_stack = 3 };

	do {
		count_attempt();
		sample_once(&blocked);
	} while (count_callers(&blocked.sample) == 1);
	EXPECT(count_callers(&blocked.sample) == 2);
}

static void check_pending_sample_completes_after_migration(void)
{
	struct blocked_thread blocked = {};
	cpu_set_t other_cpu;

	CPU_ZERO(&other_cpu);
	CPU_SET(1, &other_cpu);
	do {
		count_attempt();
		start_blocked_thread(&blocked);
		EXPECT(!pthread_setaffinity_np(blocked.thread, sizeof(other_cpu), &other_cpu));
		resume_and_join(&blocked);
		expect_single_sample(&blocked);
	} while (!has_complete_chain(&blocked));
}

static void expect_original_timestamp(const struct blocked_thread *blocked, __u64 blocked_time)
{
	EXPECT(blocked->sample.time >= blocked->start_time);
	EXPECT(blocked->sample.time < blocked_time);
}

static void complete_and_check_timestamp(bool advances_reader)
{
	struct blocked_thread blocked = {};

	do {
		__u64 blocked_time;
		bool written;

		count_attempt();
		start_blocked_thread(&blocked);
		blocked_time = get_time_ns();
		written = advances_reader && read_new_samples(&blocked);
		resume_and_join(&blocked);
		EXPECT(read_new_samples(&blocked) == !written);
		close_events(&blocked);
		expect_original_timestamp(&blocked, blocked_time);
	} while (!has_complete_chain(&blocked));
}

static void check_pending_sample_keeps_timestamp(void)
{
	struct blocked_thread blocked = {};
	__u64 blocked_time;

	complete_and_check_timestamp(false);
	complete_and_check_timestamp(true);

	start_blocked_thread(&blocked);
	blocked_time = get_time_ns();
	EXPECT(wait_for_sample(&blocked));
	expect_original_timestamp(&blocked, blocked_time);
	resume_and_join(&blocked);
}

static void check_no_sample_is_lost_on_timeout_or_full_pool(void)
{
	static struct blocked_thread threads[NR_THREADS];

	for (struct blocked_thread *blocked = threads; blocked < threads + NR_THREADS; blocked++)
		start_blocked_thread(blocked);
	for (struct blocked_thread *blocked = threads; blocked < threads + NR_THREADS; blocked++) {
		EXPECT(wait_for_sample(blocked));
		EXPECT(count_callers(&blocked->sample) == 1);
		resume_and_join(blocked);
		close_events(blocked);
	}
}

static void expect_flush_by(void (*action)(struct blocked_thread *), int cpu)
{
	struct blocked_thread blocked = { .cpu = cpu };
	bool written;

	do {
		count_attempt();
		start_blocked_thread(&blocked);
		written = read_new_samples(&blocked);
		action(&blocked);
		EXPECT(read_new_samples(&blocked) == !written);
		EXPECT(count_callers(&blocked.sample) == 1);
		resume_and_join(&blocked);
		close_events(&blocked);
	} while (written);
}

static void disable_event(struct blocked_thread *blocked)
{
	CHECK_SYSCALL(ioctl(blocked->event, PERF_EVENT_IOC_DISABLE, 0));
}

static void disable_group(struct blocked_thread *blocked)
{
	CHECK_SYSCALL(ioctl(blocked->leader, PERF_EVENT_IOC_DISABLE, 0));
}

static void close_event(struct blocked_thread *blocked)
{
	close(blocked->event);
	blocked->event = -1;
}

static void cycle_cpu_offline(struct blocked_thread *blocked)
{
	write_setting(CPU1_ONLINE, 0);
	write_setting(CPU1_ONLINE, 1);
}

static void check_stopping_event_flushes_pending_samples(void)
{
	expect_flush_by(disable_event, 0);
	expect_flush_by(disable_group, 1);
	expect_flush_by(close_event, 1);
	expect_flush_by(cycle_cpu_offline, 1);
}

/* An unrelated event of this thread, whose every sample wakes its readers */
static int wakeup_event;

static void open_wakeup_event(void)
{
	struct perf_event_attr attr =
		make_sampling_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 1);

	attr.sample_type = PERF_SAMPLE_TID;
	attr.disabled = 1;
	attr.wakeup_events = 1;
	wakeup_event = CHECK_SYSCALL(open_event(attr, 0, ANY_CPU));
	map_ring(wakeup_event);
}

static void wake_reader(struct blocked_thread *blocked)
{
	int *page = map_anonymous(NULL, PAGE_SIZE, PROT_DATA);

	CHECK_SYSCALL(ioctl(wakeup_event, PERF_EVENT_IOC_ENABLE, 0));
	*page = 1;
	CHECK_SYSCALL(ioctl(wakeup_event, PERF_EVENT_IOC_DISABLE, 0));
}

/* The flush is asynchronous, so only its time distinguishes it from the timeout. */
static void check_reader_wakeup_flushes_pending_samples(void)
{
	open_wakeup_event();
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++) {
		struct blocked_thread blocked = { .cpu = cpu };
		bool is_flushed_early = false;

		do {
			count_attempt();
			start_blocked_thread(&blocked);
			/* Let a thread on the other CPU go to sleep. */
			usleep(1000);
			if (!read_new_samples(&blocked)) {
				wake_reader(&blocked);
				EXPECT(wait_for_sample(&blocked));
				is_flushed_early = get_time_ns() - blocked.sample.time <
						   TIMEOUT_MS / 2 * NS_PER_MS;
			}
			EXPECT(count_callers(&blocked.sample) == 1);
			resume_and_join(&blocked);
			close_events(&blocked);
		} while (!is_flushed_early);
	}
}

static void disable_and_enable_event(struct blocked_thread *blocked)
{
	disable_event(blocked);
	CHECK_SYSCALL(ioctl(blocked->event, PERF_EVENT_IOC_ENABLE, 0));
}

/* With no @action, the timer flushes. read_new_samples() checks the task of each lost record. */
static void expect_lost_record_after_flush(void (*action)(struct blocked_thread *))
{
	bool is_flushed;

	do {
		struct blocked_thread blocked = { .loses_sample = true };

		count_attempt();
		start_blocked_thread(&blocked);
		CHECK_SYSCALL(ioctl(blocked.leader, PERF_EVENT_IOC_PAUSE_OUTPUT, 0));
		if (action)
			action(&blocked);
		/* A sample that timed out during the pause is lost. */
		is_flushed = wait_for_sample(&blocked);
		EXPECT(!blocked.lost_record_count);
		resume_and_join(&blocked);
		close_events(&blocked);
		EXPECT(blocked.lost_record_count == 1);
	} while (!is_flushed);
}

static void check_lost_record_names_no_foreign_task(void)
{
	open_wakeup_event();
	expect_lost_record_after_flush(disable_and_enable_event);
	expect_lost_record_after_flush(wake_reader);
	expect_lost_record_after_flush(NULL);
}

const struct check pending_sample_checks[] = {
	CHECK(check_pending_sample_completes_after_sleep),
	CHECK(check_per_thread_sample_completes_without_sleep),
	CHECK(check_per_thread_sample_is_flushed_on_sleep),
	CHECK(check_sample_with_sigio_is_never_pending),
	CHECK(check_pending_sample_respects_max_stack),
	CHECK(check_pending_sample_completes_after_migration),
	CHECK(check_pending_sample_keeps_timestamp),
	CHECK(check_no_sample_is_lost_on_timeout_or_full_pool),
	CHECK(check_stopping_event_flushes_pending_samples),
	CHECK(check_reader_wakeup_flushes_pending_samples),
	CHECK(check_lost_record_names_no_foreign_task),
	{}
};
