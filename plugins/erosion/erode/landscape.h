/* The ground while `erode` works on it, at one level of detail. */
#ifndef EROSION_LANDSCAPE_H
#define EROSION_LANDSCAPE_H

#include "erosion/field.h"
#include <orograph/kit/drainage.h>
#include <orograph/math.h>

enum {
    CELLS_A_FEATURE = 8,    /* on the first level */
    FIRST_WASHED_LEVEL = 3, /* from here on nothing is routed */
    RIVER_CELLS = 32        /* the least that a river drains, on any level */
};

/* What stays the same from level to level. Heights and lengths are in meters. */
typedef struct {
    field ground;               /* the input */
    field hardness, rain, keep; /* inputs; `at` is NULL where there is none */
    float low, high;            /* the range of the input */
    float sea_level;            /* below all ground if there is no sea */
    float relief;   /* of the smoothed ground, from the sea or else from its lowest point */
    float lowstand; /* how far under the sea rivers cut, before it rises to drown them */
    float talus;    /* the steepest slope of average rock, as a tangent */
    float pace;     /* the strength, up to 1: it scales all that is not the rivers' cutting */
    float sediment, plains;
    float drain;     /* how far closed basins are raised */
    float outfall;   /* how far under the lowest ground a river may leave the map */
    float hillslope; /* no ridges are made closer than this */
    double feature_size;
} setting;

typedef struct {
    oro_node *node;
    const setting *setting;
    int32_t level;    /* 0 is the coarsest */
    float spacing;    /* meters */
    float base_level; /* cells at or below it are outlets, and do not change */
    uint64_t seed;    /* of this level */
    field ground;     /* the input, on this level; on the last it is not a copy */
    field rock;
    field start;       /* the rock as the level began, whose large shapes it keeps */
    field rain;        /* as in setting */
    field erodibility; /* 1 for average rock, 0 for the hardest */
    field freedom;     /* the share of any lift that a cell takes; `at` is NULL if all take all */
    field leeway;      /* how far each cell may leave the input, if `keep` is given */
    field water;       /* cells drained, each counted by its rain */
    field spare;       /* for any step's own use */
    drainage drainage;
} landscape;

/* Whether a level is worn by wash_slopes, and so takes over the water of the one before. */
static inline bool is_washed(int32_t level)
{
    return level >= FIRST_WASHED_LEVEL;
}

/* From 0 on levels that are coarser than a hillslope to 1 on those far finer, where soil hides what
 * varies in the rock. */
static inline float soil_cover(const landscape *land)
{
    return oro_smoothstepf(1, 6, land->setting->hillslope / land->spacing);
}

/* How much of the bends and patches is left under soil, where they would be lumps. */
static inline float bareness(const landscape *land)
{
    return 1 - 0.8f * soil_cover(land);
}

static inline void swap_in_spare(landscape *land)
{
    const field rock = land->rock;
    land->rock = land->spare;
    land->spare = rock;
}

/* How low the map's edge may be worn. */
static inline float lowest_edge(const landscape *land)
{
    return oro_maxf(land->base_level, land->setting->low - land->setting->outfall);
}

/* wear.c */

/* Leaves the last level in `land`, and returns the top of the sediment, if there is any. */
field wear_all_levels(landscape *land, float strength);

/* settle.c */

/* Finishes `rock`, leaves the mask of streams in `water` and the wear in `spare`, and returns the
 * depth of sediment. `floor` is as wear_all_levels gave it. */
field settle(landscape *land, field floor, double stream_width);

/* levels.c */

enum { WARP_X, WARP_Y, ERODIBILITY, COAST }; /* the noises of a level */

/* One of them along a row: one octave, with a wavelength in cells. It is scratch memory. */
float *noise_row(oro_node *node, const landscape *land, int32_t which, double wavelength,
                 int64_t y);

/* Moves on to the next level, or from none to the first. `bend` is 1 for a level twice as fine as
 * the last, and less for a smaller step. */
void enter_level(landscape *land, int64_t width, int64_t height, float bend);

/* Along stretches of the coast, presses the lowest land down into a plain. */
void plane_coast(const landscape *land);

void release_level(landscape *land);

/* resistance.c */

/* Makes a new level's `erodibility`, and its `freedom` and `leeway` if it has any. */
void find_resistance(landscape *land, int64_t width, int64_t height);

/* streams.c */

/* Chooses each cell's receiver. Water ends in the pits that it meets. */
void route_water(landscape *land);

/* The same, but leads it over each pit's lowest pass, and leaves the cells unsorted. Unless its
 * `at` is NULL, `filled` gets the rock with the pits full. */
void fill_pits(landscape *land, field filled);

/* Routes water, and either silts each pit up or cuts a way out of it. */
void drain_pits(landscape *land, bool silts_up);

/* The rain on each cell of a row. */
void find_rain(const landscape *land, int64_t y, float *restrict into);

/* Fills `water`, along the last routes. */
void gather_water(const landscape *land);

/* A stream that drains n cells loses p / (1 + p) of each drop, where p = rate * n^0.45. */
void cut_streams(const landscape *land, float rate);

/* slopes.c */

/* Lets steep rock slide and hollows fill. */
void weather_slopes(landscape *land);

/* Makes `spare` the rock, and moves its edge along with the cells inside. */
void accept_spare(landscape *land);

/* Gives back a share of what each neighborhood has lost in this level, which raises the ridges. */
void lift_rock(const landscape *land, float share);

/* The mean slope over about so many cells around, in meters a cell. */
void measure_ruggedness(const landscape *land, field into, double cells);

/* hillslopes.c */

/* Moves `water` on by a cell in each step, as it cuts and as the slopes slide and creep. */
void wash_slopes(landscape *land, float strength, int32_t steps);

/* basins.c */

/* On the first level, raises closed basins and lowers the mouths of rivers. */
void drain_basins(landscape *land);

/* keep.c */

/* Turns `leeway` from the most of `keep` in each cell into what it is named. */
void find_leeway(const landscape *land);

/* Brings the rock back within its leeway, if it has any. */
void hold_kept(const landscape *land);

/* Takes the sediment off the kept ground, and thins it nearby. */
void clear_kept(const landscape *land, field floor);

/* stream_mask.c */

/* Turns `water` into the mask of streams. `width` is that of one that drains a square kilometer. */
void trace_streams(landscape *land, double width);

/* alluvium.c */

/* The top of the rivers' sediment, from `water`. It lies under the rock wherever there is none. */
field lay_alluvium(const landscape *land);

#endif
