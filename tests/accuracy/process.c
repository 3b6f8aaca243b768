// SPDX-License-Identifier: GPL-2.0
/* Clocks and random numbers are constant, so that a run is deterministic. */
#define _GNU_SOURCE
#include <dirent.h>
#include <elf.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process.h"
#include "recording.h"

#define INTERPRETER	"/lib/ld-linux-armhf.so.3"
/* In the name of a program that the dynamic loader cannot run */
#define STATIC_SUFFIX	".static"
#define STATIC_START	0x00010000U
#define MAX_IMAGE_SIZE	(4U << 20)
#define HEAP_START	0x02000000U
#define MAPPINGS_START	0x08000000U
#define STACK_SIZE	0x00800000U
#define MAX_FILES	256
#define EXCEPTION_SVC	2
/* A Cortex-A7's: half, thumb, fastmult, vfp, edsp, neon, vfpv3, tls, vfpv4, idiv, vfpd32 */
#define HWCAP		0x000fb0d6
#define FPEXC_ENABLE	0x40000000

u8 *process_memory;

static struct page {
	bool mapped;
	const char *file;
	u32 file_start;
} pages[MEMORY_SIZE / PROCESS_PAGE_SIZE];

static const char *root, *file_names[MAX_FILES];
static u32 heap_end = HEAP_START, mappings_end = MAPPINGS_START, entry;
static int exit_status = -1;
static uc_engine *cpu;

static void check_uc_error(uc_err error)
{
	if (error)
		errx(1, "emulator: %s", uc_strerror(error));
}

static void *to_host_pointer(u32 addr)
{
	return process_memory + addr;
}

static const char *to_host_path(const char *path)
{
	static char joined[PATH_MAX];

	snprintf(joined, sizeof(joined), "%s%s", *path == '/' ? root : "", path);
	return joined;
}

static int open_read_only(int dirfd, const char *path)
{
	int fd = openat(dirfd, to_host_path(path), O_RDONLY);

	if (fd >= MAX_FILES)
		errx(1, "%s: fd %d exceeds the limit of %d open files", path, fd, MAX_FILES);
	if (fd >= 0)
		file_names[fd] = realpath(to_host_path(path), nullptr);
	return fd;
}

/* A nonzero @addr is treated as MAP_FIXED. The only hints are for programs that are not PIE. */
static u32 map_memory(u32 addr, u32 size, int fd, off_t offset)
{
	static struct page current_file;

	size = (size + PROCESS_PAGE_SIZE - 1) & -PROCESS_PAGE_SIZE;
	if (!addr) {
		addr = mappings_end;
		mappings_end += size;
	} else {
		memset(to_host_pointer(addr), 0, size);
	}
	if ((u64)addr + size > MEMORY_SIZE)
		errx(1, "a mapping of %u bytes at %#x exceeds MEMORY_SIZE", size, addr);
	if (fd >= 0 && pread(fd, to_host_pointer(addr), size, offset) < 0)
		err(1, "%s", file_names[fd]);
	if (fd >= 0 && !offset) {
		current_file = (struct page){ true, basename(file_names[fd]), addr };
		recording_add_mapping(file_names[fd], addr, size);
	}
	for (u32 page = addr / PROCESS_PAGE_SIZE; page < (addr + size) / PROCESS_PAGE_SIZE; page++)
		pages[page] = fd >= 0 ? current_file : (struct page){ .mapped = true };
	return addr;
}

static u32 set_brk(u32 end)
{
	u32 unmapped = (heap_end + PROCESS_PAGE_SIZE - 1) & -PROCESS_PAGE_SIZE;

	if (end < HEAP_START || end > MAPPINGS_START)
		return heap_end;
	if (end > unmapped)
		map_memory(unmapped, end - unmapped, -1, 0);
	heap_end = end;
	return end;
}

static long fill_memory(u32 addr, int byte, u32 size, long result)
{
	memset(to_host_pointer(addr), byte, size);
	return result;
}

