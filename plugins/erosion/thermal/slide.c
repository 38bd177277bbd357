/* Scree: the surface nearest the input, in least squares, that is nowhere steeper than an angle.
 *
 * The unknown is how much rock crosses each side of each cell, so none is made or lost. It is found
 * by the primal-dual method of Chambolle and Pock (2011). Rock moves about a cell an iteration, so
 * each level starts from the answer on the one above, and a tall cliff costs no more than a step.
 * The count of iterations is fixed, which makes each level a stencil: it has no seams. */
#include "erosion/thermal/scree.h"

#define HARDEST_ANGLE 89.99f
#define TRACE 1e-3f /* of a cell's width: what the iteration leaves on firm ground */

#define BLUR_SPREAD 0.8f /* half the variance, in cells, by which the level above blurs */

typedef struct {
    patch east, south;
} flux;

/* All have one rectangle, with a rim of a cell around it. No rock crosses its sides. */
typedef struct {
    flux
        coarse; /* the answer of the level above; kept apart, as it would swamp `fine` in a float */
    flux fine;
    patch ground; /* with `coarse` already moved */
    patch limit;  /* the greatest fall over a cell */
    patch height;
    patch ahead;                         /* where `height` is heading */
    const float *per_width, *per_height; /* of the cells, by column and by row */
} slide;

/* Uninitialized samples where `model` has its own, within a rim of zeros. */
static patch with_rim(oro_node *node, patch model)
{
    patch wide = model;
    wide.rect = oro_rect_grown(model.rect, 1, 1);
    wide = patch_like(node, wide);
    const int32_t last = wide.rect.height - 1;
    memset(patch_row(&wide, 0), 0, (size_t)wide.rect.width * sizeof(float));
    memset(patch_row(&wide, last), 0, (size_t)wide.rect.width * sizeof(float));
    for (int32_t y = 1; y < last; y++)
        patch_row(&wide, y)[0] = patch_row(&wide, y)[wide.rect.width - 1] = 0;
    return patch_part(wide, model.rect);
}

static patch zeros_with_rim(oro_node *node, patch model)
{
    const patch zeros = with_rim(node, model);
    oro_view_fill(zeros.view, zeros.rect, 0);
    return zeros;
}

static patch copy_with_rim(oro_node *node, patch from)
{
    const patch copy = with_rim(node, from);
    oro_view_copy(copy.view, from.view, 1, from.rect);
    return copy;
}

static patch find_limits(oro_node *node, float softest, patch ground, patch hardness)
{
    const float cell = (float)ground.cell;
    const patch limit = patch_filled(node, ground, fall_at(softest, cell));
    for (int32_t y = 0; hardness.view.data && y < limit.rect.height; y++) {
        const float *hard = patch_row(&hardness, y);
        float *restrict row = patch_row(&limit, y);
        for (int32_t x = 0; x < limit.rect.width; x++)
            row[x] = fall_at(oro_mixf(softest, HARDEST_ANGLE, oro_clampf(hard[x], 0, 1)), cell);
    }
    return limit;
}

/* It errs towards yes, so that no rounding can make the iteration disagree. */
static bool may_slide(patch ground, patch limit)
{
    const int32_t last = ground.rect.width - 1;
    int32_t any = 0;
    for (int32_t y = 0; y < ground.rect.height && !any; y++) {
        const float *h = patch_row(&ground, y), *most = patch_row(&limit, y);
        const float *below = patch_row(&ground, y + (y + 1 < ground.rect.height));
        for (int32_t x = 0; x < last; x++) {
            const float east = h[x] - h[x + 1], south = h[x] - below[x];
            any |= east * east + south * south >= 0.99f * most[x] * most[x];
        }
        any |= fabsf(h[last] - below[last]) >= 0.99f * most[last];
    }
    return any;
}

/* The same movement of rock over the sides of the cells of `model`, which are half as wide. The
 * sides lie half a cell to the east, or to the south. */
static patch refine_flux(oro_node *node, patch coarse, patch model, int32_t east, int32_t south)
{
    const patch fine = zeros_with_rim(node, model);
    const uint64_t mark = oro_scratch_mark(node);
    coarse.shift_x += east * (coarse.cell - model.cell) / 2;
    coarse.shift_y += south * (coarse.cell - model.cell) / 2;
    const patch spread = patch_filter(node, coarse, model);
    for (int32_t y = 0; y < model.rect.height - south; y++)
        for (int32_t x = 0; x < model.rect.width - east; x++)
            patch_row(&fine, y)[x] = 2 * patch_row(&spread, y)[x];
    oro_scratch_rewind(node, mark);
    return fine;
}

