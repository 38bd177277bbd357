/* What a run takes from the cache and puts into it. Without a cache these do nothing. */
#ifndef ENGINE_CACHE_H
#define ENGINE_CACHE_H

#include "engine/engine.h"

/* Works out the key of every result. */
void cache_open(engine *run);

/* Trims the cache to its size, if the run added to it. */
void cache_close(engine *run);

/* All of a step's wanted results, or none. */
bool cache_load_results(step *one);
void cache_save_results(step *one);

bool cache_load_range(result *raster);
void cache_save_range(result *raster);

/* With caches_everything: whether a writer's files are still as the same writer left them. */
bool cache_has_files_of(step *writer);
void cache_save_files_of(step *writer);

/* The mark that --stage shared has written the selected writers' untiled files. */
bool cache_has_shared_stage(engine *run);
void cache_save_shared_stage(engine *run);

#endif
