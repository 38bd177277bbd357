/* Landslides in soil: a spoon-shaped scar under an arc of scarp, and a hummocky lobe below it. */
#include "ground/weather/weather.h"

enum { SITE_CELLS = 10 /* first-level cells between the places where one may start */ };

typedef struct {
    double x, y;      /* where the scar gives way to the lobe */
    gradient down;    /* the way that it slid, of length 1 */
    float length;     /* of the scar, and of the lobe */
    float half_width; /* of the scar */
    float depth;
} slide;

/* Most are small, as inventories of landslides find (Malamud and others, 2004). */
static bool find_slide(const weather *w, const hillsides *sides, uint64_t bits, int64_t column,
                       int64_t row, slide *s)
{
    const patch ground = patch_part(sides->ground, (oro_rect){column, row, 1, 1});
    const gradient up = gradient_at(ground.view.data, ground.view.stride, (float)(1 / w->cell));
    const float slope = gradient_length(up), size = (float)oro_unit(oro_hash(bits, 1));
    const float exposure = *patch_part(sides->exposure, ground.rect).view.data;
    const float chance = w->slides * ramp(0.15f, 0.5f, slope);
    if (exposure > 0 || !(oro_unit(oro_hash(bits, 2)) < chance))
        return false;
    const float length = (float)w->unit * (2 + 6 * size * size);
    *s = (slide){patch_x(&ground, 0),
                 patch_y(&ground, 0),
                 {-up.east / slope, -up.south / slope},
                 length,
                 length * (0.4f + 0.45f * (float)oro_unit(oro_hash(bits, 3))),
                 0.2f * length * at_most(slope, 0.5f)};
    return true;
}

static void add_slide(slide s, patch hummocks, patch change)
{
    const double reach = 1.45 * s.length, per_cell = 1 / change.cell;
    const double across = (s.x - patch_x(&change, 0)) * per_cell,
                 down = (s.y - patch_y(&change, 0)) * per_cell;
    const int32_t west = (int32_t)oro_clamp(across - reach * per_cell, 0, change.rect.width),
                  east = (int32_t)oro_clamp(across + reach * per_cell + 1, 0, change.rect.width),
                  north = (int32_t)oro_clamp(down - reach * per_cell, 0, change.rect.height),
                  south = (int32_t)oro_clamp(down + reach * per_cell + 1, 0, change.rect.height);
    const float scarp = oro_maxf(0.25f, 2.5f * (float)change.cell / s.length); /* its width */
    for (int32_t y = north; y < south; y++) {
        const float dy = (float)(patch_y(&change, y) - s.y), *noise = patch_row(&hummocks, y);
        const double first = (double)change.rect.x;
        float *restrict row = patch_row(&change, y);
        for (int32_t x = west; x < east; x++) {
            const float dx = (float)(change.shift_x + (first + x) * change.cell - s.x);
            const float along = (dx * s.down.east + dy * s.down.south) / s.length;
            const float aside = (dx * s.down.south - dy * s.down.east) / s.half_width;
            const float inside =
                1 - along * along - aside * aside + 0.3f * oro_clampf(noise[x], -1, 1);
            const float rim =
                oro_smoothstepf(0, scarp * (3.5f + 3 * oro_clampf(along, -0.8f, 1)), inside);
            const float tilt = oro_clampf(1.5f * along, -1, 0.6f);
            row[x] += s.depth * rim * (tilt + noise[x] * (0.35f + 0.25f * tilt));
        }
    }
}

patch slide_soil(oro_node *node, const weather *w, const hillsides *sides, patch hummocks)
{
    const patch change = patch_filled(node, hummocks, 0);
    if (w->levels == 0)
        return change;
    const oro_rect near = patch_around(change, w->cell, SLIDE_REACH - 1).rect;
    const uint64_t seed = oro_hash(node->seed, SEED_SLIDES);
    const int64_t west = (int64_t)oro_floor((double)near.x / SITE_CELLS),
                  north = (int64_t)oro_floor((double)near.y / SITE_CELLS);
    for (int64_t j = north; j * SITE_CELLS < near.y + near.height; j++)
        for (int64_t i = west; i * SITE_CELLS < near.x + near.width; i++) {
            const uint64_t bits = oro_hash2(seed, i, j);
            const int64_t column = i * SITE_CELLS + (int64_t)(bits % SITE_CELLS),
                          row = j * SITE_CELLS + (int64_t)((bits >> 32) % SITE_CELLS);
            slide s;
            if (column >= near.x && column < near.x + near.width && row >= near.y &&
                row < near.y + near.height && find_slide(w, sides, bits, column, row, &s))
                add_slide(s, hummocks, change);
        }
    return change;
}
