/* The tops of the design stay where they were drawn, and as high. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

/* In cells: a summit is the highest within the first, and draws up the ground within the second. */
enum { PROMINENCE_RADIUS = 7, DRAWING_RADIUS = 4 };

enum { LOWERING_RADIUS = 3 /* cells that go down with one that has risen too far */ };

#define OVERLOOKING 0.3f /* of its fall as drawn: how far the ground stays below a summit */

static bool is_inside(const landscape *land, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < land->width && y < land->height;
}

/* Below the first level, a top counts if the level above has held it: so it is as near to its
 * height as one step of detail leaves it. */
summits find_summits(landscape *land)
{
    const float *h = land->level > 0 ? land->ground : land->start, *inherited = land->ceiling;
    float *highest = land->ceiling = copy_of_plane(land, h);
    dilate_plane(land->node, as_patch(land, highest), PROMINENCE_RADIUS);
    summits found = {oro_scratch(land->node, land->cells, sizeof(int32_t)), 0, h};
    for (int32_t i = 0; i < land->cells; i++)
        if (land->role[i] == LAND && h[i] == highest[i] && h[i] > h[i - 1] &&
            h[i] > h[i - land->width] &&
            fabsf(h[i] - land->start[i]) <= 2 * steepness(h + i, land->width))
            found.cells[found.count++] = i;
    if (land->level <= 0)
        dilate_plane(land->node, as_patch(land, highest), PROMINENCE_RADIUS);
    for (int32_t i = 0; inherited && i < land->cells; i++)
        highest[i] = oro_maxf(highest[i], inherited[i]);
    return found;
}

static float bump(int32_t dx, int32_t dy, int32_t radius)
{
    const float inward = oro_maxf(1 - (float)(dx * dx + dy * dy) / (float)(radius * radius), 0);
    return inward * inward;
}

static void restore_summit(const landscape *land, int32_t summit, const float *drawn_as)
{
    const int32_t column = summit % land->width, row = summit / land->width;
    const float top = drawn_as[summit], loss = top - land->rock[summit];
    for (int32_t dy = -PROMINENCE_RADIUS; dy <= PROMINENCE_RADIUS; dy++)
        for (int32_t dx = -PROMINENCE_RADIUS; dx <= PROMINENCE_RADIUS; dx++) {
            const int32_t cell = summit + dy * land->width + dx;
            if (!is_inside(land, column + dx, row + dy) || land->role[cell] != LAND)
                continue;
            const float drawn = land->rock[cell] + loss * bump(dx, dy, DRAWING_RADIUS);
            const float ceiling = oro_mixf(top, drawn_as[cell], OVERLOOKING);
            land->rock[cell] =
                drawn - oro_maxf(drawn - ceiling, 0) * sqrtf(bump(dx, dy, PROMINENCE_RADIUS));
        }
}

/* As a whole and smoothly, so that crests stay sharp. */
static void lower_under_ceiling(const landscape *land)
{
    const float *ceiling = land->ceiling;
    float *restrict excess = land->spare, *restrict rock = land->rock;
    for (int32_t i = 0; i < land->cells; i++)
        excess[i] = oro_maxf(rock[i] - ceiling[i], 0);
    dilate_plane(land->node, as_patch(land, excess), LOWERING_RADIUS);
    blur_plane(land->node, as_patch(land, excess), LOWERING_RADIUS / 2.0f);
    for (int32_t i = 0; i < land->cells; i++)
        rock[i] -= oro_minf(excess[i] * land->freedom[i], (rock[i] - land->base[i]) / 2);
}

void restore_summits(const landscape *land, summits found)
{
    lower_under_ceiling(land);
    for (int32_t i = 0; i < found.count; i++)
        restore_summit(land, found.cells[i], found.heights);
}
