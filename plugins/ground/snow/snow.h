/* What the parts of `snow` share. */
#ifndef GROUND_SNOW_H
#define GROUND_SNOW_H

#include "common/patch.h"
#include "common/ramps.h"

enum { SEED_GUSTS, SEED_DRIFTS, SEED_RIPPLES, SEED_CHUTES, SEED_RUNNELS };

enum {
    AVALANCHE_RUN = 9, /* cells of the middle lattice */
    COMPARED = 13,     /* likewise: two filters of the broad one, and a gradient */
};

#define SUN_LIFT 550 /* meters that the line rises for a cosine of 1 more sunlight */

/* From afar, peaks and valleys stand out farther than the samples show, or a range would be one
 * white blot: so many times as far, and peaks by at most so many meters. */
#define HIDDEN_RELIEF 16
#define HIDDEN_PEAK 700

typedef struct {
    float sun, melt, wind_from, wind, angle;

    /* From prepare. */
    double fine, middle, broad; /* the lattices' cells on this grid */
    gradient sunward, downwind;
    float holding, shedding, sheer; /* as slopes */
    float hidden;                   /* from 0 to 1: how much of the relief lies within a sample */
    float lowest;                   /* meters below the snow line at which the last drift ends */
} snow;

ORO_INLINE float along(gradient g, gradient way)
{
    return g.east * way.east + g.south * way.south;
}

/* From -1 to 1, and x itself near 0. */
ORO_INLINE float saturated(float x)
{
    x = oro_clampf(x, -1e9f, 1e9f);
    return x / sqrtf(1 + x * x);
}

/* Moves a share that lies between 0 and 1, and leaves any other alone. */
ORO_INLINE float frayed(float share, float by)
{
    const float within = held_to(share, 0, 1);
    return share + 4 * within * (1 - within) * by;
}

/* 0 on a slope that keeps all its snow, and 1 on one that keeps none. */
ORO_INLINE float looseness(const snow *s, float slope)
{
    return (slope - s->holding) * (1 / (s->shedding - s->holding));
}

/* What the land around does to the snow, on the middle lattice. */
typedef struct {
    patch gain;     /* the factor by which wind and avalanches change its depth */
    patch wall;     /* the looseness of the whole slope, whatever its ledges */
    patch lowering; /* meters by which shade and chance lower the snow line */
    patch fine;     /* the ground, on the fine lattice */
} setting;

/* setting.c: that which covers `block`. */
setting survey_setting(const snow *s, oro_node *node, patch ground, patch block);

#endif