/* What a cell loses. */
ORO_INLINE float outflow(const slide *s, const flux *f, int32_t x, int32_t y)
{
    const float *east = patch_row(&f->east, y);
    return (east[x] - east[x - 1]) * s->per_width[x] +
           (patch_row(&f->south, y)[x] - patch_row(&f->south, y - 1)[x]) * s->per_height[y];
}

/* The level above saw the ground blurred. Wherever rock moves, this adds the flux of that blur, or
 * a tall cliff would leave a ripple in its scree. The next cell is `step` samples on. */
static void add_blur(patch crossing, patch ground, int64_t step)
{
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *h = patch_row(&ground, y);
        float *restrict row = patch_row(&crossing, y);
        for (int32_t x = 0; x < ground.rect.width; x++) {
            const float blurred = row[x] + BLUR_SPREAD * (h[x] - h[x + step]);
            row[x] = row[x] != 0 ? blurred : 0;
        }
    }
}

/* Moves the rock as the level above did. */
static void follow_above(oro_node *node, slide *s, const patch *above)
{
    const int64_t stride = s->ground.view.stride;
    s->coarse = (flux){refine_flux(node, above[SCREE_EAST], s->ground, 1, 0),
                       refine_flux(node, above[SCREE_SOUTH], s->ground, 0, 1)};
    add_blur(s->coarse.east, s->ground, 1);
    add_blur(s->coarse.south, s->ground, stride);
    for (int32_t y = 0; y < s->ground.rect.height; y++) {
        float *ground = patch_row(&s->ground, y);
        INDEPENDENT
        for (int32_t x = 0; x < s->ground.rect.width; x++)
            ground[x] -= outflow(s, &s->coarse, x, y);
    }
}

/* Pushes rock down the slope, and holds back as much of it as friction can. */
static void push_row(const slide *s, int32_t y, int32_t first, int32_t end, float pace)
{
    const float gain = 0.125f / pace; /* the most that is stable */
    const int32_t width = s->ahead.rect.width;
    float *h = patch_row(&s->ahead, y);
    const float *below = patch_row(&s->ahead, y + (y + 1 < s->ahead.rect.height));
    const float *coarse_east = patch_row(&s->coarse.east, y), *limit = patch_row(&s->limit, y);
    const float *coarse_south = patch_row(&s->coarse.south, y);
    float *east = patch_row(&s->fine.east, y), *south = patch_row(&s->fine.south, y);
    h[width] = h[width - 1];
    INDEPENDENT
    for (int32_t x = first; x < end; x++) {
        const float to_east = east[x] + gain * (h[x] - h[x + 1]);
        const float to_south = south[x] + gain * (h[x] - below[x]);
        const float all_east = coarse_east[x] + to_east, all_south = coarse_south[x] + to_south;
        const float all = sqrtf(all_east * all_east + all_south * all_south);
        const float friction = gain * limit[x], held = friction / (all + 1e-20f);
        east[x] = all > friction ? to_east - held * all_east : -coarse_east[x];
        south[x] = all > friction ? to_south - held * all_south : -coarse_south[x];
    }
}

/* Takes `height` the share `pace` of its way to where the flux would leave it. */
static void settle_row(const slide *s, int32_t y, int32_t first, int32_t end, float pace)
{
    const float *ground = patch_row(&s->ground, y);
    float *height = patch_row(&s->height, y), *ahead = patch_row(&s->ahead, y);
    INDEPENDENT
    for (int32_t x = first; x < end; x++) {
        const float step = pace * ((ground[x] - height[x]) - outflow(s, &s->fine, x, y));
        height[x] += step;
        ahead[x] = height[x] + step;
    }
}

/* Each iteration follows a row behind the one before, so that the rows stay in cache. It leaves out
 * what can no longer reach `wanted`, which is counted from the slide's corner. */
static void iterate(const slide *s, int32_t iterations, oro_rect wanted)
{
    const int32_t width = s->ground.rect.width, height = s->ground.rect.height;
    for (int32_t front = 0; front < height + iterations; front++)
        for (int32_t i = 0; i < iterations; i++) {
            const oro_rect area = oro_rect_grown(wanted, iterations - i, iterations - i);
            const int32_t y = front - i;
            if (y < 0 || y >= height || y < area.y || y >= area.y + area.height)
                continue;
            const int32_t first = (int32_t)oro_clampi(area.x, 0, width);
            const int32_t end = (int32_t)oro_clampi(first + whole_vectors(area.width), 0, width);
            /* A quick pace damps short waves, and a slow one long ones. */
            const float pace = 2.5f / (float)(i + 7);
            push_row(s, y, first, end, pace);
            settle_row(s, y, first, end, pace);
        }
}

