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

/* A rectangle in the columns and rows of a lattice. Empty if left > right. */
typedef struct {
    double left, top, right, bottom;
} box;

static inline box box_of(const lattice *l)
{
    return (box){0, 0, (double)l->width - 1, (double)l->height - 1};
}

static inline box box_around(box a, box b)
{
    return (box){oro_min(a.left, b.left), oro_min(a.top, b.top), oro_max(a.right, b.right),
                 oro_max(a.bottom, b.bottom)};
}

/* That of a source with no place is counted in samples. */
lattice lattice_of_source(const oro_source *source);
lattice lattice_of_grid(const oro_grid *grid, const oro_georef *frame, const char *path);
lattice lattice_within(const lattice *whole, oro_rect rect);
oro_point middle_of(const lattice *l);

/* The columns in one turn of the globe, if the lattice has them all; else 0. */
int64_t columns_around(const lattice *l);

/* Where the samples of `of` lie on `on`. */
box footprint(oro_node *node, const lattice *of, const lattice *on);

/* The same for west, south, east and north in a system, or with NULL in degrees. */
box footprint_of_bounds(oro_node *node, const double *bounds, const oro_georef *system,
                        const lattice *on);

/* The samples that a box covers, with `margin` more all round, within a lattice. May be empty. */
oro_rect samples_in(box area, double margin, const lattice *within);

/* The same, except that columns run on past the seam of a whole globe. */
oro_rect samples_around(box area, double margin, const lattice *within);

/* The same, past any edge. */
oro_rect samples_under(box area, double margin);

/* Whether every sample of `of` is one of `on`; if so, where its first lies. */
bool is_aligned(oro_node *node, const lattice *of, const lattice *on, int64_t *x, int64_t *y);

/* Transforming is slow and smooth, so it is done at knots and interpolated between them. */
typedef struct {
    oro_point *knots;
    int64_t columns, rows;
    int32_t step; /* samples from one knot to the next */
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
