// SPDX-License-Identifier: GPL-2.0
/* Unwinds synthetic ARM samples with valid and corrupt files. */
#include <endian.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/arm32_unwind.h>
#include <linux/kernel.h>

#include "callchain.h"
#include "debug.h"
#include "dso.h"
#include "ehabi-program.h"
#include "ehabi/backend.h"
#include "ehabi/truncation-stats.h"
#include "env.h"
#include "evsel.h"
#include "machine.h"
#include "map.h"
#include "memswap.h"
#include "sample.h"
#include "tests.h"
#include "thread.h"

#define LOAD_ADDRESS		0x400000
#define STACK_ADDRESS		0xbe000000
#define PID			100
#define MAX_EXTRA_THREADS	3

/* PERF_REG_ARM64_LR, PERF_REG_ARM64_SP and PERF_REG_ARM64_PC */
#define ARM64_LR	30
#define ARM64_SP	31
#define ARM64_PC	32

#define ADDRESS(member)		(LOAD_ADDRESS + EHABI_PROGRAM_OFFSET(member))
#define RETURN_TO_MIDDLE	(ADDRESS(middle.add_sp_8) | ARM32_THUMB)
#define RETURN_TO_OUTER		(ADDRESS(outer.pop_r4_pc) | ARM32_THUMB)

/* A caller's address is the last byte of its call. */
static const u64 expected_chain[] = {
	ADDRESS(leaf.bx_lr), ADDRESS(middle.add_sp_8) - 1, ADDRESS(outer.pop_r4_pc) - 1
};

/* A sample in leaf(), and the other state that a scenario may modify before unwinding */
struct fixture {
	struct ehabi_program program;
	size_t file_size;
	u64 load_address;
	char path[32];
	const char *arch;
	u64 regs[ARM64_PC + 1];
	struct {
		u32 locals[2], middle_r4, middle_lr, outer_r4, outer_lr;
	} __aligned(8) stack;
	struct regs_dump regs_dump;
	struct evsel evsel;
	struct perf_sample sample;
	int max_stack;
	int nr_extra_threads;
	struct thread *thread;
	u64 chain[ARRAY_SIZE(expected_chain) + 1];
	size_t nr_frames;
};

enum variant {
	UNMODIFIED, NO_INDEX, ENTRY_SAVES_NOTHING, ENTRY_LACKS_PAD, ENTRY_FINDS_STALE_LR,
	ENTRY_NEEDS_R4, ENTRY_REFERS_TO_INDEX, INDEX_UNSORTED, INDEX_TOO_LONG,
	FILE_MISSING, FILE_TRUNCATED, FILE_EMPTY, FILE_FOR_X86, FILE_BIG_ENDIAN, FILE_REBUILT,
	LR_FOLLOWS_NO_CALL, NO_PC, ONLY_PC, SP_MISALIGNED, NO_STACK, STACK_TRUNCATED, STACK_SWAPPED,
	PC_IN_NO_MAP, DURING_EXEC, MAX_STACK_2, MAX_STACK_HUGE, CONCURRENT_THREADS,
	I386, ARM64_NATIVE, ARM64_ARM_REGS, ARM64_ALL_REGS, ARM64_OWN_REGS, ARM64_LEAF_CALLER,
	ARM64_DURING_EXEC,
};

/*
 * The result must be the first @nr_expected_frames of expected_chain[]. The warning must
 * contain @expected_warning, or be empty if that is NULL.
 */
