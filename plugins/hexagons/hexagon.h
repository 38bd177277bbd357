/* The geometry of pointy-top hexagons of radius 1, whose odd rows shift east.
 *
 * Sides count clockwise on a north-up map from the east one. Side k runs from corner k to k + 1. */
#ifndef HEXAGONS_HEXAGON_H
#define HEXAGONS_HEXAGON_H

#include <orograph/data.h>

/* From the center to a side. */
#define APOTHEM 0.86602540378443864676

/* A tile owns its first three sides, and its neighbors own the rest. */
enum { SIDES = 6, OWN_SIDES = 3 };

typedef struct {
    int32_t column, row;
} hexagon;

/* Cube coordinates; the third is s = -q - r. */
typedef struct {
    int32_t q, r;
} cube;

/* A center or a corner in whole numbers, so that all who share it get the same bits: i counts
 * apothems going east, and j half radii going south. */
typedef struct {
    int32_t i, j;
} knot;

static inline cube cube_of(hexagon h)
{
    return (cube){h.column - (h.row - (h.row & 1)) / 2, h.row};
}

static inline hexagon hexagon_of(cube c)
{
    return (hexagon){c.q + (c.r - (c.r & 1)) / 2, c.r};
}

static inline hexagon hexagon_beside(hexagon h, int32_t side)
{
    static const cube steps[SIDES] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    const cube c = cube_of(h);
    return hexagon_of((cube){c.q + steps[side].q, c.r + steps[side].r});
}

static inline int32_t opposite_side(int32_t side)
{
    return (side + 3) % SIDES;
}

static inline knot center_knot(hexagon h)
{
    return (knot){2 * h.column + 1 + (h.row & 1), 2 + 3 * h.row};
}

/* From the center to a corner. Corner 6 is corner 0. */
static inline knot corner_step(int32_t corner)
{
    static const knot steps[SIDES] = {{1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}, {0, -2}};
    return steps[corner % SIDES];
}

static inline knot corner_knot(hexagon h, int32_t corner)
{
    const knot center = center_knot(h), step = corner_step(corner);
    return (knot){center.i + step.i, center.j + step.j};
}

static inline oro_point knot_point(knot k)
{
    return (oro_point){k.i * APOTHEM, k.j * 0.5, 0};
}

static inline oro_point center_of(hexagon h)
{
    return knot_point(center_knot(h));
}

static inline oro_point corner_of(hexagon h, int32_t corner)
{
    return knot_point(corner_knot(h, corner));
}

/* From the center to that of the neighbor across a side. */
static inline oro_point neighbor_offset(int32_t side)
{
    const knot a = corner_step(side), b = corner_step(side + 1);
    return knot_point((knot){a.i + b.i, a.j + b.j});
}

#endif
