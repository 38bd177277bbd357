#include "brush/spline.h"

#include <orograph/math.h>

static spline_axis new_axis(oro_node *node, int32_t samples)
{
    return (spline_axis){.taps = oro_scratch(node, samples, sizeof(spline_taps)),
                         .knots =
                             oro_scratch(node, (int64_t)samples * SPLINE_TAPS, sizeof(int64_t))};
}

/* The position is in cells, and no less than the last. */
static void add_sample(spline_axis *axis, double position)
{
    const double whole = oro_floor(position);
    const float t = (float)(position - whole), u = 1 - t, sixth = 1.0f / 6;
    for (int64_t knot = (int64_t)whole - 1; knot <= (int64_t)whole + SPLINE_REACH; knot++)
        if (!axis->count || knot > axis->knots[axis->count - 1])
            axis->knots[axis->count++] = knot;
    axis->taps[axis->samples++] =
        (spline_taps){axis->count - SPLINE_TAPS,
                      {sixth * u * u * u, sixth * (4 + t * t * (3 * t - 6)),
                       sixth * (4 + u * u * (3 * u - 6)), sixth * t * t * t}};
}

spline spline_between(oro_node *node, const oro_grid *lattice, const oro_grid *grid, oro_rect rect)
{
    spline s = {new_axis(node, rect.width), new_axis(node, rect.height)};
    for (int32_t x = 0; x < rect.width; x++)
        add_sample(&s.x, (oro_grid_x(grid, rect.x + x) - lattice->origin_x) / lattice->spacing);
    for (int32_t y = 0; y < rect.height; y++)
        add_sample(&s.y, (oro_grid_y(grid, rect.y + y) - lattice->origin_y) / lattice->spacing);
    return s;
}

oro_view spline_knots(oro_node *node, const spline *s)
{
    const oro_rect all = {0, 0, s->x.count, s->y.count};
    const oro_view knots = oro_scratch_view(node, 1, all);
    oro_view_fill(knots, all, 0);
    return knots;
}

/* By differences, so that equal knots give just their value. */
static inline float blend(const float weights[SPLINE_TAPS], const float *at, int64_t step)
{
    const float base = at[step];
    return base + (weights[0] * (at[0] - base) + weights[2] * (at[2 * step] - base) +
                   weights[3] * (at[3 * step] - base));
}

oro_view spline_evaluate(oro_node *node, const spline *s, oro_view knots)
{
    const int32_t width = s->x.samples;
    const oro_view rows = oro_scratch_view(node, 1, (oro_rect){0, 0, width, s->y.count});
    for (int32_t y = 0; y < s->y.count; y++) {
        const float *from = oro_view_row(&knots, 0, y);
        float *into = oro_view_row(&rows, 0, y);
        for (int32_t x = 0; x < width; x++)
            into[x] = blend(s->x.taps[x].weights, from + s->x.taps[x].first, 1);
    }
    const oro_view samples = oro_scratch_view(node, 1, (oro_rect){0, 0, width, s->y.samples});
    for (int32_t y = 0; y < s->y.samples; y++) {
        const spline_taps taps = s->y.taps[y];
        const float *from = oro_view_row(&rows, 0, taps.first);
        float *restrict into = oro_view_row(&samples, 0, y);
        for (int32_t x = 0; x < width; x++)
            into[x] = blend(taps.weights, from + x, rows.stride);
    }
    return samples;
}

int32_t knots_before(const spline_axis *axis, double line)
{
    int32_t low = 0, high = axis->count;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if ((double)axis->knots[middle] < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
