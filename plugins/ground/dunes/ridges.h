/* A train of dunes across a steady wind. Every length is in wavelengths. */
#ifndef GROUND_RIDGES_H
#define GROUND_RIDGES_H

#include "common/cubic.h"
#include <orograph/plugin.h>

#define COVERING_SUPPLY 0.72f /* at which no ground is left bare */

#define LONGEST_HORN 0.6f
#define SHORTEST_HORN 0.3f
#define LARGEST_SIZE 1.4f
#define LONGEST_SLIP 0.7f /* in plan, even on falling ground */

enum {
    RIDGES_UPWIND = 3, /* those on each side of the nearest that can reach a place */
    RIDGES_DOWNWIND = 3,
    TRIED_AT_ONCE = 8 /* points of a brink */
};

/* A place or a gradient in the wind's axes. */
typedef struct {
    double downwind, across;
} wind_vector;

/* Points of brinks: the edges between the dunes' backs and their slip faces. */
typedef struct {
    float *offset;     /* downwind of the ridge's own place, before the horns are drawn out */
    float *horn, *sag; /* each 0 in the middle of a crescent, and up to 1 where it meets the next */
    float *size;       /* about 1 */
    float *lead;       /* how much farther downwind its neighbors' slip faces can reach */
    quad *together;    /* the first four again, so that one spline blends them all */
} brink_points;

typedef struct {
    uint64_t seed;
    float height, repose; /* of a usual dune; the slope of a slip face */
    double step;          /* between the points of a brink */

    /* From trace_brinks: for each ridge in turn, `length` points. */
    brink_points points;
    int64_t first_ridge, first_point, length;
} dune_train;

/* What shapes the dunes at each of some places. */
typedef struct {
    int32_t count;
    const double *downwind, *across;
    const float *rise_downwind, *rise_across; /* of the ground beneath */
    const float *supply;                      /* of sand, 0 to 1 */
    const float *riders; /* the height of smaller dunes, to be put on the backs */
} dune_row;

/* Makes the brinks that reach into a rectangle, in scratch memory. */
void trace_brinks(oro_node *node, dune_train *train, wind_vector least, wind_vector most);

/* The depth of sand at places along a line in that rectangle; 0 or less where the ground is bare.
 * `depths` starts as zeros, and has room for whole vectors. */
void sand_depths(const dune_train *train, const dune_row *row, float *depths);

#endif
