// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: print_rules ELF
 *
 * Reads "address is_return_address" lines and prints the rule that the core derives for each:
 * kind, base, offset, whether it is indirect, pc, r7, r11, skip, and the budget that it used.
 */
#include <err.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>

#include <linux/arm32_unwind.h>

static struct arm32_window find_code_segment(const char *path)
{
	Elf32_Phdr *segment;
	size_t nr_segments;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(open(path, O_RDONLY), ELF_C_READ_MMAP, nullptr);
	segment = elf32_getphdr(elf);
	if (!segment || elf_getphdrnum(elf, &nr_segments))
		errx(1, "%s: %s", path, elf_errmsg(-1));
	for (; nr_segments--; segment++)
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			return (struct arm32_window){
				.data = elf_rawfile(elf, nullptr) + segment->p_offset,
				.start = segment->p_vaddr,
				.size = segment->p_filesz,
			};
	errx(1, "%s has no executable PT_LOAD segment", path);
}

int main(int argc, char **argv)
{
	struct arm32_analysis analysis = { .scratch = malloc(arm32_get_scratch_size()) };
	struct arm32_rule rule;
	int is_return_address;
	u32 pc;

	if (argc != 2)
		errx(2, "usage: print_rules ELF");
	analysis.code = find_code_segment(argv[1]);
	while (scanf("%u %d", &pc, &is_return_address) == 2) {
		analysis.budget = ARM32_FULL_BUDGET;
		arm32_analyse(&analysis, pc, is_return_address, &rule);
		printf("%d %d %d %d %d %d %d %d %d\n", rule.kind, rule.base, rule.offset,
		       rule.indirect || rule.index || rule.sp != ARM32_LOC_CFA, rule.pc, rule.r7,
		       rule.r11, rule.skip, ARM32_FULL_BUDGET - analysis.budget);
	}
	free(analysis.scratch);
	return 0;
}
