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
    union {
        int32_t segment; /* of the road that it stands by, until it has a kind */
        int32_t kind;    /* which of scatter's it is, once that is chosen */
    };
    float direction; /* in degrees, if it faces a road */
    int32_t tier;    /* which of scatter's spacings it was thrown for */
    float stunting;  /* the share of its size that the cold has cost it */
} dart;

typedef ARRAY(dart) dart_list;

/* An area has its west and north sides, but not its east and south ones. */
static inline bool area_holds(box area, double x, double y)
{
    return x >= area.west && x < area.east && y >= area.north && y < area.south;
}

/* Takes the list's memory, and gives another. */
dart_list sort_by_hash(oro_node *node, dart_list darts);

/* Rounds of darts that leave hardly a gap; and few, which are far quicker and leave some. */
enum { FULL_ROUNDS = 16, LOOSE_ROUNDS = 4 };

/* Adds points no closer than `spacing`, within `area`. */
void add_poisson_darts(oro_node *node, uint64_t seed, box area, double spacing, int32_t rounds,
                       dart_list *darts);

#endif
