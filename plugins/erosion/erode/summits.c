/* The tops of the design stay where they were drawn, and as high. */
#include "erosion/erode/landscape.h"

/* In cells: a summit is the highest within the first, and draws up the ground within the second. */
enum { PROMINENCE_RADIUS = 7, DRAWING_RADIUS = 4 };

#define OVERLOOKING 0.3f /* of its fall as drawn: how far the ground stays below a summit */

static bool is_inside(const landscape *land, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < land->width && y < land->height;
}

/* Of two that are equally high, the first. Neighbors go first, since they rule out nearly all. */
static bool is_highest(const landscape *land, int32_t cell, int32_t radius)
{
    const int32_t column = cell % land->width, row = cell / land->width;
    bool has_lower = false;
    for (int32_t dy = -radius; dy <= radius; dy++)
        for (int32_t dx = -radius; dx <= radius; dx++) {
            if (!is_inside(land, column + dx, row + dy) || dx * dx + dy * dy > radius * radius + 1)
                continue;
            const int32_t other = cell + dy * land->width + dx;
            if (land->start[other] > land->start[cell] ||
                (land->start[other] == land->start[cell] && other < cell))
                return false;
            has_lower |= land->start[other] < land->start[cell];
        }
    return has_lower;
}

summits find_summits(const landscape *land)
{
    summits found = {oro_scratch(land->node, land->cells / 4 + 1, sizeof(int32_t)), 0};
    for (int32_t i = 0; i < land->cells; i++)
        if (land->role[i] == LAND && is_highest(land, i, 1) &&
            is_highest(land, i, PROMINENCE_RADIUS))
            found.cells[found.count++] = i;
    return found;
}

static float bump(int32_t dx, int32_t dy, int32_t radius)
{
    const float inward = oro_maxf(1 - (float)(dx * dx + dy * dy) / (float)(radius * radius), 0);
    return inward * inward;
}

static void restore_summit(const landscape *land, int32_t summit)
{
    const int32_t column = summit % land->width, row = summit / land->width;
    const float top = land->start[summit], loss = top - land->rock[summit];
    for (int32_t dy = -PROMINENCE_RADIUS; dy <= PROMINENCE_RADIUS; dy++)
        for (int32_t dx = -PROMINENCE_RADIUS; dx <= PROMINENCE_RADIUS; dx++) {
            const int32_t cell = summit + dy * land->width + dx;
            if (!is_inside(land, column + dx, row + dy) || land->role[cell] != LAND)
                continue;
            const float drawn = land->rock[cell] + loss * bump(dx, dy, DRAWING_RADIUS);
            const float ceiling = oro_mixf(top, land->start[cell], OVERLOOKING);
            land->rock[cell] =
                drawn - oro_maxf(drawn - ceiling, 0) * sqrtf(bump(dx, dy, PROMINENCE_RADIUS));
        }
}

void restore_summits(const landscape *land, summits found)
{
    for (int32_t i = 0; i < found.count; i++)
        restore_summit(land, found.cells[i]);
}
