// SPDX-License-Identifier: GPL-2.0
/* Finds the binaries and debug files of the maps in a perf session. */
#include "dso-binary.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <linux/kernel.h>

#include "file-identity.h"
#include "image.h"
#include "truncation-stats.h"
#include "util/build-id.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/mutex.h"
#include "util/namespaces.h"
#include "util/symbol.h"
#include "util/vdso.h"

/* Protects the binary of every dso. Taken before dso__lock(). */
static struct mutex lock;

/* A walk looks up symbols, for which ehabi__find_function() takes the lock again. */
static __thread unsigned int lock_depth;

static void __attribute__((constructor)) init_lock(void)
{
	mutex_init(&lock);
}

static void lock_binaries(void)
{
	if (!lock_depth++)
		mutex_lock(&lock);
}

void ehabi__unlock_binaries(void)
{
	if (!--lock_depth)
		mutex_unlock(&lock);
}

enum image_role {
	IMAGE_CODE,
	IMAGE_DEBUG_INFO,
};

/* Except in the build-id cache, resolve @path in the mount namespace or chroot of @dso. */
static int open_for_dso(struct dso *dso, enum dso_binary_type type, const char *path)
{
	struct nscookie cookie;
	int fd, saved_errno;

	if (type == DSO_BINARY_TYPE__BUILD_ID_CACHE ||
	    type == DSO_BINARY_TYPE__BUILD_ID_CACHE_DEBUGINFO)
		return ehabi__open_regular_file(path);

	nsinfo__mountns_enter(dso__nsinfo(dso), &cookie);
	fd = ehabi__open_regular_file(path);
	saved_errno = errno;
	if (fd < 0 && saved_errno == ENOENT && dso__nsinfo(dso)) {
		char *chroot_path = dso__filename_with_chroot(dso, path);

		if (chroot_path)
			fd = ehabi__open_regular_file(chroot_path);
		free(chroot_path);
	}
	nsinfo__mountns_exit(&cookie);
	errno = saved_errno;
	return fd;
}

static bool has_recorded_build_id(const struct dso *dso, const struct ehabi_image *image)
{
	struct build_id bid;

	if (!dso__has_build_id(dso))
		return true;
	if (!image->build_id_size)
		return false;

	build_id__init(&bid, image->build_id, min_t(size_t, image->build_id_size, BUILD_ID_SIZE));
	return dso__build_id_equal(dso, &bid);
}

/* Set @result and return NULL, or return an error message to print after @path. */
static const char *open_image(struct dso *dso, enum dso_binary_type type, const char *path,
			      enum image_role role, struct ehabi_image **result)
{
	struct ehabi_image *image = NULL;
	const char *error_message = ehabi__load_image(open_for_dso(dso, type, path),
						      role == IMAGE_CODE, &image);

	if (image && !has_recorded_build_id(dso, image)) {
		ehabi_image__delete(image);
		return "does not match the recorded build id";
	}
	*result = image;
	return error_message;
}

/*
 * dso__data_get_fd() is unsuitable: it can return a debug file, which has no code, or a
 * file with a different build id, whose code would give incorrect frames.
 */
static struct ehabi_image *find_image(struct ehabi_binary *binary, struct dso *dso)
{
	static const enum dso_binary_type types[] = {
		DSO_BINARY_TYPE__BUILD_ID_CACHE,
		DSO_BINARY_TYPE__SYSTEM_PATH_DSO,
	};
	struct ehabi_image *image = NULL;
	char path[PATH_MAX];

	for (size_t i = 0; !image && i < ARRAY_SIZE(types); i++) {
		const char *error_message;

		if (dso__read_binary_type_filename(dso, types[i], "", path, sizeof(path)))
			continue;

		/* The error of an existing file is more informative than "is missing". */
		error_message = open_image(dso, types[i], path, IMAGE_CODE, &image);
		if (error_message == ehabi_missing_error && binary->open_error &&
		    binary->open_error != ehabi_missing_error)
			continue;

		free(binary->path);
		binary->path = strdup(path);
		binary->open_error = error_message;
	}
	return image;
}

static bool is_jitted(struct dso *dso)
{
	return !fnmatch("*/jitted-[0-9]*-[0-9]*.so", dso__long_name(dso), 0);
}

