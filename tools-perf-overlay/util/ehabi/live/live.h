/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --call-graph ehabi: takes stack dumps, and turns each into a call chain as it arrives.
 *
 * A tool calls ehabi_live__new() after evlist__config(), and ehabi_live__start() after it has
 * mapped the ring buffers. From then on it polls the evlist as usual, but takes the events from
 * ehabi_live__read() or ehabi_live__push(). Events and attributes then look as if the kernel had
 * produced the call chains.
 */
#ifndef __PERF_EHABI_LIVE_H
#define __PERF_EHABI_LIVE_H

#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct ehabi_live;
struct evlist;
struct mmap;
struct record_opts;
union perf_event;

/* A result other than 0 ends ehabi_live__read(), which returns it. */
typedef int (*ehabi_live_event_fn)(union perf_event *event, void *arg);
typedef int (*ehabi_live_push_fn)(struct mmap *map, void *arg, void *buffer, size_t size);

#if defined(HAVE_EHABI_UNWIND_SUPPORT) && (defined(__arm__) || defined(__aarch64__))
#define EHABI_LIVE_SUPPORTED	1
#else
#define EHABI_LIVE_SUPPORTED	0
#endif

#ifdef HAVE_EHABI_UNWIND_SUPPORT
const char *ehabi__get_default_call_graph(void);
u32 ehabi__limit_dwarf_dump_size(u32 dump_size);

int ehabi_live__new(struct ehabi_live **result, struct evlist *evlist, struct record_opts *opts);
int ehabi_live__start(struct ehabi_live *live);
int ehabi_live__read(struct ehabi_live *live, ehabi_live_event_fn deliver, void *arg);
int ehabi_live__push(struct ehabi_live *live, ehabi_live_push_fn push, void *arg);
void ehabi_live__delete(struct ehabi_live *live);
#else
static inline const char *ehabi__get_default_call_graph(void)
{
	return "fp";
}

static inline u32 ehabi__limit_dwarf_dump_size(u32 dump_size)
{
	return dump_size;
}

static inline int ehabi_live__new(struct ehabi_live **result, struct evlist *evlist __maybe_unused,
				  struct record_opts *opts __maybe_unused)
{
	*result = NULL;
	return 0;
}

static inline int ehabi_live__start(struct ehabi_live *live __maybe_unused)
{
	return 0;
}

static inline int ehabi_live__read(struct ehabi_live *live __maybe_unused,
				   ehabi_live_event_fn deliver __maybe_unused,
				   void *arg __maybe_unused)
{
	return 0;
}

static inline int ehabi_live__push(struct ehabi_live *live __maybe_unused,
				   ehabi_live_push_fn push __maybe_unused, void *arg __maybe_unused)
{
	return 0;
}

static inline void ehabi_live__delete(struct ehabi_live *live __maybe_unused)
{
}
#endif

#endif /* __PERF_EHABI_LIVE_H */
