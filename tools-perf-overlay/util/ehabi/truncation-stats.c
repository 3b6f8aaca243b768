// SPDX-License-Identifier: GPL-2.0
/* Counts truncated call chains by cause, and formats one warning for all of them. */
#include "truncation-stats.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/list_sort.h>

#include "util/mutex.h"

/* Causes other than file errors are reported only from this percentage of all chains. */
#define MIN_PERCENT		2

#define MAX_DUMP_SIZE		round_down(USHRT_MAX, sizeof(u64))

/**
 * struct cause_counter - one line of the warning
 * @node: in the list of counters, most recently used first
 * @nr_chains: the number of call chains that @cause has truncated
 * @cause: its path points to @path
 * @path: a copy, as the counter can outlive the dso. Empty if @cause has no path.
 */
struct cause_counter {
	struct list_head node;
	u64 nr_chains;
	struct ehabi_cause cause;
	char path[];
};

static struct mutex lock;
static LIST_HEAD(counters);
static unsigned long long nr_total_chains, nr_truncated_chains;
static bool has_live_chains, has_allocation_failure;

static void __attribute__((constructor)) init_lock(void)
{
	mutex_init(&lock);
}

/* Return NULL on allocation failure. */
static struct cause_counter *findnew_counter(const struct ehabi_cause *cause)
{
	const char *path = cause->path ?: "";
	struct cause_counter *counter;

	list_for_each_entry(counter, &counters, node) {
		if (counter->cause.kind == cause->kind &&
		    counter->cause.dump_size == cause->dump_size &&
		    counter->cause.error_message == cause->error_message &&
		    !strcmp(counter->path, path)) {
			list_move(&counter->node, &counters);
			return counter;
		}
	}

	counter = malloc(sizeof(*counter) + strlen(path) + 1);
	if (counter) {
		*counter = (struct cause_counter) { .cause = *cause };
		counter->cause.path = memcpy(counter->path, path, strlen(path) + 1);
		list_add(&counter->node, &counters);
	}
	has_allocation_failure |= !counter;
	return counter;
}

static void count_chain(const struct ehabi_cause *cause)
{
	struct cause_counter *counter;

	nr_total_chains++;
	if (cause->kind == EHABI_CAUSE_NONE)
		return;

	nr_truncated_chains++;
	counter = findnew_counter(cause);
	if (counter)
		counter->nr_chains++;
}

void ehabi_truncation_stats__add_chain(const struct ehabi_cause *cause)
{
	mutex_lock(&lock);
	/* perf top and perf trace go on to check the chains that they have unwound. */
	has_live_chains |= cause->is_live;
	if (cause->is_live == has_live_chains)
		count_chain(cause);
	mutex_unlock(&lock);
}

/* Add a line with a count of 0: code analysis replaces the index, so no chain is truncated. */
void ehabi_truncation_stats__add_index_error(const char *path, const char *error_message)
{
	struct ehabi_cause cause = {
		.kind = EHABI_CAUSE_INVALID_INDEX,
		.path = path,
		.error_message = error_message,
	};

	mutex_lock(&lock);
	findnew_counter(&cause);
	mutex_unlock(&lock);
}

void ehabi_truncation_stats__set_out_of_memory(void)
{
	mutex_lock(&lock);
	has_allocation_failure = true;
	mutex_unlock(&lock);
}

/* End the line. @remedy applies only to a recording that still has its stack dumps. */
static void print_remedy(const struct ehabi_cause *cause, const char *remedy, FILE *out)
{
	if (!cause->is_live)
		fprintf(out, " %s", remedy);
	fputc('\n', out);
}