static const struct scenario {
	enum variant variant;
	size_t nr_expected_frames;
	const char *expected_warning;
} scenarios[] = {
	{ UNMODIFIED,			3, NULL },
	{ NO_INDEX,			3, NULL },
	{ ENTRY_SAVES_NOTHING,		3, NULL },
	{ ENTRY_LACKS_PAD,		3, NULL },
	{ ENTRY_FINDS_STALE_LR,		2, "No unwind rule found" },
	{ ENTRY_NEEDS_R4,		3, NULL },
	{ ENTRY_REFERS_TO_INDEX,	3, NULL },
	{ INDEX_UNSORTED,		3, "has an unsorted unwind index" },
	{ INDEX_TOO_LONG,		3, "has an unwind index with an invalid size" },
	{ FILE_MISSING,			1, "is missing" },
	{ FILE_TRUNCATED,		1, "is truncated" },
	{ FILE_EMPTY,			1, "is not an ELF file" },
	{ FILE_FOR_X86,			1, "is not for 32-bit ARM" },
	{ FILE_BIG_ENDIAN,		1, "is big-endian" },
	{ FILE_REBUILT,			1, "does not match the recorded build id" },
	{ LR_FOLLOWS_NO_CALL,		1, "does not follow a call" },
	{ NO_PC,			0, NULL },
	{ ONLY_PC,			1, "register that was not recorded" },
	{ SP_MISALIGNED,		1, "does not follow a call" },
	{ NO_STACK,			2, "could not copy" },
	{ STACK_TRUNCATED,		2, "Record with --call-graph dwarf,32" },
	{ STACK_SWAPPED,		3, NULL },
	{ PC_IN_NO_MAP,			1, "outside all known code" },
	{ DURING_EXEC,			1, NULL },
	{ MAX_STACK_2,			2, NULL },
	{ MAX_STACK_HUGE,		3, NULL },
	{ CONCURRENT_THREADS,		3, NULL },
	{ I386,				0, NULL },
	{ ARM64_NATIVE,			0, NULL },
	{ ARM64_ARM_REGS,		3, NULL },
	{ ARM64_ALL_REGS,		3, NULL },
	{ ARM64_OWN_REGS,		3, NULL },
	{ ARM64_LEAF_CALLER,		2, NULL },
	{ ARM64_DURING_EXEC,		0, NULL },
};

#define EXIDX_FINISH		0x80b0b0b0
#define EXIDX_VSP_FROM_R4	0x8094a8b0	/* vsp = r4; pop {r4, lr} */

static void modify_file(struct fixture *fixture, int variant)
{
	struct ehabi_program *program = &fixture->program;

	switch (variant) {
	case NO_INDEX:
		program->index_segment.p_type = htole32(PT_NULL);
		break;
	case ENTRY_SAVES_NOTHING:
		program->index[0].data = htole32(EXIDX_FINISH);
		break;
	case ENTRY_FINDS_STALE_LR:
		fixture->stack.locals[1] = htole32(RETURN_TO_MIDDLE);
		fallthrough;
	case ENTRY_LACKS_PAD:
		program->index[0].data = program->index[1].data;
		break;
	case ENTRY_NEEDS_R4:
		program->index[0].data = htole32(EXIDX_VSP_FROM_R4);
		break;
	case ENTRY_REFERS_TO_INDEX:
		program->index[0].data = 0;
		break;
	case INDEX_UNSORTED:
		program->index[0].function = 0;
		break;
	case INDEX_TOO_LONG:
		program->index_segment.p_filesz = htole32(sizeof(program->index) * 2);
		break;
	case FILE_MISSING:
		unlink(fixture->path);
		break;
	case FILE_TRUNCATED:
		fixture->file_size = EHABI_PROGRAM_OFFSET(outer);
		break;
	case FILE_EMPTY:
		fixture->file_size = 0;
		break;
	case FILE_FOR_X86:
		program->header.e_machine = htole16(EM_386);
		break;
	case FILE_BIG_ENDIAN:
		program->header.e_ident[EI_DATA] = ELFDATA2MSB;
		program->header.e_machine = htobe16(EM_ARM);
		break;
	case FILE_REBUILT:
		program->build_id[0]++;
		break;
	default:
		break;
	}
}

/* Sample the registers @first to @last, with the values of arm64's perf_reg_value(). */
static void set_arm64_regs(struct fixture *fixture, int first, int last)
{
	fixture->arch = "aarch64";
	fixture->regs[ARM64_LR] = fixture->regs[ARM32_LR];
	fixture->regs[ARM64_SP] = fixture->regs[ARM32_SP];
	fixture->regs[ARM64_PC] = fixture->regs[ARM32_PC];
	fixture->regs_dump.mask = GENMASK_ULL(last, first);
	fixture->regs_dump.regs = &fixture->regs[first];
}

