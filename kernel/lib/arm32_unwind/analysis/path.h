/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of path.c. */
#ifndef _ARM32_UNWIND_PATH_H
#define _ARM32_UNWIND_PATH_H

#include "search.h"

enum path_status arm32_follow_block(struct search *search);

#endif /* _ARM32_UNWIND_PATH_H */
