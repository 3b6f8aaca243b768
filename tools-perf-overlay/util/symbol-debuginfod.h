/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SYMBOL_DEBUGINFOD_H
#define __PERF_SYMBOL_DEBUGINFOD_H

struct dso;
struct nscookie;
struct symsrc;

int symsrc__init_from_debuginfod(struct symsrc *ss, struct dso *dso, struct nscookie *nsc);

#endif /* __PERF_SYMBOL_DEBUGINFOD_H */