static void modify_machine(struct fixture *fixture, int variant)
{
	switch (variant) {
	case I386:
		fixture->arch = "i686";
		break;
	case ARM64_NATIVE:
		set_arm64_regs(fixture, 0, ARM64_PC);
		fixture->regs_dump.abi = PERF_SAMPLE_REGS_ABI_64;
		break;
	case ARM64_ARM_REGS:
		set_arm64_regs(fixture, 0, ARM32_PC);
		break;
	case ARM64_ALL_REGS:
		set_arm64_regs(fixture, 0, ARM64_PC);
		break;
	case ARM64_OWN_REGS:
		set_arm64_regs(fixture, ARM64_LR, ARM64_PC);
		break;
	case ARM64_LEAF_CALLER:
		/* The registers that get_leaf_frame_caller_aarch64() supplies */
		set_arm64_regs(fixture, ARM64_LR, ARM64_LR);
		fixture->regs_dump.cache_mask = BIT_ULL(ARM64_SP) | BIT_ULL(ARM64_PC);
		fixture->regs_dump.cache_regs[ARM64_PC] = fixture->regs[ARM64_PC];
		fixture->sample.user_stack.size = 0;
		fixture->max_stack = 2;
		break;
	case ARM64_DURING_EXEC:
		set_arm64_regs(fixture, 0, ARM64_PC);
		fixture->regs[ARM64_PC] = 0xffff8f2b1c4c;
		break;
	default:
		break;
	}
}

static void modify_sample(struct fixture *fixture, int variant)
{
	switch (variant) {
	case LR_FOLLOWS_NO_CALL:
		fixture->regs[ARM32_LR] = ADDRESS(middle.sub_sp_8) | ARM32_THUMB;
		break;
	case NO_PC:
		fixture->regs_dump.mask &= ~BIT(ARM32_PC);
		break;
	case ONLY_PC:
		fixture->regs_dump.mask = BIT(ARM32_PC);
		fixture->regs_dump.regs = &fixture->regs[ARM32_PC];
		break;
	case SP_MISALIGNED:
		fixture->regs[ARM32_SP]++;
		break;
	case NO_STACK:
		fixture->sample.user_stack.size = 0;
		break;
	case STACK_TRUNCATED:
		fixture->sample.user_stack.size = sizeof(fixture->stack.locals);
		fixture->evsel.core.attr.sample_stack_user = sizeof(fixture->stack.locals);
		break;
	case STACK_SWAPPED:
		fixture->evsel.needs_swap = true;
		mem_bswap_64(&fixture->stack, sizeof(fixture->stack));
		break;
	case DURING_EXEC:
		fixture->sample.cpumode = PERF_RECORD_MISC_KERNEL;
		fallthrough;
	case PC_IN_NO_MAP:
		fixture->load_address /= 2;
		break;
	case MAX_STACK_2:
		fixture->max_stack = 2;
		break;
	case MAX_STACK_HUGE:
		fixture->max_stack = INT_MAX;
		break;
	case CONCURRENT_THREADS:
		fixture->nr_extra_threads = MAX_EXTRA_THREADS;
		break;
	default:
		break;
	}
}

static void init_fixture(struct fixture *fixture)
{
	*fixture = (struct fixture) {
		.file_size = sizeof(fixture->program),
		.load_address = LOAD_ADDRESS,
		.path = "/tmp/ehabi-test-XXXXXX",
		.arch = "armv7l",
		.regs[ARM32_SP] = STACK_ADDRESS,
		.regs[ARM32_LR] = RETURN_TO_MIDDLE,
		.regs[ARM32_PC] = ADDRESS(leaf.bx_lr),
		.stack.locals[1] = htole32(STACK_ADDRESS),
		.stack.middle_lr = htole32(RETURN_TO_OUTER),
		.regs_dump.abi = PERF_SAMPLE_REGS_ABI_32,
		.regs_dump.mask = ARM32_KNOWN_REGS,
		.regs_dump.regs = fixture->regs,
		.evsel.core.attr.sample_stack_user = sizeof(fixture->stack),
		.sample.evsel = &fixture->evsel,
		.sample.user_regs = &fixture->regs_dump,
		.sample.user_stack.data = (char *)&fixture->stack,
		.sample.user_stack.size = sizeof(fixture->stack),
		.max_stack = ARRAY_SIZE(fixture->chain),
	};
	ehabi_program__init(&fixture->program);
}

static int add_frame(struct unwind_entry *entry, void *arg)
{
	struct fixture *fixture = arg;

	if (fixture->nr_frames < ARRAY_SIZE(fixture->chain))
		fixture->chain[fixture->nr_frames++] = entry->ip;
	return 0;
}

static void *get_entries(void *arg)
{
	struct fixture *fixture = arg;
	int nr_frames = ehabi__get_entries(add_frame, fixture, fixture->thread, &fixture->sample,
					   fixture->max_stack, false);

	return nr_frames == (int)fixture->nr_frames ? fixture : NULL;
}

