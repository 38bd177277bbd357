/* What happens to the rock between the streams: it slides, creeps and is lifted. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

#define LIFT_DEVIATION 3.0f /* cells: about the distance between a level's valleys */
#define FIRST_CREEP 0.03f   /* on the first level and above; it doubles on each next */
#define SLIDING_SHARE 0.5f  /* of an excess slope, what falls in a step */

/* Only hollows creep, so that valleys open while ridges stay sharp. On coarse levels a whole valley
 * is one cell wide, and creep would fill it. */
void weather_slopes(landscape *land)
{
    const int32_t width = land->width, end = land->cells - width - 1;
    const float creep =
        land->pace * FIRST_CREEP * (float)(1 << oro_clampi(land->level, 0, FIRST_WASHED_LEVEL));
    const float slide = land->pace * SLIDING_SHARE, limit = land->setting->talus * land->spacing;
    const float *h = land->rock, *erodibility = land->erodibility;
    float *restrict out = memcpy(land->spare, h, (size_t)land->cells * sizeof(float));
    for (int32_t i = width + 1; i < end; i++) {
        const float weakness = sqrtf(sqrtf(erodibility[i]));
        const float excess = steepness(h + i, width) * weakness - limit;
        out[i] = h[i] + creep * oro_minf(2 * weakness, 1) * oro_maxf(sag(h + i, width), 0) -
                 slide * oro_maxf(excess, 0) / oro_maxf(weakness, 1e-6f);
    }
    swap_planes(&land->rock, &land->spare);
}

void lift_rock(const landscape *land, float share)
{
    float *restrict loss = land->spare, *restrict rock = land->rock;
    const float *start = land->start, *freedom = land->freedom, sea = land->setting->sea_level;
    for (int32_t i = 0; i < land->cells; i++)
        loss[i] = start[i] - rock[i];
    blur_plane(land->node, as_patch(land, loss), LIFT_DEVIATION);
    for (int32_t i = 0; i < land->cells; i++) {
        const float above = oro_maxf(rock[i] - sea, 0); /* so that the shore stays low */
        rock[i] += oro_clampf(share * loss[i] * freedom[i], -above / 2, above);
    }
}

float *measure_ruggedness(const landscape *land, float deviation)
{
    const int32_t width = land->width, end = land->cells - width;
    const float *h = land->rock;
    float *restrict slope = new_plane(land);
    for (int32_t i = 0; i < end; i++) {
        const float east = h[i + 1] - h[i], south = h[i + width] - h[i];
        slope[i] = sqrtf(east * east + south * south);
    }
    for (int32_t i = width - 1; i < end; i += width)
        slope[i] = slope[i - 1];
    memcpy(slope + end, slope + end - width, (size_t)width * sizeof *slope);
    blur_plane(land->node, as_patch(land, slope), deviation);
    return slope;
}
