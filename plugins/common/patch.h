/* Rectangles of samples on lattices that are anchored to the world. What is worked out on one is
 * the same in every block, chunk and preview. All memory is scratch memory. */
#ifndef COMMON_PATCH_H
#define COMMON_PATCH_H

#include "common/cubic.h"
#include "common/loops.h"
#include <orograph/kit/fbm.h>

/* Floats in the widest vector. A loop over a multiple of this has no slow remainder. */
enum { VECTOR = 16 };

static inline int32_t whole_vectors(int32_t count)
{
    return (count + VECTOR - 1) / VECTOR * VECTOR;
}

/* Sample (i, j) of the lattice lies at (shift_x + i * cell, shift_y + j * cell). */
typedef struct {
    double cell, shift_x, shift_y;
    oro_rect rect;
    oro_view view; /* from the corner of `rect` */
} patch;

static inline float *patch_row(const patch *p, int64_t y)
{
    return oro_view_row(&p->view, 0, y);
}

static inline double patch_x(const patch *p, int64_t x)
{
    return p->shift_x + (double)(p->rect.x + x) * p->cell;
}

static inline double patch_y(const patch *p, int64_t y)
{
    return p->shift_y + (double)(p->rect.y + y) * p->cell;
}

/* The same samples, seen through another rectangle of the lattice. */
static inline patch patch_part(patch p, oro_rect rect)
{
    p.view = oro_view_at(p.view, rect.x - p.rect.x, rect.y - p.rect.y);
    p.rect = rect;
    return p;
}

/* The rise per meter to the east and to the south, at a sample that has all eight neighbors.
 * Scharr's weights favor no direction. */
typedef struct {
    float east, south;
} gradient;

ORO_INLINE gradient gradient_at(const float *z, int64_t stride, float per_cell)
{
    const float falling = z[stride + 1] - z[-stride - 1], rising = z[1 - stride] - z[stride - 1];
    const float scale = per_cell / 32, steepest = 1e6f; /* so that squares stay finite */
    const float east = scale * (10 * (z[1] - z[-1]) + 3 * (falling + rising));
    const float south = scale * (10 * (z[stride] - z[-stride]) + 3 * (falling - rising));
    return (gradient){oro_clampf(east, -steepest, steepest),
                      oro_clampf(south, -steepest, steepest)};
}

ORO_INLINE float gradient_length(gradient g)
{
    return sqrtf(g.east * g.east + g.south * g.south);
}

/* The way of so many degrees clockwise from north, of length 1. */
static inline gradient gradient_toward(float degrees)
{
    return (gradient){oro_sin_turnsf(degrees / 360), -oro_cos_turnsf(degrees / 360)};
}

/* From prepare: fails for a grid whose positions are too inexact to be put on other lattices. */
void require_lattice(oro_node *node);

/* A rectangle of a grid, with its samples. */
patch patch_on_grid(const oro_grid *grid, oro_rect rect, oro_view view);

/* The block's part of one of its views. */
patch patch_of_block(const oro_block *block, oro_view view);

/* `given`, which is `rect` of `grid`, with the ground going on at its own slope past the edge. */
patch patch_extended(oro_node *node, patch given, const oro_grid *grid, oro_rect rect);

/* An input with its halo, so extended. */
patch patch_of_ground(const oro_block *block, int32_t input);

/* Uninitialized samples where `model` has its own. */
patch patch_like(oro_node *node, patch model);

/* The same, all set to one value. */
patch patch_filled(oro_node *node, patch model, float value);

/* Whether any sample is not `value`. */
bool patch_differs(patch p, float value);

/* The rectangle of a lattice that patch_filter needs to fill `target`. */
patch patch_covering(patch lattice, patch target);

/* That of the lattice of `cell` meters, without samples, and `margin` more cells all round. */
patch patch_around(patch target, double cell, int32_t margin);

/* `from`, smoothed by a cubic B-spline as wide as the coarser lattice, where `model` lies. */
patch patch_filter(oro_node *node, patch from, patch model);

/* Noise where `model` lies. Octaves that its lattice cannot show are left out. */
patch patch_noise(oro_node *node, fbm noise, patch model);

/* The length of the gradient, which has one sample fewer all round. */
patch patch_slope(oro_node *node, patch ground);

/* Cuts a rectangle into nearly equal tiles of about `side` samples each way, and as many whole
 * vectors across as can be. */
int32_t tile_count(oro_rect rect, int32_t side);
oro_rect tile_at(oro_rect rect, int32_t side, int32_t index);

#endif
