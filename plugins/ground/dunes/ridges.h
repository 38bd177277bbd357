/* A train of dunes across a steady wind. Every length is in wavelengths. */
#ifndef GROUND_RIDGES_H
#define GROUND_RIDGES_H

#include <orograph/plugin.h>

/* A place or a gradient in the wind's axes. */
typedef struct {
    double downwind, across;
} wind_vector;

/* A point of a brink: the edge between a dune's back and its slip face. */
typedef struct {
    float offset;    /* downwind of the ridge's own place, before the horns are drawn out */
    float horn, sag; /* each 0 in the middle of a crescent, and up to 1 where it meets the next */
    float size;      /* about 1 */
} brink_point;

typedef struct {
    uint64_t seed;
    float height, repose; /* of a usual dune; the slope of a slip face */
    double step;          /* between the points of a brink */

    /* From trace_brinks: for each ridge in turn, `length` points. */
    brink_point *points;
    int64_t first_ridge, first_point, length;
} dune_train;

/* What shapes the dunes at one place. */
typedef struct {
    wind_vector at;
    float rise_downwind, rise_across; /* of the ground beneath */
    float supply;                     /* of sand, 0 to 1 */
    float riders;                     /* the height of smaller dunes, to be put on the backs */
} dune_site;

/* The slope of ground on which no dune stands. */
#define STEEPEST_BED 0.3f

/* Makes the brinks that reach into a rectangle, in scratch memory. */
void trace_brinks(oro_node *node, dune_train *train, wind_vector least, wind_vector most);

/* The depth of sand at a place in that rectangle; 0 or less where the ground is bare. */
float sand_depth(const dune_train *train, const dune_site *site);

/* About its mean, for grids that cannot show a dune. */
float mean_sand_depth(const dune_train *train, float supply);

#endif