/*
 * Unwind the sample in this thread and in @fixture->nr_extra_threads others. Return true
 * if all get the same chain.
 */
static bool unwind_concurrently(struct fixture *fixture)
{
	struct fixture copies[MAX_EXTRA_THREADS];
	pthread_t threads[MAX_EXTRA_THREADS];
	bool chains_match;
	int nr_started;

	for (nr_started = 0; nr_started < fixture->nr_extra_threads; nr_started++) {
		copies[nr_started] = *fixture;
		if (pthread_create(&threads[nr_started], NULL, get_entries, &copies[nr_started]))
			break;
	}

	chains_match = get_entries(fixture) && nr_started == fixture->nr_extra_threads;
	while (nr_started--) {
		void *result = NULL;

		pthread_join(threads[nr_started], &result);
		chains_match &= result && !memcmp(copies[nr_started].chain, fixture->chain,
						  sizeof(fixture->chain));
	}
	return chains_match;
}

static bool map_and_unwind(struct fixture *fixture)
{
	struct perf_env env = { .arch = (char *)fixture->arch };
	struct dso_id id = dso_id_empty;
	struct machine machine;
	struct map *map = NULL;
	struct build_id bid;
	bool success = false;

	if (machine__init(&machine, "", HOST_KERNEL_ID))
		return false;

	machine.env = &env;
	build_id__init(&bid, (const u8 *)EHABI_PROGRAM_BUILD_ID, sizeof(fixture->program.build_id));
	fixture->thread = machine__findnew_thread(&machine, PID, PID);
	if (fixture->thread)
		map = map__new(&machine, fixture->load_address, sizeof(fixture->program), 0, &id,
			       PROT_EXEC, 0, fixture->path, fixture->thread);
	if (map && !maps__insert(thread__maps(fixture->thread), map)) {
		dso__set_build_id(map__dso(map), &bid);
		success = unwind_concurrently(fixture);
	}

	map__put(map);
	thread__put(fixture->thread);
	machine__exit(&machine);
	return success;
}

static int check_result(const struct scenario *scenario, const struct fixture *fixture,
			const char *warning)
{
	TEST_ASSERT_VAL("cannot allocate the warning", warning);
	pr_debug("scenario %d: %zu frames\n%s", scenario->variant, fixture->nr_frames, warning);

	TEST_ASSERT_VAL("unexpected number of frames",
			fixture->nr_frames == scenario->nr_expected_frames);
	for (size_t i = 0; i < fixture->nr_frames; i++) {
		size_t depth = callchain_param.order == ORDER_CALLEE ?
			       i : fixture->nr_frames - 1 - i;

		TEST_ASSERT_VAL("incorrect frame", fixture->chain[i] == expected_chain[depth]);
	}
	TEST_ASSERT_VAL("unexpected warning",
			scenario->expected_warning ?
			!!strstr(warning, scenario->expected_warning) : !*warning);
	return TEST_OK;
}

static int run_scenario(const struct scenario *scenario)
{
	int fd, ret = TEST_FAIL;
	struct fixture fixture;
	bool is_out_of_memory;
	char *warning;

	init_fixture(&fixture);
	fd = mkstemp(fixture.path);
	TEST_ASSERT_VAL("cannot create the ELF file", fd >= 0);

	modify_file(&fixture, scenario->variant);
	modify_machine(&fixture, scenario->variant);
	modify_sample(&fixture, scenario->variant);
	if (writen(fd, &fixture.program, fixture.file_size) == (ssize_t)fixture.file_size &&
	    map_and_unwind(&fixture)) {
		warning = ehabi_truncation_stats__flush(&is_out_of_memory);
		ret = check_result(scenario, &fixture, warning);
		free(warning);
	}
	close(fd);
	unlink(fixture.path);
	return ret;
}

static int test__ehabi_unwind(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	enum chain_order saved_order = callchain_param.order;
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(scenarios) * 2 && ret == TEST_OK; i++) {
		callchain_param.order = i % 2 ? ORDER_CALLER : ORDER_CALLEE;
		ret = run_scenario(&scenarios[i / 2]);
	}
	callchain_param.order = saved_order;
	return ret;
}

DEFINE_SUITE("ARM EHABI unwinding", ehabi_unwind);
