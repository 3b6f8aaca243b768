// SPDX-License-Identifier: GPL-2.0
/* Prints each entry of a file's unwind index as the backend decodes it, one per line. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>

#include "exidx.h"
#include "image.h"
#include "opcodes.h"

static void print_opcodes(const struct ehabi_opcodes *opcodes)
{
	static const char * const names[] = {
		[EHABI_OP_ADD] = "add",
		[EHABI_OP_POP] = "pop",
		[EHABI_OP_SET] = "set",
		[EHABI_OP_FINISH] = "finish",
		[EHABI_OP_REFUSE] = "refuse",
		[EHABI_OP_INVALID] = "invalid",
	};
	struct ehabi_op op = { .kind = EHABI_OP_ADD };

	for (size_t pos = 0; pos < opcodes->size && op.kind != EHABI_OP_INVALID;) {
		op = ehabi_opcodes__decode(opcodes, &pos);
		printf(" %s:%d", names[op.kind], op.operand);
	}
}

int main(int argc, char **argv)
{
	struct ehabi_image *image = ehabi_image__new(open(argv[1], O_RDONLY));
	struct ehabi_index index;
	const char *error_message;

	ehabi_image__validate_segments(image);
	error_message = image->error_message ?: ehabi_index__init(&index, image);
	if (error_message)
		errx(1, "%s %s", argv[1], error_message);

	for (u32 i = 0; i < index.nr_entries; i++) {
		u32 start_addr = ehabi_index__get_start_addr(&index, i);
		struct ehabi_opcodes opcodes;

		printf("%x", start_addr);
		if (ehabi_index__find_opcodes(&index, start_addr, &opcodes))
			print_opcodes(&opcodes);
		putchar('\n');
	}
	ehabi_image__delete(image);
	return 0;
}
