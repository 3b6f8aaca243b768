// SPDX-License-Identifier: GPL-2.0
/* Gets the symbols of a stripped file from the servers in DEBUGINFOD_URLS. */
#include "symbol-debuginfod.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef HAVE_DEBUGINFOD_SUPPORT
#include <elfutils/debuginfod.h>
#endif

#include "debug.h"
#include "dso.h"
#include "namespaces.h"
#include "session.h"
#include "symsrc.h"

#ifdef HAVE_DEBUGINFOD_SUPPORT
/* perf catches SIGINT, so a download has to poll for it. */
static int is_interrupted(struct debuginfod_client *client __maybe_unused, long done __maybe_unused,
			  long total __maybe_unused)
{
	return session_done();
}
#endif

/* Return the path of the debug file in debuginfod's cache, which the caller frees, or NULL. */
static char *download_debug_file(struct dso *dso __maybe_unused)
{
	char *path = NULL;
#ifdef HAVE_DEBUGINFOD_SUPPORT
	struct debuginfod_client *client = debuginfod_begin();
	int fd;

	if (!client)
		return NULL;

	debuginfod_set_progressfn(client, is_interrupted);
	fd = debuginfod_find_debuginfo(client, dso__bid(dso)->data, dso__bid(dso)->size, &path);
	debuginfod_end(client);
	if (fd >= 0)
		close(fd);
	else if (fd != -ENOENT)
		pr_warning("debuginfod cannot get the symbols of %s: %s\n", dso__long_name(dso),
			   strerror(-fd));
#endif
	return path;
}

/*
 * Initialize @ss with a debug file that has a symbol table, or return -1. The caller is in the
 * mount namespace of @dso, through @nsc.
 */
int symsrc__init_from_debuginfod(struct symsrc *ss, struct dso *dso, struct nscookie *nsc)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	char *path;
	int err;

	if (!urls || !*urls || dso__kernel(dso) || !dso__has_build_id(dso))
		return -1;

	/* The cache is in perf's own namespace, like the build-id cache. */
	nsinfo__mountns_exit(nsc);
	path = download_debug_file(dso);
	err = path ? symsrc__init(ss, dso, path, DSO_BINARY_TYPE__BUILD_ID_CACHE_DEBUGINFO) : -1;
	nsinfo__mountns_enter(dso__nsinfo(dso), nsc);

	if (!err && !symsrc__has_symtab(ss)) {
		symsrc__destroy(ss);
		err = -1;
	}
	if (!err && !dso__symsrc_filename(dso))
		dso__set_symsrc_filename(dso, strdup(path));
	free(path);
	return err;
}
