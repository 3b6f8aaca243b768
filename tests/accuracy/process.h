/* SPDX-License-Identifier: GPL-2.0 */
/* An armhf process on an emulated CPU, with enough of Linux for one thread that reads files. */
#ifndef PROCESS_H
#define PROCESS_H

#include <linux/types.h>
#include <unicorn/unicorn.h>

#define PROCESS_PAGE_SIZE	4096
#define MEMORY_SIZE		0x40000000U

/* The process's address space, indexed by virtual address */
extern u8 *process_memory;

/* Absolute paths, including argv[0], are resolved relative to @root. */
uc_engine *process_load(const char *root, char **argv);
/* Return the exit status. */
int process_run(void);
bool process_is_mapped(u32 addr);
/* Print " file+address", with the address that objdump would show. */
void process_print_address(u32 addr);

#endif /* PROCESS_H */
