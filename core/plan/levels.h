/* Levels of detail. */
#ifndef PLAN_LEVELS_H
#define PLAN_LEVELS_H

#include "compute/evaluation.h"

/* A result of level 0 on another level, whose steps are added if they are new. */
result *on_level(result *source, detail_level level);

/* The last level of a result, up to `coarsest`, that is as fine as a spacing. */
detail_level level_for(const result *source, double spacing, detail_level coarsest);

/* The level of its source that serves a link. */
static inline detail_level level_of_source(const input *in)
{
    return level_for(in->source, in->port.grid.spacing, in->level);
}

static inline detail_level level_of(const step *one)
{
    return (detail_level){one->node.level, one->is_on_shared_level};
}

/* A local step of level 0 again, prepared for another level, but not wired. */
step *prepare_on_level(const step *finest, detail_level level);

#endif
