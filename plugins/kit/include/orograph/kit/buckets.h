/* A spatial index of boxes: which of many craters or river segments reach into this block? */
#ifndef OROGRAPH_KIT_BUCKETS_H
#define OROGRAPH_KIT_BUCKETS_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* A rectangle of the world, in meters, edges included. Its sides are finite. */
typedef oro_box box;

/* Uniform squares, each of which lists the boxes that reach into it. Those along its edges go on
 * without end. */
typedef struct {
    double west, north, per_meter;
    int64_t columns, rows;
    int64_t first;               /* its first square among all */
    int64_t parent, column, row; /* the grid and the square that it divides */
    box bounds;                  /* of its members */
} bucket_grid;

/* The first grid covers all. A square in which small boxes crowd is divided by a later one, so a
 * far stray box costs the rest nothing. */
typedef struct {
    const box *boxes;
    box bounds;
    bucket_grid *grids;
    int64_t grid_count, square_count;
    int64_t *starts;  /* square_count + 1 entries into members */
    int32_t *members; /* those of a divided square start with its grid's number, negated */
} buckets;

/* Numbers of boxes, ascending. */
typedef struct {
    int32_t *items;
    int64_t count;
} bucket_hits;

/* Indexes fewer than 2^31 boxes, or none, in linear time and memory. They must outlive
 * the index. */
buckets buckets_build(oro_node *node, const box *boxes, int64_t count);

/* The boxes that meet `area`, each once and in order, in scratch memory. On any thread. */
bucket_hits buckets_find(oro_node *node, const buckets *index, box area);

/* The squares that a box reaches into, the last ones included. */
typedef struct {
    int64_t left, top, right, bottom;
} bucket_squares;

/* A search that gives one box at a time, so that it can stop early where boxes are heaped. */
typedef struct {
    const buckets *index;
    box area;
    int64_t end;
    const bucket_grid *grid;
    bucket_squares squares;    /* of that grid */
    int64_t x, y, first, next; /* its square, and the members that are left there */
} bucket_walk;

/* Starts on the boxes that meet `area` and are numbered below `end`. */
bucket_walk buckets_walk(const buckets *index, box area, int64_t end);

/* Gives each once, and then -1. For an area that is a point their numbers fall. */
int32_t buckets_next(bucket_walk *walk);

/* Gives back an index's memory early, but not its boxes. */
void buckets_release(oro_node *node, const buckets *index);

/* All within `reach` of the segment from a to b. Give a twice for a point. */
static inline box box_around(oro_point a, oro_point b, double reach)
{
    return (box){(a.x < b.x ? a.x : b.x) - reach, (a.y < b.y ? a.y : b.y) - reach,
                 (a.x > b.x ? a.x : b.x) + reach, (a.y > b.y ? a.y : b.y) + reach};
}

/* From the first sample of a rectangle to its last. */
static inline box box_of_rect(const oro_grid *grid, oro_rect rect)
{
    return (box){oro_grid_x(grid, rect.x), oro_grid_y(grid, rect.y),
                 oro_grid_x(grid, rect.x + rect.width - 1),
                 oro_grid_y(grid, rect.y + rect.height - 1)};
}

static inline box box_union(box a, box b)
{
    return (box){a.west < b.west ? a.west : b.west, a.north < b.north ? a.north : b.north,
                 a.east > b.east ? a.east : b.east, a.south > b.south ? a.south : b.south};
}

/* Turned inside out if the two do not meet. */
static inline box box_overlap(box a, box b)
{
    return (box){a.west > b.west ? a.west : b.west, a.north > b.north ? a.north : b.north,
                 a.east < b.east ? a.east : b.east, a.south < b.south ? a.south : b.south};
}

static inline box box_grown(box area, double by)
{
    return (box){area.west - by, area.north - by, area.east + by, area.south + by};
}

static inline bool box_holds(box outer, box inner)
{
    return outer.west <= inner.west && outer.north <= inner.north && outer.east >= inner.east &&
           outer.south >= inner.south;
}

static inline bool boxes_meet(box a, box b)
{
    return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

#endif
