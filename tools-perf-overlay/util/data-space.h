/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_SPACE_H
#define __PERF_DATA_SPACE_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_session;

u64 perf_session__reserve_header_space(struct perf_session *session, u64 data_size, bool is_full);

#endif /* __PERF_DATA_SPACE_H */