static void print_cause(const struct ehabi_cause *cause, FILE *out)
{
	switch (cause->kind) {
	case EHABI_CAUSE_NO_DUMP:
		fprintf(out, "The stack was not dumped.\n");
		break;
	case EHABI_CAUSE_ALTERNATE_STACK:
		fprintf(out, "The chain continues on another stack, which is not in the dump.\n");
		break;
	case EHABI_CAUSE_MAX_DUMP_TOO_SMALL:
		fprintf(out, "The stack exceeds the maximum dump size.\n");
		break;
	case EHABI_CAUSE_DUMP_TOO_SMALL:
		fprintf(out,
			"The stack exceeds the dump size of %u bytes. Record with --call-graph %s,%u.\n",
			cause->dump_size, cause->is_live ? "ehabi" : "dwarf",
			min_t(u32, cause->dump_size * 4, MAX_DUMP_SIZE));
		break;
	case EHABI_CAUSE_PARTIAL_DUMP:
		fprintf(out,
			"The kernel could not copy the whole stack: a page was not faulted in.\n");
		break;
	case EHABI_CAUSE_UNKNOWN_REGISTER:
		fprintf(out, "Unwinding needs a register that was not recorded or saved.\n");
		break;
	case EHABI_CAUSE_INVALID_ADDRESS:
		fprintf(out, "An address is outside all known code, or does not follow a call.\n");
		break;
	case EHABI_CAUSE_GENERATED_CODE:
		fprintf(out, "The chain reaches generated code, which has no backing file.\n");
		break;
	case EHABI_CAUSE_UPROBE:
		fprintf(out,
			"A uprobe has replaced a return address or the pc, and only the kernel knows the original.\n");
		break;
	case EHABI_CAUSE_MISMATCHED_FILE:
		fprintf(out,
			"A call in %s cannot lead to its callee. The file has no recorded build id, and may have been rebuilt.\n",
			cause->path);
		break;
	case EHABI_CAUSE_NO_RULE:
		fprintf(out, "No unwind rule found in %s.", cause->path);
		print_remedy(cause, "Install its debuginfo file to provide .debug_frame.", out);
		break;
	case EHABI_CAUSE_MISSING_VDSO:
		fprintf(out, "The recorded [vdso] is missing.");
		print_remedy(cause, "Copy it with perf archive.", out);
		break;
	case EHABI_CAUSE_UNUSABLE_FILE:
		fprintf(out, "%s %s.", cause->path, cause->error_message);
		print_remedy(cause,
			     "Supply the recorded file with --symfs or perf buildid-cache --add.",
			     out);
		break;
	case EHABI_CAUSE_INVALID_INDEX:
		fprintf(out, "%s %s. Its code was analysed instead.\n", cause->path,
			cause->error_message);
		break;
	case EHABI_CAUSE_UNKNOWN_MAPPINGS:
		fprintf(out,
			"The mappings of the process are unknown: records were lost, or it exited first.\n");
		break;
	case EHABI_CAUSE_FRAME_POINTERS:
		fprintf(out,
			"The kernel followed frame pointers that the code does not keep, so its incorrect frames are hidden. Record with --call-graph ehabi.\n");
		break;
	case EHABI_CAUSE_NONE:
	default:
		break;
	}
}

static bool is_file_error(const struct ehabi_cause *cause)
{
	return cause->kind == EHABI_CAUSE_MISSING_VDSO ||
	       cause->kind == EHABI_CAUSE_UNUSABLE_FILE || cause->kind == EHABI_CAUSE_INVALID_INDEX;
}

/* Sort by descending nr_chains. */
static int compare_counters(void *priv __maybe_unused, const struct list_head *a,
			    const struct list_head *b)
{
	return list_entry(a, struct cause_counter, node)->nr_chains <
	       list_entry(b, struct cause_counter, node)->nr_chains;
}

static double get_percentage(u64 nr_chains)
{
	return nr_total_chains ? 100.0 * nr_chains / nr_total_chains : 0;
}

static void print_warning(FILE *out)
{
	struct cause_counter *counter;
	bool header_printed = false;

	list_sort(NULL, &counters, compare_counters);
	list_for_each_entry(counter, &counters, node) {
		double percentage = get_percentage(counter->nr_chains);

		if (percentage < MIN_PERCENT && !is_file_error(&counter->cause))
			continue;
		if (!header_printed)
			fprintf(out, "%.1f%% of %llu call chains are truncated:\n",
				get_percentage(nr_truncated_chains), nr_total_chains);
		header_printed = true;
		fprintf(out, "%6.1f%%  ", percentage);
		print_cause(&counter->cause, out);
	}
}

/*
 * Return the warning and reset the counters. The caller frees the string, which is empty
 * if there is nothing to report, and NULL on allocation failure. @is_out_of_memory is set if a
 * chain may have been truncated for a cause that the string lacks.
 */
char *ehabi_truncation_stats__flush(bool *is_out_of_memory)
{
	struct cause_counter *counter, *next;
	char *warning = NULL;
	size_t size;
	FILE *out = open_memstream(&warning, &size);

	mutex_lock(&lock);
	if (out) {
		print_warning(out);
		has_allocation_failure |= ferror(out);
		fclose(out);
	}
	*is_out_of_memory = has_allocation_failure || (!warning && nr_truncated_chains);
	has_allocation_failure = false;

	list_for_each_entry_safe(counter, next, &counters, node)
		free(counter);
	INIT_LIST_HEAD(&counters);
	nr_total_chains = 0;
	nr_truncated_chains = 0;
	mutex_unlock(&lock);
	return warning;
}