/* Return @image, or delete it and return NULL if the file has been replaced. */
static struct ehabi_image *check_identity(struct ehabi_binary *binary, struct dso *dso,
					  struct ehabi_image *image)
{
	enum ehabi_identity identity;

	image->is_generated = is_jitted(dso);
	identity = ehabi_image__identify(image, dso);
	binary->is_unverified = identity == EHABI_IDENTITY_UNKNOWN;
	if (identity != EHABI_IDENTITY_CHANGED)
		return image;

	binary->open_error = "has been replaced since the recording";
	ehabi_image__delete(image);
	return NULL;
}

/* Return the error message of ehabi_sources__init() for an invalid unwind index, or NULL. */
static const char *load_sources(struct ehabi_binary *binary, struct dso *dso)
{
	struct ehabi_image *image = find_image(binary, dso), *debug_image = NULL;
	const char *symbol_path = dso__symsrc_filename(dso);
	const char *index_error;

	if (!image || !check_identity(binary, dso, image))
		return NULL;

	if (symbol_path && binary->path && strcmp(symbol_path, binary->path))
		open_image(dso, dso__symtab_type(dso), symbol_path, IMAGE_DEBUG_INFO, &debug_image);

	/* ehabi_binary__get_error() reports a read error, which affects the whole file. */
	index_error = ehabi_sources__init(&binary->sources, image, debug_image);
	return image->error_message ? NULL : index_error;
}

/* perf renames the vDSO and anonymous memory. */
static enum ehabi_binary_type get_dso_type(struct dso *dso)
{
	const char *name = dso__long_name(dso);

	if (dso__is_vdso(dso))
		return EHABI_BINARY_VDSO;
	if (is_perf_pid_map_name(name))
		return EHABI_BINARY_GENERATED;
	return ehabi__get_binary_type(name);
}

/* Return NULL on allocation failure. */
static struct ehabi_binary *findnew_binary(struct map *map)
{
	struct dso *dso = map__dso(map);
	struct ehabi_binary *binary = dso__ehabi(dso);
	const char *index_error = NULL;

	if (binary)
		return binary;

	binary = ehabi_binary__new(get_dso_type(dso), dso__long_name(dso));
	if (!binary) {
		ehabi_truncation_stats__set_out_of_memory();
		return NULL;
	}

	if (binary->type == EHABI_BINARY_FILE || binary->type == EHABI_BINARY_VDSO) {
		/* Loading the symbols also locates the debug file. */
		map__load(map);
		mutex_lock(dso__lock(dso));
		index_error = load_sources(binary, dso);
		mutex_unlock(dso__lock(dso));
	}
	if (index_error)
		ehabi_truncation_stats__add_index_error(binary->path, index_error);
	dso__set_ehabi(dso, binary);
	return binary;
}

/* Return the binary of @map, or NULL. In either case, call ehabi__unlock_binaries() next. */
struct ehabi_binary *ehabi__lock_binary(struct map *map)
{
	lock_binaries();
	return findnew_binary(map);
}

static void find_mapping(struct ehabi_walk *walk, u32 addr)
{
	struct ehabi_maps_walk *maps_walk = container_of(walk, struct ehabi_maps_walk, walk);
	struct map *map = maps__find(maps_walk->maps, addr);

	if (maps_walk->owns_map)
		map__put(maps_walk->map);
	maps_walk->map = map;
	maps_walk->owns_map = true;
	if (!map)
		return;

	walk->mapping = (struct ehabi_mapping) {
		.start = map__start(map),
		.size = map__end(map) - map__start(map),
		.offset_bias = map__dso_map_ip(map, addr) - addr,
	};
	/* perf inject --jit gives a mapping the mode of its file as its protection. */
	if (map__prot(map) & PROT_EXEC || is_jitted(map__dso(map)))
		walk->mapping.binary = findnew_binary(map);
}

/* Initialize @maps_walk, and lock the binaries until ehabi_maps_walk__end(). */
void ehabi_maps_walk__begin(struct ehabi_maps_walk *maps_walk, struct maps *maps)
{
	*maps_walk = (struct ehabi_maps_walk) { .walk.find_mapping = find_mapping, .maps = maps };
	lock_binaries();
}

void ehabi_maps_walk__end(struct ehabi_maps_walk *maps_walk)
{
	ehabi__unlock_binaries();
	if (maps_walk->owns_map)
		map__put(maps_walk->map);
}
