/* What the parts of the lakes node share. */
#ifndef RIVERS_LAKES_H
#define RIVERS_LAKES_H

#include "common/deciding.h"
#include "common/sheet.h"

enum { LAKES_GROUND, LAKES_AT };
enum { LAKES_HEIGHT, LAKES_WATER, LAKES_DEPTH, LAKES_WET, LAKES_SURFACE };
enum { SHORE_WAVES = 4 };

/* A lake to dig. Its shore is a circle with waves of 2, 3, 5 and 8 crests a turn, which crowd
 * together on one side, or it would look like a flower. */
typedef struct {
    oro_point center; /* z is the water's level */
    double radius, depth;
    float cosines[SHORE_WAVES], sines[SHORE_WAVES]; /* of each wave, as shares of the radius */
    float skew_east, skew_south; /* the way to the side on which they lie far apart */
    int32_t lake;                /* the first basin of those that touch it */
} basin;

typedef struct {
    double min_area, min_depth, sea_level, radius, depth, roughness, level;

    double reach;   /* from which a point can change a dug lake */
    float *surface; /* found and flooded lakes: the whole map, with each filled to its level */
    ARRAY(basin) basins;
    buckets basin_index;
} lakes;

/* How far from an area the points must be known, if they have up to this `size`. */
double reach_of_basins(const lakes *l, double size);

/* Each of these three adds the samples under water to `wet`, unless that is NULL. */
void fill_pits(lakes *l, oro_node *node, lake_runs *wet);
void flood_valleys(lakes *l, oro_node *node, lake_runs *wet);
void plan_basins(lakes *l, oro_node *node, lake_runs *wet);

/* Lowers `bed` and raises `surface` to the water's level, where a basin lies. `bed` starts as the
 * ground, and `surface` as minus infinity. */
void dig_basins(const lakes *l, const oro_block *block, oro_view bed, oro_view surface);

#endif
