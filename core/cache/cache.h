/* What an evaluation takes from the caches and puts into them: first that in memory, then the
 * folder. Without either these do nothing. */
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include "compute/evaluation.h"

/* Trims the folder to its size, if the evaluation added to it. */
void cache_close(evaluation *run);

/* All of a step's wanted results, or none. */
bool cache_load_results(step *one);
void cache_save_results(step *one);

/* Replaces geometry with a copy that needs nothing of its maker or its inputs. False for want of
 * memory. */
bool detach_geometry(result *made);

bool cache_load_range(result *raster);
void cache_save_range(result *raster);

/* Whether a step that makes blocks is to be made whole, for the cache's folder. */
bool is_worth_caching(const step *one);

#endif
