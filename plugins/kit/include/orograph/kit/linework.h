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
    int32_t point; /* the number of `from` among all the input's points */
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
    buckets index; /* of the segments, with their widths */
    bool has_outlines;

    /* If it has. */
    buckets outlines;       /* numbered from the west, and so each after those that hold it */
    int32_t *outline_lines; /* by that number */
    box *runs; /* of an outline, its halves, theirs and so on, each by its middle segment */
} linework;

/* From build: the paths or points on an input. If `holes_share_z`, an outline within another is a
 * hole only if both start at one height. */
linework linework_build(oro_node *node, int32_t input, bool holes_share_z);

/* Bits that say which closed paths are outlines. */
enum {
    LINEWORK_HOLES_SHARE_Z = 1,
    LINEWORK_SPARES_INFIELDS = 2 /* one with a width is a ring road, unless ORO_PATH_OUTLINE */
};

/* The same for just the lines that come within `reach` of the node's area, with their widths. */
linework linework_near(oro_node *node, int32_t input, uint32_t rules, double reach);

/* From prepare: asks for the paths or points whose edges lie within `reach` of the node's area.
 * Outlines must be whole, so all the paths of a map come, unless it is vast. */
void linework_set_reach(oro_port *input, double reach);

/* Whether an input has only pieces of its paths. Lines of the map, such as contours, then enclose
 * nothing. */
bool linework_is_partial(const oro_port *input);

/* 1 within an outline, -1 within a hole, and otherwise 0. On any thread. */
int32_t linework_winding(const linework *work, int32_t line, oro_point place);

/* Whether a place lies within the outlines. On any thread. */
bool linework_encloses(const linework *work, oro_point place);

/* Adds a segment's crossings to `steps`, which has a number for each sample of `rect`. Once all of
 * an outline's segments are in, the running sum along a row is not 0 within it. */
void linework_cross_rows(const linework *work, int64_t segment, const oro_grid *grid, oro_rect rect,
                         int32_t *steps);

#endif
