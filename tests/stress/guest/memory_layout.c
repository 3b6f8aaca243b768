// SPDX-License-Identifier: GPL-2.0
/* Code and stack mappings that are hard to unwind, and random registers that point into them. */
#include "code.h"
#include "random_code.h"
#include "stress.h"

#define CODE_SIZE	(4 * PAGE_SIZE)
#define NR_CALLS	64
#define KERNEL_START	0xb6000000
#define KUSER_HELPERS	0xffff0f60
#define DEVICE		(DETECTS_DEVICE_MEMORY ? ABORTING_DEVICE : FLASH_DEVICE)

/* The kinds of gap page. Each lies between two stack pages. */
enum { NO_ACCESS, EXECUTE_ONLY, HOLE, UNTOUCHED, PAST_END_OF_FILE, DEVICE_PAGE, MORE_STACK };

#define NR_STACK_PAGES	(MORE_STACK + 2)
#define STACK_SIZE	((2 * NR_STACK_PAGES - 1) * PAGE_SIZE)

static void *code, *stack, *spare_page;
static __u32 return_addresses[NR_CALLS];
static mcontext_t cyclic_regs;	/* at a signal frame that restores these registers */

static void *get_stack_page(int index)
{
	return stack + 2 * index * PAGE_SIZE;
}

static void *get_gap_page(int kind)
{
	return get_stack_page(kind) + PAGE_SIZE;
}

static __u32 pick_page_boundary_address(void *pages, size_t size)
{
	return ADDRESS(pages) + PAGE_SIZE * get_random_below(size / PAGE_SIZE + 1) +
	       4 * get_random_below(16) - 48;
}

static __u32 pick_stack_address(void)
{
	return ADDRESS(get_stack_page(get_random_below(NR_STACK_PAGES))) +
	       8 * get_random_below(PAGE_SIZE / 8);
}

/* Return a random value for a register or a stack word. */
static __u32 pick_value(void)
{
	switch (get_random_below(16)) {
	case 0:
		return mrand48();
	case 1:
		return KERNEL_START + 4 * get_random_below(-KERNEL_START / 4);
	case 2:
		return get_random_below(32) - 16;
	case 3:
		return KUSER_HELPERS + 2 * get_random_below(96);
	case 4:
		return pick_page_boundary_address(code, CODE_SIZE) + get_random_below(4);
	case 5 ... 6:
		return pick_page_boundary_address(stack, STACK_SIZE);
	case 7 ... 8:
		return pick_stack_address();
	default:
		return return_addresses[get_random_below(NR_CALLS)];
	}
}

static mcontext_t make_random_registers(void)
{
	__u32 code_address = ADDRESS(code) + get_random_below(CODE_SIZE);
	mcontext_t regs = make_registers(get_random_below(2) ? pick_value() : code_address,
					 (void *)(get_random_below(2) ? pick_value() :
						  pick_stack_address()));

	regs.arm_r3 = pick_value();
	regs.arm_r7 = get_random_below(2) ? pick_value() : regs.arm_sp + 8 * get_random_below(4);
	regs.arm_fp = get_random_below(2) ? pick_value() : regs.arm_sp + 8 * get_random_below(4);
	regs.arm_ip = pick_value();
	regs.arm_lr = pick_value();
	/* The flags and the IT state */
	regs.arm_cpsr |= mrand48() & 0xfe00fc00;
	return regs;
}

static void fill_stack_page(__u32 *words)
{
	for (int i = 0; i < PAGE_SIZE / 4; i++)
		words[i] = get_random_below(16) ? pick_value() :
						  ADDRESS(&words[i - get_random_below(4)]);
	/* A sequence of valid frames makes the unwind cross the end of the page. */
	for (int i = PAGE_SIZE / 4 - get_random_below(PAGE_SIZE / 8); i < PAGE_SIZE / 4; i++)
		words[i] = ADDRESS(after_first_call);

	for (int i = 0; i < 8; i++) {
		__u32 *sp = words + 2 + 2 * get_random_below(PAGE_SIZE / 8 - 16);
		mcontext_t regs = make_random_registers();

		sp[-1] = ADDRESS(sigreturn_trampoline);
		write_signal_frame(sp, &regs);
	}
	cyclic_regs = make_registers(ADDRESS(sigreturn_trampoline), words);
	write_signal_frame(words, &cyclic_regs);
}

void randomize_stack(void)
{
	fill_stack_page(get_stack_page(get_random_below(NR_STACK_PAGES)));
}

