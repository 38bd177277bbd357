/* Sites on a jittered square lattice, and the exact Voronoi cell of each.
 *
 * Sites lie on whole multiples of 1 / LATTICE_STEPS of a square. Every decision about the diagram
 * is therefore made in integers, and four sites on one circle are no special case. */
#ifndef VORONOI_LATTICE_H
#define VORONOI_LATTICE_H

#include <orograph/kit/buckets.h>

enum {
    LATTICE_STEPS = 4096,
    LATTICE_RINGS = 3, /* a cell's neighbors are at most this many squares away */
    POLYGON_SIDES = 56 /* room for all of those, and for four cuts */
};

typedef struct {
    uint64_t seed;
    double cell, jitter;
} lattice;

/* A rectangle of squares. Square (0, 0) has its north-west corner at world zero. */
typedef struct {
    int64_t left, top, columns, rows;
} square_range;

typedef struct {
    int32_t x, y;
} lattice_step;

/* The sites of a range of squares and of the rings around it. */
typedef struct {
    lattice lattice;
    square_range range;
    int64_t stride;
    const lattice_step *offsets; /* within their squares; points at the range's first */
} site_window;

/* Side k runs from corner k to the next, clockwise on a north-up map. */
typedef struct {
    oro_point corner;
    lattice_step square; /* from the cell's own square to that of the site across; 0 on a cut */
} polygon_side;

typedef struct {
    int32_t count;
    polygon_side sides[POLYGON_SIDES];
} polygon;

/* The squares whose cells may come within `reach` of an area. */
square_range lattice_range(const lattice *sites, box area, double reach);

/* How many offsets the window of a range holds. */
int64_t lattice_window_size(square_range range);

/* Fills `offsets`, which must outlive the window. */
site_window lattice_window(const lattice *sites, square_range range, lattice_step *offsets);

/* The same sites, for a range within the window's own. */
site_window window_part(const site_window *window, square_range range);

/* Columns and rows count from the window's first square. z is 0. */
oro_point window_site(const site_window *window, int64_t column, int64_t row);

/* A corner has the same bits in every cell that meets there. */
void window_cell(const site_window *window, int64_t column, int64_t row, polygon *cell);

#endif
