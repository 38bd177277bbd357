/* Holds the ground under `keep`, and the forms above `keep-above`. Each cell has a leeway, the most
 * by which it may leave the input, which grows gently with the distance from kept ground: so there
 * can be no wall or moat. A cell of a coarse level is held if any of it is, which leaves each finer
 * level some room for detail. */
#include "erosion/erode/landscape.h"

#define HALF_KEPT_LEEWAY 0.02f /* of the feature size, where `keep` is a half */
#define LEEWAY_SLOPE 0.5f      /* the most that holding adds to a slope */
#define SEDIMENT_LEEWAY 0.1f   /* of the leeway, since floors are gentler than slopes */
#define UNBOUNDED 1e30f

/* Of the pad: over this stretch the leeway grows without bound, so that tiles agree on it. */
#define LOOSE_FROM 0.7f
#define LOOSE_AT 0.95f

/* Of `keep-above`: the most that anything moves, and the deviation of the forms that stay. */
#define FORM_LEEWAY 0.1
#define FORM_DEVIATION 0.25

/* Half of a chamfer distance transform. `way` is 1 for south and east, or -1 for north and west. */
static void spread_leeway(const landscape *land, int32_t way)
{
    const int32_t width = land->width, height = land->height;
    const float side = LEEWAY_SLOPE * land->spacing, corner = side * (float)ORO_SQRT2;
    for (int32_t i = 0; i < height; i++) {
        float *row = land->leeway + (ptrdiff_t)(way > 0 ? i : height - 1 - i) * width;
        const float *before = i > 0 ? row - (ptrdiff_t)way * width : row;
        for (int32_t j = 0; j < width; j++) {
            const int32_t x = way > 0 ? j : width - 1 - j;
            const int32_t behind = j > 0 ? x - way : x, ahead = j + 1 < width ? x + way : x;
            const float across = oro_minf(before[behind], before[ahead]) + corner;
            row[x] =
                oro_minf(oro_minf(row[x], oro_minf(across, before[x] + side)), row[behind] + side);
        }
    }
}

void find_leeway(const landscape *land)
{
    const float unit = HALF_KEPT_LEEWAY * (float)land->setting->feature_size;
    const float across_pad = LEEWAY_SLOPE * land->spacing * (float)land->pad;
    float *restrict values = land->leeway;
    for (int32_t i = 0; i < land->cells; i++) {
        const float keep = oro_clampf(values[i], 1e-12f, 1);
        values[i] = values[i] > 0 ? unit * (1 - keep) / keep : UNBOUNDED;
    }
    spread_leeway(land, 1);
    spread_leeway(land, -1);
    for (int32_t i = 0; i < land->cells; i++) {
        const float held =
            oro_smoothstepf(LOOSE_AT * across_pad, LOOSE_FROM * across_pad, values[i]);
        values[i] = held > 0 ? values[i] / oro_maxf(held, 1e-6f) : UNBOUNDED;
    }
}

void hold_kept(const landscape *land)
{
    const float most =
        land->pace > 0 ? (float)oro_min(FORM_LEEWAY * land->setting->keep_above, UNBOUNDED) : 0;
    if (!land->leeway && most == UNBOUNDED)
        return;
    const float *ground = land->ground;
    for (int32_t i = 0; i < land->cells; i++) {
        const float leeway = land->leeway ? oro_minf(land->leeway[i], most) : most;
        const float held = oro_clampf(land->rock[i], ground[i] - leeway, ground[i] + leeway);
        land->rock[i] = is_wet(land->role[i]) ? land->rock[i] : held;
        if (land->floor)
            land->floor[i] = oro_minf(land->floor[i], ground[i] + SEDIMENT_LEEWAY * leeway);
    }
}

void hold_large_forms(const landscape *land)
{
    const double deviation = FORM_DEVIATION * land->setting->keep_above / land->spacing;
    if (deviation > land->pad / 3.0)
        return;
    float *change = land->spare;
    for (int32_t i = 0; i < land->cells; i++)
        change[i] = is_wet(land->role[i]) ? 0 : surface_at(land, i) - land->ground[i];
    blur_plane(land->node, as_patch(land, change), (float)deviation);
    for (int32_t i = 0; i < land->cells; i++) {
        land->rock[i] -= land->role[i] == LAND ? change[i] : 0;
        if (land->floor)
            land->floor[i] -= change[i];
    }
}
