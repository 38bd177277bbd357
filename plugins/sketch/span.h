/* The smooth surface within an uneven outline: its best plane, and the rest by mean value
 * coordinates, after Hormann and Floater, "Mean Value Coordinates for Arbitrary Planar Polygons"
 * (2006). Seen from afar, a run of sides counts as one. */
#ifndef SKETCH_SPAN_H
#define SKETCH_SPAN_H

#include <orograph/kit/linework.h>

/* Some sides in a row. Those of several are followed by their two halves, each with its own. */
typedef struct {
    oro_point from, to; /* z is above the plane */
    double sense;       /* the line's inner_side */
    double x, y;        /* the middle of its box */
    double per_size;    /* 1 over the square of that box's diagonal */
    int64_t size;       /* how many runs it is, with all its parts */
} side_run;

typedef struct {
    oro_point middle;
    double east, south; /* the plane's slopes */
    side_run *runs;
    int64_t run_count;
} spanning;

enum { SPAN_BATCH = 64 };

/* From build, for the outline `line` and the holes that `next_line` lists. */
spanning span_outline(oro_node *node, const linework *work, const int32_t *next_line, int32_t line);

/* The heights at up to SPAN_BATCH places, which had best lie close together. */
void span_heights(const spanning *surface, const double *x, const double *y, int32_t count,
                  double *heights);

#endif
