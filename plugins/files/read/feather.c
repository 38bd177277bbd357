/* Distances are exact, by Felzenszwalb and Huttenlocher's "Distance Transforms of Sampled
 * Functions". */
#include "files/read/feather.h"

#include <math.h>

#include "files/read/holes.h"

static void measure_columns(const feather *f)
{
    const int64_t count = f->width * f->height;
    const float step = (float)f->cell.y;
    float *meters = f->from_voids;
    for (int64_t i = f->width; i < count; i++)
        meters[i] = oro_minf(meters[i], meters[i - f->width] + step);
    for (int64_t i = count - f->width - 1; i >= 0; i--)
        meters[i] = oro_minf(meters[i], meters[i + f->width] + step);
}

/* The squared distance, in columns, by way of one column. It is the least from `start` on. */
typedef struct {
    double column, lift, start;
} parabola;

static double crossing(parabola a, parabola b)
{
    return (a.column + b.column + (b.lift - a.lift) / (b.column - a.column)) / 2;
}

static void measure_row(oro_node *node, void *context, int64_t y)
{
    const feather *f = context;
    float *row = f->from_voids + y * f->width;
    parabola *lowest = oro_scratch(node, f->width, sizeof *lowest);
    int64_t count = 0;
    for (int64_t x = 0; x < f->width; x++) {
        const double across = row[x] / f->cell.x;
        parabola next = {(double)x, across * across, -INFINITY};
        while (count > 0 &&
               (next.start = crossing(lowest[count - 1], next)) <= lowest[count - 1].start)
            count--;
        lowest[count++] = next;
    }
    for (int64_t x = 0, k = 0; x < f->width; x++) {
        while (k + 1 < count && lowest[k + 1].start < (double)x)
            k++;
        const double along = (double)x - lowest[k].column;
        row[x] = (float)(f->cell.x * sqrt(along * along + lowest[k].lift));
    }
}

void measure_outline(oro_node *node, feather *f, const uint8_t *is_void)
{
    if (!is_void)
        return;
    const outside voids = find_outside(node, is_void, f->width, f->height);
    if (voids.count > 0) {
        f->from_voids = oro_alloc(node, f->width * f->height, sizeof *f->from_voids);
        const oro_view all = {f->from_voids, f->width, 0};
        oro_view_fill(all, (oro_rect){0, 0, (int32_t)f->width, (int32_t)f->height},
                      (float)f->meters);
        for (const void_run *r = voids.runs; r < voids.runs + voids.count; r++)
            oro_view_fill(oro_view_at(all, r->first, r->y), (oro_rect){0, 0, r->end - r->first, 1},
                          0);
        measure_columns(f);
        oro_parallel(node, f->height, measure_row, f);
    }
    release_outside(node, &voids);
}

static double rise(const feather *f, double meters)
{
    return oro_smoothstep(0, f->meters, meters);
}

/* A product has no crease where two edges meet, as the distance to the nearer would. */
float feather_at(const feather *f, oro_point place)
{
    const double across = oro_min(place.x, (double)f->width - 1 - place.x) * f->cell.x,
                 down = oro_min(place.y, (double)f->height - 1 - place.y) * f->cell.y;
    const double from_voids =
        f->from_voids ? value_between(f->from_voids, f->width, f->height, place, false) : f->meters;
    return (float)oro_min(rise(f, across) * rise(f, down), rise(f, from_voids));
}