static void add_up(patch sum, patch more)
{
    for (int32_t y = 0; y < sum.rect.height; y++)
        for (int32_t x = 0; x < sum.rect.width; x++)
            patch_row(&sum, y)[x] += patch_row(&more, y)[x];
}

/* Where no rock moves, the ground keeps its bits. */
static void finish(const slide *s, patch ground, oro_rect rect, patch *planes)
{
    const oro_rect sides = {rect.x - 1, rect.y - 1, rect.width + 1, rect.height + 1};
    add_up(patch_part(s->fine.east, sides), patch_part(s->coarse.east, sides));
    add_up(patch_part(s->fine.south, sides), patch_part(s->coarse.south, sides));
    planes[SCREE_HEIGHT] = patch_part(s->height, rect);
    planes[SCREE_GAIN] = patch_part(s->ahead, rect);
    planes[SCREE_EAST] = patch_part(s->fine.east, rect);
    planes[SCREE_SOUTH] = patch_part(s->fine.south, rect);
    ground = patch_part(ground, rect);
    const float trace = TRACE * (float)ground.cell;
    for (int32_t y = 0; y < rect.height; y++) {
        const float *east = patch_row(&planes[SCREE_EAST], y), *before = patch_row(&ground, y);
        const float *south = patch_row(&planes[SCREE_SOUTH], y),
                    *north = patch_row(&planes[SCREE_SOUTH], y - 1);
        float *height = patch_row(&planes[SCREE_HEIGHT], y),
              *gain = patch_row(&planes[SCREE_GAIN], y);
        INDEPENDENT
        for (int32_t x = 0; x < rect.width; x++) {
            const float moved =
                (fabsf(east[x]) + fabsf(east[x - 1])) + (fabsf(south[x]) + fabsf(north[x]));
            height[x] =
                oro_minf(moved, fabsf(height[x] - before[x])) < trace ? before[x] : height[x];
            gain[x] = height[x] - before[x];
        }
    }
}

/* Sets the planes of the level above, and tells whether any rock moves on them. */
static bool gather_above(oro_node *node, const thermal *t, int32_t level, patch model, patch *above)
{
    if (level >= t->top_level)
        return false;
    const lattice on = lattice_of(node, level + 1);
    gather_scree(node, t, &on, lattice_covering(&on, model), above);
    extend_flux(node, &on, above[SCREE_EAST], ACROSS);
    extend_flux(node, &on, above[SCREE_SOUTH], DOWN);
    return patch_differs(above[SCREE_EAST], 0) || patch_differs(above[SCREE_SOUTH], 0);
}

void settle_scree(oro_node *node, const thermal *t, const lattice *on, patch ground, patch hardness,
                  oro_rect rect, patch *planes)
{
    patch above[SCREE_PLANES];
    const int32_t level = on->level == ORO_OWN_GRID ? node->level : on->level;
    const bool moves_above = gather_above(node, t, level, ground, above);
    slide s = {.limit = find_limits(node, t->angle, ground, hardness)};
    if (!moves_above && !may_slide(ground, s.limit)) {
        planes[SCREE_HEIGHT] = patch_part(ground, rect);
        planes[SCREE_GAIN] = planes[SCREE_EAST] = planes[SCREE_SOUTH] =
            patch_filled(node, planes[SCREE_HEIGHT], 0);
        return;
    }
    s.ground = copy_with_rim(node, ground);
    s.per_width = per_width_of_cells(node, on, ground.rect, ACROSS);
    s.per_height = per_width_of_cells(node, on, ground.rect, DOWN);
    if (moves_above)
        follow_above(node, &s, above);
    else
        s.coarse.east = s.coarse.south = zeros_with_rim(node, ground);
    s.fine = (flux){zeros_with_rim(node, ground), zeros_with_rim(node, ground)};
    s.height = copy_with_rim(node, s.ground);
    s.ahead = copy_with_rim(node, s.ground);
    iterate(&s, slide_reach(level - node->level) - 1,
            (oro_rect){rect.x - ground.rect.x, rect.y - ground.rect.y, rect.width, rect.height});
    finish(&s, ground, rect, planes);
}