static long do_llseek(int fd, off_t offset, u32 result, int whence)
{
	offset = lseek(fd, offset, whence);
	memcpy(to_host_pointer(result), &offset, sizeof(offset));
	return offset < 0 ? -1 : 0;
}

/* The numbers are those of arch/arm/tools/syscall.tbl. On failure, set errno and return -1. */
static long do_syscall(u32 number, const u32 *arg)
{
	switch (number) {
	case 3:
		return read(arg[0], to_host_pointer(arg[1]), arg[2]);
	case 4:		/* write: discard everything except stderr */
		return arg[0] == STDERR_FILENO ? write(arg[0], to_host_pointer(arg[1]), arg[2]) :
						 arg[2];
	case 6:
		return arg[0] > STDERR_FILENO ? close(arg[0]) : 0;
	case 33:
		return access(to_host_path(to_host_pointer(arg[0])), arg[1]);
	case 45:
		return set_brk(arg[0]);
	case 54:	/* ioctl */
		errno = ENOTTY;
		return -1;
	case 85:
		return readlink(to_host_path(to_host_pointer(arg[0])), to_host_pointer(arg[1]),
				arg[2]);
	case 140:
		return do_llseek(arg[0], (u64)arg[1] << 32 | arg[2], arg[3], arg[4]);
	case 183:
		return getcwd(to_host_pointer(arg[0]), arg[1]) ?
			       (long)strlen(to_host_pointer(arg[0])) + 1 :
			       -1;
	case 191:	/* ugetrlimit: no limit */
		return fill_memory(arg[1], 0xff, 8, 0);
	case 192:
		return map_memory(arg[0], arg[1], arg[3] & MAP_ANONYMOUS ? -1 : (int)arg[4],
			   (off_t)arg[5] * PROCESS_PAGE_SIZE);
	case 217:
		return getdents64(arg[0], to_host_pointer(arg[1]), arg[2]);
	case 248:	/* exit_group */
		exit_status = arg[0];
		return uc_emu_stop(cpu);
	case 322:
		errno = EROFS;
		return arg[2] & O_ACCMODE ? -1 : open_read_only(arg[0], to_host_pointer(arg[1]));
	case 359:	/* pipe2 */
		return pipe(to_host_pointer(arg[0]));
	case 384:	/* getrandom */
		return fill_memory(arg[0], 1, arg[1], arg[1]);
	case 397:
		return statx(arg[0], to_host_path(to_host_pointer(arg[1])), arg[2], arg[3],
			     to_host_pointer(arg[4]));
	case 403:	/* clock_gettime64 */
		return fill_memory(arg[1], 0, 16, 0);
	case 0xf0005:	/* set_tls */
		return uc_reg_write(cpu, UC_ARM_REG_C13_C0_3, arg);
	case 91:	/* munmap */
	case 125:	/* mprotect */
	case 174:	/* rt_sigaction */
	case 175:	/* rt_sigprocmask */
	case 199 ... 202: /* getuid32, getgid32, geteuid32, getegid32 */
	case 186:	/* sigaltstack */
	case 221:	/* fcntl64 */
	case 240:	/* futex */
		return 0;
	}
	errno = EOPNOTSUPP;
	return -1;
}

static void handle_exception(uc_engine *engine, u32 exception, void *unused)
{
	u32 regs[8];
	long result;

	if (exception != EXCEPTION_SVC)
		errx(1, "the program raised exception %u", exception);
	for (int i = 0; i < 8; i++)
		uc_reg_read(engine, UC_ARM_REG_R0 + i, &regs[i]);
	result = do_syscall(regs[7], regs);
	regs[0] = result < 0 ? -errno : result;
	uc_reg_write(engine, UC_ARM_REG_R0, &regs[0]);
}

