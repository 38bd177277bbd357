/* The ground while `erode` works on it, at one level of detail. */
#ifndef EROSION_LANDSCAPE_H
#define EROSION_LANDSCAPE_H

#include "erosion/field.h"
#include <orograph/kit/drainage.h>

/* What stays the same from level to level. Heights and lengths are in meters. */
typedef struct {
    field ground;         /* the input */
    field hardness, rain; /* inputs; `at` is NULL where there is none */
    float low, high;      /* the range of the input */
    float sea_level;      /* below all ground if there is no sea */
    float relief;         /* of the smoothed ground, from the sea or else from its lowest point */
    float lowstand;       /* how far under the sea rivers cut, before it rises to drown them */
    float talus;          /* the steepest slope of average rock, as a tangent */
    float pace;           /* the strength, up to 1: it scales all that is not the rivers' cutting */
    float sediment, plains;
    double feature_size;
} setting;

typedef struct {
    oro_node *node;
    const setting *setting;
    int32_t level;    /* 0 is the coarsest */
    float spacing;    /* meters */
    float base_level; /* cells at or below it are outlets, and do not change */
    uint64_t seed;    /* of this level */
    field rock;
    field start;       /* the rock as the level began, whose large shapes it keeps */
    field rain;        /* as in setting */
    field erodibility; /* 1 for average rock, 0 for the hardest */
    field water;       /* cells drained, each counted by its rain */
    field spare;       /* for any step's own use */
    drainage drainage;
} landscape;

/* levels.c */

/* Moves on to the next level, or from none to the first. `bend` is 1 for a level twice as fine as
 * the last, and less for a smaller step. */
void enter_level(landscape *land, int64_t width, int64_t height, float bend);

/* Along stretches of the coast, presses the lowest land down into a plain. */
void plane_coast(const landscape *land);

void release_level(landscape *land);

/* streams.c */

/* Chooses each cell's receiver. Water ends in the pits that it meets. */
void route_water(landscape *land);

/* The same, but silts up a share of each pit's depth, and cuts a way out of what is left. */
void drain_pits(landscape *land, float silt);

/* Fills `water`, along the last routes. */
void gather_water(const landscape *land);

/* A stream that drains n cells loses p / (1 + p) of each drop, where p = rate * n^0.45. */
void cut_streams(const landscape *land, float rate);

/* slopes.c */

/* Lets steep rock slide and hollows fill. */
void weather_slopes(landscape *land);

/* Gives back half of what each neighborhood has lost in this level, which raises the ridges. */
void lift_rock(const landscape *land);

/* alluvium.c */

/* The top of the rivers' sediment, from `water`. It lies under the rock wherever there is none. */
field lay_alluvium(const landscape *land);

#endif
