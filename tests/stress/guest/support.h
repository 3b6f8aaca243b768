/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <err.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_SIZE	4096
#define KIB		1024
#define MIB		(1024 * KIB)
#define PROT_DATA	(PROT_READ | PROT_WRITE)
#define PROT_CODE	(PROT_READ | PROT_EXEC)
#define PROT_ALL	(PROT_DATA | PROT_EXEC)
#define GUEST_CPUS	2
#define CPU1_ONLINE	"/sys/devices/system/cpu/cpu1/online"

#define THUMB		1
#define CPSR_USER	0x10
#define CPSR_THUMB	0x20

/* Physical addresses on QEMU's virt board. The second is unassigned, so a read aborts. */
#define FLASH_DEVICE	0
#define ABORTING_DEVICE	0x0b000000

/* QEMU's address translation reports the memory type to the walker only with LPAE. */
#ifdef LPAE
#define DETECTS_DEVICE_MEMORY	true
#else
#define DETECTS_DEVICE_MEMORY	false
#endif

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define ADDRESS(pointer) ((__u32)(pointer))

/* Evaluate to the result of @call. Exit if that is -1 or MAP_FAILED. */
#define CHECK_SYSCALL(call) ({					\
	__auto_type result = (call);				\
								\
	if ((long)result == -1)					\
		err(1, "%s:%d", __FILE__, __LINE__);		\
	result;							\
})

/* system.c */
void write_setting(const char *path, long value);
long read_setting(const char *path);
void *map_anonymous(void *addr, size_t size, int prot);
void *map_file(void *addr, size_t size, int prot, const char *path);
void *map_device(void *addr, off_t physical);
void advance_clock(void);
void create_file(const char *path, const void *contents, size_t size);
void touch_pages(const void *start, size_t size);
void flush_code(void *start, size_t size);
void *map_shared_caller(void);
void pin_to_cpu(int cpu);
pid_t fork_with_pdeathsig(void);
void set_credentials(uid_t uid, bool is_dumpable);
void expect_success(pid_t child);
void poke_own_code(void *addr, long word);
pthread_t start_thread(void *(*function)(void *), void *argument);

static inline __u32 get_random_below(__u32 limit)
{
	return (__u32)mrand48() % limit;
}

/* events.c */
struct sample {
	struct perf_event_header header;
	__u64 id;
	__u32 pid, tid;
	__u64 time;
	__u64 nr;
	__u64 ips[PERF_MAX_STACK_DEPTH + 1];	/* PERF_CONTEXT_USER, the pc, its callers */
};

struct perf_event_attr make_sampling_attr(__u32 type, __u64 config, __u64 period);
struct perf_event_attr make_tracepoint_attr(const char *name, __u64 period);
struct perf_event_attr make_uprobe_attr(const char *path, __u64 offset, bool at_return);
int open_group_event(struct perf_event_attr attr, pid_t pid, int cpu, int leader);
int open_event(struct perf_event_attr attr, pid_t pid, int cpu);
struct perf_event_mmap_page *map_ring(int event);
void unmap_ring(struct perf_event_mmap_page *ring);
bool read_next_record(struct perf_event_mmap_page *ring, void *record, size_t max_size);
bool read_next_sample(struct perf_event_mmap_page *ring, struct sample *sample);

/* register_injection.c */
#define INJECTION_TRACEPOINT	"signal/signal_deliver"

void inject_registers(const mcontext_t *regs);
void open_injection_events(void);
void close_injection_events(void);
long sample_registers(const mcontext_t *regs, struct sample *sample);
mcontext_t make_registers(__u32 pc, const void *sp);
void write_signal_frame(void *sp, const mcontext_t *regs);

/* A sample's budget pays for this many frames only in the walker's fast path. */
#define NR_FAST_PATH_FRAMES	100

static inline int count_callers(const struct sample *sample)
{
	return (int)sample->nr - 2;
}

#endif /* SUPPORT_H */
