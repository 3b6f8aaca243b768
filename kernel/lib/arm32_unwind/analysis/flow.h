/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of flow.c. */
#ifndef _ARM32_UNWIND_FLOW_H
#define _ARM32_UNWIND_FLOW_H

#include "search.h"

enum path_status arm32_follow_branch(struct search *search, u32 pc, const struct arm32_insn *insn);
enum path_status arm32_follow_jump(struct search *search, u32 pc, const struct arm32_insn *insn);
enum path_status arm32_follow_table(struct search *search, u32 pc, const struct arm32_insn *insn);
enum path_status arm32_follow_fallthrough(struct search *search);
enum path_status arm32_accept_return(struct search *search, const struct arm32_rule *rule);
bool arm32_make_popped_lr_rule(struct search *search, struct arm32_rule *rule);

#endif /* _ARM32_UNWIND_FLOW_H */
