// SPDX-License-Identifier: GPL-2.0
/* Looks up symbols in a Thumb program that has none, or only one. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/arm32_unwind.h>

#include "debug.h"
#include "dso.h"
#include "ehabi-program.h"
#include "ehabi/functions/symbols.h"
#include "machine.h"
#include "map.h"
#include "symbol.h"
#include "tests.h"
#include "thread.h"

#define OFFSET(member)	EHABI_PROGRAM_OFFSET(member)

#define LOAD_ADDRESS	0x400000
#define PID		100
#define REAL_NAME	"exported"

/* The real symbol, if any, starts at middle() and extends over outer(). */
enum variant { WITH_INDEX, NO_INDEX, SIZED_SYMBOL, UNSIZED_SYMBOL, NR_VARIANTS };

static bool has_symbol(struct map *map, u32 offset, const char *name)
{
	struct symbol *sym = map__find_symbol(map, offset);

	pr_debug("%#x: expected %s, got %s\n", offset, name, sym ? sym->name : "no symbol");
	return sym && !strcmp(sym->name, name);
}

static int check_symbols(struct map *map, u32 link_address, enum variant variant)
{
	char leaf[16], middle[16], outer[16];

	snprintf(leaf, sizeof(leaf), "fun_%zx", link_address + OFFSET(leaf));
	snprintf(middle, sizeof(middle), "fun_%zx", link_address + OFFSET(middle));
	snprintf(outer, sizeof(outer), "fun_%zx", link_address + OFFSET(outer));

	if (variant >= SIZED_SYMBOL) {
		struct symbol *sym = symbol__new(OFFSET(middle), OFFSET(index) - OFFSET(middle),
						 STB_GLOBAL, STT_FUNC, REAL_NAME);

		TEST_ASSERT_VAL("cannot allocate a symbol", sym);
		if (variant == UNSIZED_SYMBOL)
			sym->arch_sym = EHABI_SYMBOL_UNSIZED;
		dso__insert_symbol(map__dso(map), sym);
	}

	TEST_ASSERT_VAL("outer()", has_symbol(map, OFFSET(outer.pop_r4_pc),
					      variant == SIZED_SYMBOL ? REAL_NAME : outer));
	TEST_ASSERT_VAL("middle()", has_symbol(map, OFFSET(middle.add_sp_8),
					       variant >= SIZED_SYMBOL ? REAL_NAME : middle));
	TEST_ASSERT_VAL("leaf()", has_symbol(map, OFFSET(leaf.bx_lr), leaf));
	TEST_ASSERT_VAL("a function has two symbols",
			map__find_symbol(map, OFFSET(outer)) ==
			map__find_symbol(map, OFFSET(outer.pop_r4_pc)));
	return TEST_OK;
}

static int map_and_check(char *path, u32 link_address, enum variant variant)
{
	struct dso_id id = dso_id_empty;
	struct machine machine;
	struct map *map = NULL;
	struct thread *thread;
	int ret;

	TEST_ASSERT_VAL("cannot create a machine", !machine__init(&machine, "", HOST_KERNEL_ID));
	thread = machine__findnew_thread(&machine, PID, PID);
	if (thread)
		map = map__new(&machine, LOAD_ADDRESS, sizeof(struct ehabi_program), 0, &id,
			       PROT_EXEC, 0, path, thread);
	ret = map ? check_symbols(map, link_address, variant) : TEST_FAIL;

	map__put(map);
	thread__put(thread);
	machine__exit(&machine);
	return ret;
}

static int run_variant(enum variant variant)
{
	char path[] = "/tmp/ehabi-test-XXXXXX";
	int fd = mkstemp(path), ret = TEST_FAIL;
	struct ehabi_program program;
	u32 link_address;

	TEST_ASSERT_VAL("cannot create the ELF file", fd >= 0);
	ehabi_program__init(&program);
	link_address = le32toh(program.load.p_vaddr);

	/* Without sections, only the entry point shows where the headers end. */
	program.header.e_entry = htole32((link_address + OFFSET(leaf)) | ARM32_THUMB);
	/* A function does not start with padding. */
	program.leaf.nop = program.middle.add_sp_8;
	if (variant != WITH_INDEX)
		program.index_segment.p_type = htole32(PT_NULL);

	if (writen(fd, &program, sizeof(program)) == sizeof(program))
		ret = map_and_check(path, link_address, variant);
	close(fd);
	unlink(path);
	return ret;
}

static int test__ehabi_functions(struct test_suite *test __maybe_unused,
				 int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (int variant = 0; variant < NR_VARIANTS && ret == TEST_OK; variant++)
		ret = run_variant(variant);
	return ret;
}

DEFINE_SUITE("ARM EHABI functions without symbols", ehabi_functions);
