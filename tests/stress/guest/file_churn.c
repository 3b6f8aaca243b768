// SPDX-License-Identifier: GPL-2.0
/*
 * Changes files of code and their mappings, while other threads and processes unwind through them.
 * All workers map the same files. The code in these mappings is never executed.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>

#include "code.h"
#include "stress.h"

#define NR_FILES	4
#define NR_MAPPINGS	8

/* Far from the addresses that the kernel chooses, so that nothing else takes an unmapped page */
#define MAPPINGS_START	((void *)0x21000000)

/* The return address in calls_r1, whose frame has two words */
#define RETURN_OFFSET	8

/* Held while a mapping is missing, but not while samples are taken */
static pthread_mutex_t mappings_lock = PTHREAD_MUTEX_INITIALIZER;
static char temporary_path[32];

static void *get_mapping(int index)
{
	return MAPPINGS_START + index * PAGE_SIZE;
}

static const char *get_path(int index)
{
	static const char *const paths[NR_FILES] = {
		"/tmp/churn0", "/tmp/churn1", "/tmp/churn2", "/tmp/churn3",
	};

	return paths[index];
}

static void replace_file(const char *path)
{
	create_file(temporary_path, calls_r1, FRAME_CODE_SIZE);
	CHECK_SYSCALL(rename(temporary_path, path));
}

void init_file_churn(int worker)
{
	snprintf(temporary_path, sizeof(temporary_path), "/tmp/churn-worker%d", worker);
	for (int index = 0; index < NR_FILES; index++)
		replace_file(get_path(index));
	for (int index = 0; index < NR_MAPPINGS; index++)
		map_file(get_mapping(index), PAGE_SIZE, PROT_CODE, get_path(index % NR_FILES));
	advance_clock();
}

static void change_file(const char *path)
{
	int fd = CHECK_SYSCALL(open(path, O_RDWR | O_CLOEXEC));
	void *alias;

	switch (get_random_below(3)) {
	case 0:
		CHECK_SYSCALL(write(fd, calls_r1, FRAME_CODE_SIZE));
		break;
	case 1:
		alias = CHECK_SYSCALL(mmap(NULL, PAGE_SIZE, PROT_DATA, MAP_SHARED, fd, 0));
		CHECK_SYSCALL(munmap(memcpy(alias, calls_r1, FRAME_CODE_SIZE), PAGE_SIZE));
		break;
	default:
		replace_file(path);
	}
	close(fd);
	advance_clock();
}

void change_random_file_mapping(void)
{
	void *mapping = get_mapping(get_random_below(NR_MAPPINGS));
	void *spare_page = get_mapping(NR_MAPPINGS);
	const char *path = get_path(get_random_below(NR_FILES));

	pthread_mutex_lock(&mappings_lock);
	switch (get_random_below(7)) {
	case 0:
		CHECK_SYSCALL(munmap(mapping, PAGE_SIZE));
		[[fallthrough]];
	case 1 ... 2:
		map_file(mapping, PAGE_SIZE, PROT_CODE, path);
		break;
	case 3:
		CHECK_SYSCALL(mprotect(mapping, PAGE_SIZE,
				       get_random_below(2) ? PROT_ALL : PROT_NONE));
		CHECK_SYSCALL(mprotect(mapping, PAGE_SIZE, PROT_CODE));
		break;
	case 4:
		CHECK_SYSCALL(mremap(mapping, PAGE_SIZE, PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED,
				     spare_page));
		CHECK_SYSCALL(mremap(spare_page, PAGE_SIZE, PAGE_SIZE,
				     MREMAP_MAYMOVE | MREMAP_FIXED, mapping));
		break;
	case 5:
		CHECK_SYSCALL(madvise(mapping, PAGE_SIZE, MADV_DONTNEED));
		break;
	default:
		change_file(path);
	}
	pthread_mutex_unlock(&mappings_lock);
}

/* The mapping has private pages, and therefore no region, until it is replaced. */
void patch_file_mapping(void)
{
	pthread_mutex_lock(&mappings_lock);
	poke_own_code(get_mapping(get_random_below(NR_MAPPINGS)), *(const long *)calls_r1);
	pthread_mutex_unlock(&mappings_lock);
}

void reload_library(void)
{
	void *library = dlopen("libm.so.6", RTLD_NOW);

	if (!library)
		errx(1, "%s", dlerror());
	((double (*)(double))dlsym(library, "sin"))(drand48());
	dlclose(library);
}

/* Inject a stack with a run of frames in each of three mappings. */
void sample_file_code(void)
{
	__u32 stack[2 * (NR_FAST_PATH_FRAMES + 2)] = {}, pc = 0;
	mcontext_t regs;

	for (int frame = 0; frame < NR_FAST_PATH_FRAMES; frame++) {
		if (frame % (NR_FAST_PATH_FRAMES / 3 + 1) == 0)
			pc = ADDRESS(get_mapping(get_random_below(NR_MAPPINGS))) + RETURN_OFFSET;
		stack[2 * frame + 1] = pc;
	}
	regs = make_registers(stack[1], stack);
	inject_registers(&regs);
}

/* An injected sample cannot be pending, so only the fast path gives it all of these frames. */
bool is_cached_file_chain(const struct sample *sample)
{
	return sample->ips[1] - ADDRESS(MAPPINGS_START) < NR_MAPPINGS * PAGE_SIZE &&
	       count_callers(sample) == NR_FAST_PATH_FRAMES;
}
