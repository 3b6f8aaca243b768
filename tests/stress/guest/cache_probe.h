/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CACHE_PROBE_H
#define CACHE_PROBE_H

#include "checks.h"

/* Far from other mappings, whose invalidations would mask a stale rule */
#define CODE_ADDR	((void *)0x21000000)
#define OTHER_CODE_ADDR	((void *)0x21800000)

#define CODE_FILE	"/tmp/code"
#define OTHER_CODE_FILE	"/tmp/other_code"

/* The two versions of the code differ only in the SNIPPET_SIZE bytes at this offset. */
#define SNIPPET_OFFSET	3072

enum code_version { NO_CODE, OLD_CODE, NEW_CODE };

/* The walker caches the rules for these two uses of an address separately. */
enum pc_type { INTERRUPTED_PC, RETURN_ADDRESS, NR_PC_TYPES };

/* The page of code that the functions below operate on: initially CODE_ADDR */
extern void *code_page;

const char *get_snippet(enum code_version version);
const void *get_code(enum code_version version);
void create_code_file(const char *path, enum code_version version);
void map_anonymous_code(enum code_version version);
void map_file_code(enum code_version version);
void map_code(enum code_version version);
void store_snippet(enum code_version version);
void poke_snippet(enum code_version version);
void evict_code(void);

void build_region_table(void);
enum code_version sample_code(enum pc_type pc_type);
enum code_version probe_cache(enum pc_type pc_type);
void expect_hit(enum code_version version);
void expect_miss(void);
void expect_rule(enum code_version version);
void cache_rule(enum code_version version);
void expect_deep_chain(enum code_version version, int word_count);

#endif /* CACHE_PROBE_H */