/* Half of return_addresses[] point into the random code, and half at the epilogues of code.S. */
void randomize_code(void)
{
	fill_with_mixed_code(code, CODE_SIZE);
	for (int i = 0; i < NR_CALLS / 2; i++) {
		void *call = (void *)(return_addresses[i] & ~THUMB) - 4;

		memcpy(call, i % 2 ? thumb_call : arm_call, 4);
	}
	flush_code(code, CODE_SIZE);
}

static void choose_return_addresses(void)
{
	for (int i = 0; i < NR_CALLS; i++) {
		int kind = get_random_below((epilogues_end - epilogues) / EPILOGUE_PAIR_SIZE);
		int thumb = i % 2;
		const void *call = epilogues + kind * EPILOGUE_PAIR_SIZE +
				   thumb * EPILOGUE_PAIR_SIZE / 2;

		if (i < NR_CALLS / 2)
			call = code + 4 * get_random_below(CODE_SIZE / 4);
		return_addresses[i] = ADDRESS(call) + 4 + thumb;
	}
}

void init_memory_layout(void)
{
	int empty_file = CHECK_SYSCALL(memfd_create("empty", 0));

	code = map_anonymous(NULL, CODE_SIZE, PROT_ALL);
	stack = map_anonymous(NULL, STACK_SIZE, PROT_DATA);
	spare_page = map_anonymous(NULL, PAGE_SIZE, PROT_NONE);
	map_anonymous(get_gap_page(NO_ACCESS), PAGE_SIZE, PROT_NONE);
	fill_with_mixed_code(map_anonymous(get_gap_page(EXECUTE_ONLY), PAGE_SIZE, PROT_DATA),
			     PAGE_SIZE);
	CHECK_SYSCALL(mprotect(get_gap_page(EXECUTE_ONLY), PAGE_SIZE, PROT_EXEC));
	CHECK_SYSCALL(mmap(get_gap_page(PAST_END_OF_FILE), PAGE_SIZE, PROT_ALL,
			   MAP_PRIVATE | MAP_FIXED, empty_file, 0));
	map_device(get_gap_page(DEVICE_PAGE), DEVICE);
	CHECK_SYSCALL(munmap(get_gap_page(HOLE), PAGE_SIZE));

	choose_return_addresses();
	randomize_code();
	fill_stack_page(get_gap_page(MORE_STACK));
	for (int index = 0; index < NR_STACK_PAGES; index++)
		fill_stack_page(get_stack_page(index));
}

/* Briefly make a code or stack page inaccessible, while another thread injects registers. */
void remap_random_page(void)
{
	bool is_code = get_random_below(2);
	void *page = is_code ? code + PAGE_SIZE * get_random_below(CODE_SIZE / PAGE_SIZE) :
			       get_stack_page(get_random_below(NR_STACK_PAGES));
	int prot = is_code ? PROT_ALL : PROT_DATA;

	switch (get_random_below(5)) {
	case 0:
		CHECK_SYSCALL(munmap(page, PAGE_SIZE));
		map_anonymous(page, PAGE_SIZE, prot);
		break;
	case 1:
		CHECK_SYSCALL(mprotect(page, PAGE_SIZE, PROT_NONE));
		CHECK_SYSCALL(mprotect(page, PAGE_SIZE, prot));
		return;
	case 2:
		CHECK_SYSCALL(mremap(page, PAGE_SIZE, PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED,
				     spare_page));
		CHECK_SYSCALL(mremap(spare_page, PAGE_SIZE, PAGE_SIZE,
				     MREMAP_MAYMOVE | MREMAP_FIXED, page));
		return;
	case 3:
		CHECK_SYSCALL(madvise(page, PAGE_SIZE, MADV_DONTNEED));
	}
	if (is_code)
		randomize_code();
	else
		fill_stack_page(page);
}

void run_random_syscall_burst(void)
{
	struct syscall_regs calls[256];

	for (struct syscall_regs *call = calls; call < calls + ARRAY_SIZE(calls); call++) {
		mcontext_t regs = make_random_registers();
		__u32 nr_stubs = (syscall_stubs_end - syscall_stubs) / SYSCALL_STUB_SIZE;
		const char *stub = syscall_stubs + SYSCALL_STUB_SIZE * get_random_below(nr_stubs);

		*call = (struct syscall_regs){ regs.arm_sp, ADDRESS(stub), regs.arm_fp, regs.arm_ip,
					       regs.arm_lr };
	}
	run_syscall_burst(calls, ARRAY_SIZE(calls));
}

void inject_random_registers(void)
{
	mcontext_t regs = make_random_registers();

	inject_registers(get_random_below(32) ? &regs : &cyclic_regs);
}
