/* Vector propagation after Danielsson (1980), from points that lie on the contour between the
 * samples, so that a shore shows no steps. */
#include "erosion/coast/shore.h"

#include <orograph/math.h>
#include <stdbool.h>

#define FAR 1e9f /* cells */

/* From a sample to the nearest point of the shoreline, in cells. */
typedef struct {
    float east, south;
} offset;

typedef struct {
    field ground, distance;
    offset *nearest;
    float level, reach;
} search;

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

static void seed_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const search s = *(const search *)context;
    const float *z = field_row(s.ground, y), *above = field_row(s.ground, y - (y > 0));
    const float *below = field_row(s.ground, y + (y + 1 < s.ground.height));
    offset *nearest = s.nearest + y * s.ground.width;
    for (int64_t x = 0; x < s.ground.width; x++) {
        const float here = z[x] - s.level;
        const float east =
            crossing(z[x - (x > 0)] - s.level, here, z[x + (x + 1 < s.ground.width)] - s.level);
        const float south = crossing(above[x] - s.level, here, below[x] - s.level);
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

static void measure_row(oro_node *node, const void *context, int64_t y)
{
    const search s = *(const search *)context;
    const offset *nearest = s.nearest + y * s.ground.width;
    const float *z = field_row(s.ground, y), spacing = (float)node->grid.spacing;
    float *distance = field_row(s.distance, y);
    for (int64_t x = 0; x < s.ground.width; x++) {
        const float meters = nearest[x].east < FAR / 2
                                 ? oro_minf(sqrtf(squared(nearest[x])) * spacing, s.reach)
                                 : s.reach;
        distance[x] = z[x] > s.level ? meters : -meters;
    }
}

field distance_to_shoreline(oro_node *node, field ground, float level, float reach)
{
    const int64_t width = ground.width;
    const float cells = (float)oro_min(reach / node->grid.spacing + 2, FAR / 4);
    const search s = {ground, field_create(node, width, ground.height),
                      oro_alloc(node, field_cells(ground), sizeof(offset)), level, reach};
    visit_rows(node, ground.height, seed_row, &s);
    for (int64_t y = 1; y < 2 * ground.height - 1; y++) {
        const int64_t step = y < ground.height ? 1 : -1;
        offset *row = s.nearest + (step > 0 ? y : 2 * ground.height - 2 - y) * width;
        sweep_row(row, row - step * width, width, (float)-step);
        forget_far(row, width, cells);
        oro_progress(node, 0.15 * (double)y / (double)ground.height);
    }
    visit_rows(node, ground.height, measure_row, &s);
    oro_release(node, s.nearest);
    return s.distance;
}
