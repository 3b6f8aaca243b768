/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RANDOM_CODE_H
#define RANDOM_CODE_H

#include <stddef.h>

void fill_with_snippet(void *code, size_t size, const char *snippet);
void fill_with_random_bytes(void *code, size_t size);
void fill_with_library_code(void *code, size_t size);
void fill_with_mixed_code(void *code, size_t size);

#endif /* RANDOM_CODE_H */
