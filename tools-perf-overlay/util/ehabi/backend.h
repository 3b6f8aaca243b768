/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_BACKEND_H
#define __PERF_EHABI_BACKEND_H

#include <linux/compiler.h>
#include <linux/types.h>

#include "../unwind.h"

struct dso;
struct ip_callchain;
struct perf_env;

#ifdef HAVE_EHABI_UNWIND_SUPPORT
bool ehabi__supports_env(struct perf_env *env);
bool ehabi__supports_sample(struct thread *thread, const struct perf_sample *sample);
int ehabi__get_entries(unwind_entry_cb_t cb, void *arg, struct thread *thread,
		       struct perf_sample *sample, int max_stack, bool best_effort);
u64 ehabi__count_valid_entries(struct thread *thread, const struct ip_callchain *chain);
void ehabi__warn_truncated_chains(void);
void dso__free_ehabi(struct dso *dso);
#else
static inline bool ehabi__supports_env(struct perf_env *env __maybe_unused)
{
	return false;
}

static inline bool ehabi__supports_sample(struct thread *thread __maybe_unused,
					  const struct perf_sample *sample __maybe_unused)
{
	return false;
}

static inline int ehabi__get_entries(unwind_entry_cb_t cb __maybe_unused, void *arg __maybe_unused,
				     struct thread *thread __maybe_unused,
				     struct perf_sample *sample __maybe_unused,
				     int max_stack __maybe_unused, bool best_effort __maybe_unused)
{
	return 0;
}

static inline void ehabi__warn_truncated_chains(void)
{
}

static inline void dso__free_ehabi(struct dso *dso __maybe_unused)
{
}
#endif

#endif /* __PERF_EHABI_BACKEND_H */
