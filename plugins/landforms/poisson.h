/* Poisson-disk points on a lattice anchored at world zero, so that any window can be made alone. */
#ifndef LANDFORMS_POISSON_H
#define LANDFORMS_POISSON_H

#include <orograph/kit/array.h>
#include <orograph/kit/buckets.h>

/* About how many points lie in a square whose side is the spacing. */
#define POISSON_DENSITY 0.62

typedef struct {
    double x, y;
    uint64_t hash; /* random bits of its own */
    int32_t kind;  /* which of scatter's it is, once that is chosen */
} dart;

typedef ARRAY(dart) dart_list;

/* Points no closer than `spacing`, within `area` but not on its east or south side, by
 * rising hash. */
dart_list poisson_darts(oro_node *node, box area, double spacing);

#endif
