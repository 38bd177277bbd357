/* Vector propagation after Danielsson (1980), from points that lie on the contour between the
 * samples, so that a shore shows no steps. */
#include "erosion/coast/shore.h"

#define FAR 1e9f     /* cells */
#define HIGHEST 1e4f /* meters from the sea that still count */

/* From a sample to the nearest point of the shoreline, in cells. */
typedef struct {
    float east, south;
} offset;

/* A survey's sea is level, so a coarse cell on its shore is above it, however little of that is
 * land. Such a cell is lowered by half of its rise, which puts the shoreline back in its place. */
patch heights_above_sea(oro_node *node, patch ground, float sea_level)
{
    ground = patch_part(ground, oro_rect_grown(ground.rect, -1, -1));
    const patch heights = patch_like(node, ground);
    const int64_t stride = ground.view.stride;
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *z = patch_row(&ground, y);
        float *restrict row = patch_row(&heights, y);
        for (int32_t x = 0; x < ground.rect.width; x++) {
            const float rise = gradient_length(gradient_at(z + x, stride, 1));
            const float lowest =
                oro_minf(oro_minf(z[x - 1], z[x + 1]), oro_minf(z[x - stride], z[x + stride]));
            const float flat = lowest == sea_level ? 0.5f : 0;
            row[x] = oro_clampf(z[x] - sea_level - flat * rise, -HIGHEST, HIGHEST);
        }
    }
    return heights;
}

static float squared(offset o)
{
    return o.east * o.east + o.south * o.south;
}

/* Where the contour passes between a sample and the two beside it, given their heights above it. */
static float crossing(float before, float here, float after)
{
    const float back = (before > 0) != (here > 0) ? here / (here - before) : FAR;
    const float ahead = (after > 0) != (here > 0) ? here / (here - after) : FAR;
    return back < ahead ? -back : ahead;
}

static void seed_row(patch heights, int32_t y, offset *nearest)
{
    const int32_t width = heights.rect.width;
    const float *z = patch_row(&heights, y), *above = patch_row(&heights, y - (y > 0));
    const float *below = patch_row(&heights, y + (y + 1 < heights.rect.height));
    for (int32_t x = 0; x < width; x++) {
        const float east = crossing(z[x - (x > 0)], z[x], z[x + (x + 1 < width)]);
        const float south = crossing(above[x], z[x], below[x]);
        /* The foot of the perpendicular on the line through both. */
        const float share = south * south / (east * east + south * south + 1e-20f);
        nearest[x] = east == FAR && south == FAR ? (offset){FAR, FAR}
                     : east == FAR               ? (offset){0, south}
                     : south == FAR              ? (offset){east, 0}
                                                 : (offset){east * share, south * (1 - share)};
    }
}

ORO_INLINE offset nearer(offset own, offset neighbors, float east, float south)
{
    const offset other = {neighbors.east + east, neighbors.south + south};
    const bool is_nearer = squared(other) < squared(own);
    return (offset){is_nearer ? other.east : own.east, is_nearer ? other.south : own.south};
}

/* Takes from the row that lies `south` rows away, and then from both sides. */
static void sweep_row(offset *restrict row, const offset *restrict done, int64_t width, float south)
{
    for (int64_t x = 0; x < width; x++)
        row[x] = nearer(row[x], done[x], 0, south);
    for (int64_t x = 1; x < width; x++)
        if (row[x - 1].east < FAR / 2)
            row[x] = nearer(row[x], row[x - 1], -1, 0);
    for (int64_t x = width - 2; x >= 0; x--)
        if (row[x + 1].east < FAR / 2)
            row[x] = nearer(row[x], row[x + 1], 1, 0);
}

/* Forgets what is out of reach, which spares the next row its slow passes. */
static void forget_far(offset *row, int64_t width, float reach)
{
    for (int64_t x = 0; x < width; x++) {
        const bool is_far = squared(row[x]) > reach * reach;
        row[x] = (offset){is_far ? FAR : row[x].east, is_far ? FAR : row[x].south};
    }
}

static void measure_row(const offset *nearest, const float *z, int32_t width, float cell,
                        float reach, float *restrict distance)
{
    for (int32_t x = 0; x < width; x++) {
        const float meters =
            nearest[x].east < FAR / 2 ? oro_minf(sqrtf(squared(nearest[x])) * cell, reach) : reach;
        distance[x] = z[x] > 0 ? meters : -meters;
    }
}

patch distance_to_shoreline(oro_node *node, patch heights, float reach)
{
    const int32_t width = heights.rect.width, height = heights.rect.height;
    const float cell = (float)heights.cell;
    const patch distance = patch_like(node, heights);
    offset *nearest = oro_scratch(node, (int64_t)width * height, sizeof *nearest);
    for (int32_t y = 0; y < height; y++)
        seed_row(heights, y, nearest + (int64_t)y * width);
    for (int64_t y = 1; y < 2 * height - 1; y++) {
        const int64_t step = y < height ? 1 : -1;
        offset *row = nearest + (step > 0 ? y : 2 * height - 2 - y) * width;
        sweep_row(row, row - step * width, width, (float)-step);
        forget_far(row, width, reach / cell + 2);
    }
    for (int32_t y = 0; y < height; y++)
        measure_row(nearest + (int64_t)y * width, patch_row(&heights, y), width, cell, reach,
                    patch_row(&distance, y));
    return distance;
}
