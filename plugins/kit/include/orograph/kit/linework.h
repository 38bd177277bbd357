/* Paths or points as indexed segments, and the areas that closed paths enclose.
 *
 * A path that ends where it starts is an outline. An outline that lies wholly within another is a
 * hole in it, whichever way the two run, and outlines that overlap unite. */
#ifndef OROGRAPH_KIT_LINEWORK_H
#define OROGRAPH_KIT_LINEWORK_H

#include <orograph/kit/buckets.h>

/* A piece of a path, which always has some length; or a loose point, which has none. */
typedef struct {
    oro_point from, to;
    double from_radius, to_radius; /* half of the path's width */
    double along;                  /* meters from the path's start to `from` */
    int32_t line;
} line_segment;

/* A path, or a loose point. */
typedef struct {
    int64_t first, end; /* its segments */
    box bounds;         /* of its middle line */
    int32_t inner_side; /* 1 if the area lies to its right, -1 if to its left, 0 if it is open */
    int32_t owner;      /* the outline that it is a hole in; otherwise its own number */
} polyline;

typedef struct {
    line_segment *segments;
    polyline *lines;
    int64_t segment_count, line_count;
    buckets index;    /* of the segments, with their widths */
    buckets outlines; /* of all lines, if has_outlines */
    bool has_outlines;
} linework;

/* From build: the paths or points on an input. If `holes_share_z`, an outline within another is a
 * hole only if both start at one height. */
linework linework_build(oro_node *node, int32_t input, bool holes_share_z);

/* Whether a place lies within the outlines. On any thread. */
bool linework_encloses(oro_node *node, const linework *work, oro_point place);

/* Adds a segment's crossings to `steps`, which has a number for each sample of `rect`. Once all of
 * an outline's segments are in, the running sum along a row is not 0 within it. */
void linework_cross_rows(const linework *work, int64_t segment, const oro_grid *grid, oro_rect rect,
                         int32_t *steps);

#endif