/* Map the dynamic loader or a static program, and return its entry point. */
static u32 load_executable(const char *path)
{
	int fd = open_read_only(AT_FDCWD, path);
	const Elf32_Phdr *segment;
	Elf32_Ehdr header;
	u32 base, start;

	if (fd < 0 || pread(fd, &header, sizeof(header), 0) != sizeof(header))
		err(1, "%s", to_host_path(path));
	start = map_memory(header.e_type == ET_EXEC ? STATIC_START : 0, MAX_IMAGE_SIZE, fd, 0);
	base = header.e_type == ET_EXEC ? 0 : start;
	segment = to_host_pointer(start + header.e_phoff);
	for (int i = 0; i < header.e_phnum; i++, segment++) {
		u32 addr = base + segment->p_vaddr;

		if (segment->p_type != PT_LOAD || !segment->p_offset)
			continue;
		memset(to_host_pointer(addr), 0, segment->p_memsz + PROCESS_PAGE_SIZE);
		if (pread(fd, to_host_pointer(addr), segment->p_filesz, segment->p_offset) < 0)
			err(1, "%s", path);
	}
	close(fd);
	return base + header.e_entry;
}

static u32 add_string(const char *string)
{
	u32 addr = map_memory(0, strlen(string) + 1, -1, 0);

	memcpy(to_host_pointer(addr), string, strlen(string));
	return addr;
}

/* Return the initial sp. The loader is run as a command, with the program as its argument. */
static u32 build_initial_stack(char **argv)
{
	u32 sp = map_memory(MEMORY_SIZE - STACK_SIZE, STACK_SIZE, -1, 0) + STACK_SIZE -
		 PROCESS_PAGE_SIZE;
	u32 *argc = to_host_pointer(sp), *word = argc + 1;
	/* OPENSSL_armcap declares NEON. Otherwise OpenSSL would probe for it by catching SIGILL. */
	const u32 env_and_auxv[] = {
		0, add_string("OPENSSL_armcap=1"), add_string("HOME=/"), 0,
		AT_PAGESZ, PROCESS_PAGE_SIZE, AT_HWCAP, HWCAP, AT_ENTRY, entry,
		AT_EXECFN, add_string(INTERPRETER),
		AT_RANDOM, add_string("sixteen bytes..."), AT_NULL, 0,
	};

	*word++ = add_string(INTERPRETER);
	for (*argc = 1; *argv; ++*argc)
		*word++ = add_string(*argv++);
	memcpy(word, env_and_auxv, sizeof(env_and_auxv));
	return sp;
}

uc_engine *process_load(const char *root_directory, char **argv)
{
	u32 sp, fpexc = FPEXC_ENABLE;
	uc_hook hook;

	root = root_directory;
	process_memory = mmap(nullptr, MEMORY_SIZE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (process_memory == MAP_FAILED)
		err(1, "mmap");
	entry = load_executable(strstr(*argv, STATIC_SUFFIX) ? *argv : INTERPRETER);
	sp = build_initial_stack(argv);

	check_uc_error(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &cpu));
	check_uc_error(uc_ctl_set_cpu_model(cpu, UC_CPU_ARM_CORTEX_A7));
	check_uc_error(uc_mem_map_ptr(cpu, PROCESS_PAGE_SIZE, MEMORY_SIZE - PROCESS_PAGE_SIZE,
				      UC_PROT_ALL, to_host_pointer(PROCESS_PAGE_SIZE)));
	check_uc_error(uc_reg_write(cpu, UC_ARM_REG_FPEXC, &fpexc));
	check_uc_error(uc_reg_write(cpu, UC_ARM_REG_SP, &sp));
	check_uc_error(uc_hook_add(cpu, &hook, UC_HOOK_INTR, handle_exception, nullptr, 1, 0));
	return cpu;
}

int process_run(void)
{
	check_uc_error(uc_emu_start(cpu, entry, 0, 0, 0));
	return exit_status;
}

bool process_is_mapped(u32 addr)
{
	return addr < MEMORY_SIZE && pages[addr / PROCESS_PAGE_SIZE].mapped;
}

void process_print_address(u32 addr)
{
	const struct page *page = &pages[process_is_mapped(addr) ? addr / PROCESS_PAGE_SIZE : 0];
	const Elf32_Ehdr *header = to_host_pointer(page->file_start);

	printf(" %s+%x", page->file ?: "?",
	       header->e_type == ET_DYN ? addr - page->file_start : addr);
}
