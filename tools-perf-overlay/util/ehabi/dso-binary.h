/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_DSO_BINARY_H
#define __PERF_EHABI_DSO_BINARY_H

#include "walk.h"

struct map;
struct maps;

/**
 * struct ehabi_maps_walk - a walk that takes its mappings from perf's maps
 * @walk: the walk
 * @maps: the maps of the sampled process
 * @map: the map that corresponds to walk.mapping, or NULL
 * @owns_map: holds a reference to @map. Clear this to take over the reference.
 */
struct ehabi_maps_walk {
	struct ehabi_walk walk;
	struct maps *maps;
	struct map *map;
	bool owns_map;
};

struct ehabi_binary *ehabi__lock_binary(struct map *map);
void ehabi__unlock_binaries(void);

void ehabi_maps_walk__begin(struct ehabi_maps_walk *maps_walk, struct maps *maps);
void ehabi_maps_walk__end(struct ehabi_maps_walk *maps_walk);

#endif /* __PERF_EHABI_DSO_BINARY_H */
