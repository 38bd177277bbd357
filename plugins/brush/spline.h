/* A cubic B-spline from a lattice of knots to a rectangle of samples. Either may be the finer. */
#ifndef BRUSH_SPLINE_H
#define BRUSH_SPLINE_H

#include <orograph/plugin.h>

enum { SPLINE_TAPS = 4, SPLINE_REACH = 2 /* cells */ };

/* Of the blur that the spline itself is, along one axis and in square cells. */
#define SPLINE_VARIANCE (1.0 / 3)

typedef struct {
    int32_t first; /* into `knots` */
    float weights[SPLINE_TAPS];
} spline_taps;

typedef struct {
    int32_t samples, count;
    spline_taps *taps; /* for each sample */
    int64_t *knots;    /* the columns or rows of the lattice that those need, ascending */
} spline_axis;

typedef struct {
    spline_axis x, y;
} spline;

/* All of these give scratch memory. Only the origin and spacing of `lattice` count. */
spline spline_between(oro_node *node, const oro_grid *lattice, const oro_grid *grid, oro_rect rect);

/* A 0 for each knot that is needed. */
oro_view spline_knots(oro_node *node, const spline *s);

/* A value for each sample. */
oro_view spline_evaluate(oro_node *node, const spline *s, oro_view knots);

/* How many of the needed knots come before a column or row of the lattice. */
int32_t knots_before(const spline_axis *axis, double line);

#endif
