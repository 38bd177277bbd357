/* Decides what a run computes, what it keeps whole, and when each thing is freed. */
#ifndef ENGINE_PLAN_H
#define ENGINE_PLAN_H

#include "engine/engine.h"

/* Marks the steps that the selected writers need and the cache does not have. */
void plan_demand(engine *run);

/* Refuses the run if the grids show that a step cannot fit in memory. */
void plan_check_memory(const engine *run);

/* Chooses which rasters to keep, and sets every last use. */
void plan_storage(engine *run);

#endif
