/* The plates are the Voronoi cells of a jittered lattice, seen through a warp. Unless a name says
 * meters, lengths are in plates' cells and heights in units of `relief`. */
#ifndef WORLD_PLATES_H
#define WORLD_PLATES_H

#include "world/pyramid.h"

#include <orograph/kit/buckets.h>

enum {
    SEED_YOUNG,
    SEED_OLD,
    SEED_EAST,
    SEED_SOUTH,
    SEED_CONTINENTS,
    SEED_CRUST,
    SEED_VIGOR,
    SEED_MASSIFS,
    SEED_HILLS
};

/* On a lattice with longer cells than this, borders are too close together to be shown. */
#define COARSEST_BORDERS 0.125

/* The side that two plates share, before the warp. */
typedef struct {
    double x, y, end_x, end_y;
    float east, south, length; /* its direction; the plate on its right rides over the other */
    float closing;             /* how fast the plates meet, from -2 to 2; below 0 they part */
    float breadth;             /* of what rises there, about 1 */
} border;

/* Borders are arcs, which bulge toward the plate that sinks. */
#define DEEPEST_BOW 0.13f

ORO_INLINE float bow_at(const border *side, float along)
{
    const float length = side->length, widest = oro_maxf(length, 0.5f) * oro_maxf(length, 1);
    return oro_maxf(4 * DEEPEST_BOW * along * (length - along) / widest, -DEEPEST_BOW);
}

typedef void border_visitor(void *context, const border *side);

/* Visits at least the borders that touch an area, always in the same order. */
void visit_borders(uint64_t seed, box area, border_visitor *visit, void *context);

/* One part of the warp, SEED_EAST or SEED_SOUTH. A place, plus WARP times that noise, is where it
 * lies among the plates. */
#define WARP 0.27
#define FARTHEST_WARP 0.5

static inline fbm warp_noise(const oro_node *node, int32_t part, double cell)
{
    return (fbm){oro_hash(node->seed, part), 1.2 * cell, 4, 0.45f};
}

/* The borders in the node's area, as paths. `home` is the meters from the world to the plates. */
const oro_paths *trace_borders(oro_node *node, double cell, oro_point home);

/* The large forms of the land. */
typedef struct {
    patch height;
    patch ruggedness; /* the height of the hills that belong on it */
    patch hardness;
} landmass;

/* In both, `land` is the share that is to be above the sea. The lattice's cell is in meters, and is
 * `cell` times a power of two. The crust is above 0 under land, and below -0.26 under the abyss. */
patch find_crust(oro_node *node, double cell, float land, patch lattice);
landmass raise_land(oro_node *node, double cell, float land, patch lattice);

#endif
