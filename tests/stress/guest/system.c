// SPDX-License-Identifier: GPL-2.0
/* Wrappers for system calls that exit on failure. */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "code.h"
#include "support.h"

void write_setting(const char *path, long value)
{
	int fd = open(path, O_WRONLY);

	if (dprintf(fd, "%ld", value) < 0)
		err(1, "%s", path);
	close(fd);
}

long read_setting(const char *path)
{
	FILE *file = fopen(path, "r");
	long value;

	if (!file || fscanf(file, "%ld", &value) != 1)
		err(1, "%s", path);
	fclose(file);
	return value;
}

/* Replace any mapping at @addr. If @addr is NULL, the kernel chooses the address. */
void *map_anonymous(void *addr, size_t size, int prot)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | (addr ? MAP_FIXED : 0);

	return CHECK_SYSCALL(mmap(addr, size, prot, flags, -1, 0));
}

/* Like map_anonymous(), for a private mapping of the file @path. */
void *map_file(void *addr, size_t size, int prot, const char *path)
{
	int fd = CHECK_SYSCALL(open(path, O_RDONLY));

	addr = CHECK_SYSCALL(mmap(addr, size, prot, MAP_PRIVATE | (addr ? MAP_FIXED : 0), fd, 0));
	close(fd);
	return addr;
}

void *map_device(void *addr, off_t physical)
{
	int fd = CHECK_SYSCALL(open("/dev/mem", O_RDONLY | O_SYNC));

	CHECK_SYSCALL(mmap(addr, PAGE_SIZE, PROT_READ, MAP_SHARED | MAP_FIXED, fd, physical));
	close(fd);
	return addr;
}

/* The walker caches rules by file only once the file's ctime is more than 2 seconds old. */
void advance_clock(void)
{
	struct timespec time;

	CHECK_SYSCALL(clock_gettime(CLOCK_REALTIME, &time));
	time.tv_sec += 3;
	CHECK_SYSCALL(clock_settime(CLOCK_REALTIME, &time));
}

/* Give @path a new inode. */
void create_file(const char *path, const void *contents, size_t size)
{
	int fd;

	unlink(path);
	fd = CHECK_SYSCALL(open(path, O_WRONLY | O_CREAT | O_EXCL, 0755));
	CHECK_SYSCALL(write(fd, contents, size));
	close(fd);
}

/* Make the pages present, so that a sample can read them. */
void touch_pages(const void *start, size_t size)
{
	for (size_t offset = 0; offset < size; offset += PAGE_SIZE)
		__atomic_load_n((const char *)start + offset, __ATOMIC_RELAXED);
}

/* Make the cacheflush system call. */
void flush_code(void *start, size_t size)
{
	__builtin___clear_cache(start, start + size);
}

/* Return a copy of calls_r1 in shared memory, which keeps its contents under MADV_DONTNEED. */
void *map_shared_caller(void)
{
	void *code =
		CHECK_SYSCALL(mmap(NULL, PAGE_SIZE, PROT_ALL, MAP_SHARED | MAP_ANONYMOUS, -1, 0));

	memcpy(code, calls_r1, FRAME_CODE_SIZE);
	flush_code(code, FRAME_CODE_SIZE);
	return code;
}

void pin_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	CHECK_SYSCALL(sched_setaffinity(0, sizeof(set), &set));
}

static void set_pdeathsig(pid_t parent)
{
	CHECK_SYSCALL(prctl(PR_SET_PDEATHSIG, SIGKILL));
	if (getppid() != parent)
		_exit(1);
}

/* Kill the child when its parent exits. An orphan would keep the test's output pipe open. */
pid_t fork_with_pdeathsig(void)
{
	pid_t parent = getpid(), child = CHECK_SYSCALL(fork());

	if (!child)
		set_pdeathsig(parent);
	return child;
}

/* Change only this thread's uid: the C library would signal other threads, even during exec. */
void set_credentials(uid_t uid, bool is_dumpable)
{
	pid_t parent = getppid();

	/* setuid() clears both the dumpable flag and the parent-death signal. */
	CHECK_SYSCALL(syscall(SYS_setuid32, uid));
	CHECK_SYSCALL(prctl(PR_SET_DUMPABLE, is_dumpable));
	set_pdeathsig(parent);
}

void expect_success(pid_t child)
{
	int status;

	CHECK_SYSCALL(waitpid(child, &status, 0));
	if (status)
		errx(1, "child %d exited with wait status %#x", child, status);
}

/* Have a child write @word with ptrace(). A read-only mapping gets a private copy of the page. */
void poke_own_code(void *addr, long word)
{
	pid_t tracee = gettid(), tracer = fork_with_pdeathsig();

	if (!tracer) {
		CHECK_SYSCALL(ptrace(PTRACE_SEIZE, tracee, NULL, NULL));
		CHECK_SYSCALL(ptrace(PTRACE_INTERRUPT, tracee, NULL, NULL));
		CHECK_SYSCALL(waitpid(tracee, NULL, __WALL));
		CHECK_SYSCALL(ptrace(PTRACE_POKETEXT, tracee, addr, word));
		_exit(0);
	}
	expect_success(tracer);
}

pthread_t start_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, argument))
		errx(1, "pthread_create() failed");
	return thread;
}
