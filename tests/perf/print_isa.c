// SPDX-License-Identifier: GPL-2.0
/* For each address on standard input, prints the instruction set from symbols and from code. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>

#include "image.h"
#include "isa.h"

int main(int argc, char **argv)
{
	static const char * const names[] = {
		[EHABI_ISA_ARM] = "a",
		[EHABI_ISA_THUMB] = "t",
		[EHABI_ISA_EITHER] = "either",
	};
	struct ehabi_image *image = ehabi_image__new(open(argv[1], O_RDONLY));
	struct ehabi_isa_map map;
	u32 addr;

	ehabi_image__validate_segments(image);
	if (image->error_message)
		errx(1, "%s %s", argv[1], image->error_message);

	ehabi_isa_map__init(&map, image);
	while (scanf("%x", &addr) == 1)
		printf("%s %s\n", names[ehabi_isa_map__find_isa(&map, addr)],
		       names[ehabi_isa__detect_from_code(image, addr)]);
	ehabi_isa_map__exit(&map);
	ehabi_image__delete(image);
	return 0;
}
