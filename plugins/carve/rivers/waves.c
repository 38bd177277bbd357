#include "waves.h"

wave wave_over(const canvas *on, uint64_t seed, double length)
{
    const int64_t width = on->rect.width;
    float *floats = oro_scratch(on->node, 5 * width, sizeof *floats);
    const wave w = {noise_seeding_of(seed),
                    1 / length,
                    oro_scratch(on->node, width, sizeof *w.cells),
                    floats,
                    {floats + width, floats + 2 * width},
                    {floats + 3 * width, floats + 4 * width},
                    NAN};
    for (int64_t i = 0; i < width; i++) {
        const noise_place x = noise_place_of(on->columns[i] * w.per_meter + w.seeding.east);
        w.cells[i] = x.cell;
        w.fractions[i] = x.fraction;
    }
    return w;
}

static void cut_line(const wave *w, int32_t width, uint32_t number, wave_line line)
{
    for (int32_t first = 0, end; first < width; first = end) {
        const uint32_t cell = w->cells[first];
        const noise_side side = noise_side_at(w->seeding.key, cell, cell + 1, number, 1);
        for (end = first; end < width && w->cells[end] == cell; end++) {
            const noise_cut cut =
                noise_cut_at(side, w->fractions[end], noise_fade(w->fractions[end]));
            line.heights[end] = cut.height;
            line.souths[end] = cut.south;
        }
    }
}

noise_blend move_to_row(const canvas *on, wave *w, int32_t row)
{
    const double y =
        oro_grid_y(&on->node->grid, on->rect.y + row) * w->per_meter + w->seeding.south;
    const double line = oro_floor(y);
    const noise_place place = noise_place_of(y);
    if (line != w->line) {
        const wave_line spare = w->upper;
        w->upper = w->lower;
        w->lower = spare;
        if (line != w->line + 1)
            cut_line(w, on->rect.width, place.cell, w->upper);
        cut_line(w, on->rect.width, place.next, w->lower);
        w->line = line;
    }
    return noise_blend_at(place.fraction);
}
