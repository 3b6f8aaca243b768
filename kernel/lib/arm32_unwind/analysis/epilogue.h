/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of epilogue.c. */
#ifndef _ARM32_UNWIND_EPILOGUE_H
#define _ARM32_UNWIND_EPILOGUE_H

#include <linux/arm32_unwind.h>

/* What a search that found no return has determined about the code after the pc */
enum arm32_search_result {
	SEARCH_ENDLESS_LOOP,	/* it loops for ever and does not write lr */
	SEARCH_IN_PROLOGUE,	/* it saves lr, so the prologue is incomplete */
	SEARCH_THREAD_EXIT,	/* its only path terminates the thread */
	SEARCH_DISPATCH,	/* it contains a computed goto */
	SEARCH_INCONCLUSIVE,
};

bool arm32_find_return(struct arm32_analysis *analysis, bool is_return_address,
		       struct arm32_rule *rule, enum arm32_search_result *search_result);

#endif /* _ARM32_UNWIND_EPILOGUE_H */
