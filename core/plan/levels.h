/* Levels of detail. */
#ifndef PLAN_LEVELS_H
#define PLAN_LEVELS_H

#include "compute/evaluation.h"

/* A result of level 0 on another level, whose steps are added if they are new. */
result *on_level(result *source, detail_level level);

/* The level of its source that serves a link. */
detail_level level_of_source(const input *in);

static inline detail_level level_of(const step *one)
{
    return (detail_level){one->node.level, one->is_on_shared_level};
}

#endif
