/* Grids of samples on maps, and how the samples of one lie among those of another. */
#ifndef FILES_LATTICE_H
#define FILES_LATTICE_H

#include "common/earth.h"

typedef struct {
    const oro_georef *system;
    placement at;
    int64_t width, height;
    const char *path; /* of a file that has to do with it, for messages */
} lattice;

/* A rectangle in the columns and rows of a lattice, or in degrees. Empty if left > right. */
typedef struct {
    double left, top, right, bottom;
} box;

lattice lattice_of_source(const oro_source *source);
lattice lattice_of_grid(const oro_grid *grid, const oro_georef *frame, const char *path);
lattice lattice_within(const lattice *whole, oro_rect rect);

/* Where the samples of `of` lie on `on`. */
box footprint(oro_node *node, const lattice *of, const lattice *on);

/* The same for west, south, east and north in degrees. */
box footprint_of_bounds(oro_node *node, const double *bounds, const lattice *on);

/* The samples that a box covers, with `margin` more all round, within a lattice. May be empty. */
oro_rect samples_in(box area, double margin, const lattice *within);

/* Whether every sample of `of` is one of `on`; if so, where its first lies. */
bool is_aligned(oro_node *node, const lattice *of, const lattice *on, int64_t *x, int64_t *y);

/* Transforming is slow and smooth, so it is done at knots and interpolated between them. */
typedef struct {
    oro_point *knots;
    int64_t columns;
} warp;

warp make_warp(oro_node *node, const lattice *from, const lattice *to);

/* Where a sample of `from` lies on `to`. NaN if it has no place there. */
oro_point warped(const warp *w, int64_t x, int64_t y);

/* Whether a place lies within half a cell of a lattice's samples. */
static inline bool is_within(oro_point place, int64_t width, int64_t height)
{
    return place.x >= -0.5 && place.x <= (double)width - 0.5 && place.y >= -0.5 &&
           place.y <= (double)height - 0.5;
}

/* The index of the sample nearest to a place. */
int64_t nearest_sample(oro_point place, int64_t width, int64_t height);

/* The value among samples at a place, by cubics. Beside a NaN it is the nearest sample's. */
float value_between(const float *samples, int64_t width, int64_t height, oro_point place,
                    bool may_overshoot);

#endif
