#include "cells.h"

/* A table's corners lie as its cells do, with one more row. */
enum { CORNERS = TABLE_ENTRIES + 4 * TABLE_SIDE };

static int32_t in_whole_vectors(int32_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

static void hash_corners(lattice octave, float peak, oro_rect cells, int32_t pitch, int32_t count,
                         float *restrict planes)
{
    const float per_row = 1 / (float)pitch;
    _Alignas(64) uint32_t x[CORNERS], y[CORNERS];
    for (int32_t i = 0; i < count; i++) {
        const int32_t row = (int32_t)(((float)i + 0.5f) * per_row);
        x[i] = (uint32_t)(cells.x + ((i - row * pitch) >> 1));
        y[i] = (uint32_t)(cells.y + row + (i & 1));
    }
    for (int32_t i = 0; octave.x.period > 0 && i < count; i++) {
        x[i] = lattice_line(octave.x, (int32_t)x[i]);
        y[i] = lattice_line(octave.y, (int32_t)y[i]);
    }
    FOR_LANES (i, count)
        set_plane(planes + i, CORNERS, corner_of(oro_hash32(octave.key, x[i], y[i]), peak));
}

void tabulate_cells(const lattice *octave, float peak, oro_rect cells, cell_table *restrict table)
{
    const int32_t pitch = 2 * (cells.width + 1), entries = in_whole_vectors(pitch * cells.height);
    _Alignas(64) float planes[PLANE_TERMS * CORNERS];
    hash_corners(*octave, peak, cells, pitch, in_whole_vectors(entries + pitch + 2), planes);
    table->pitch = (uint32_t)pitch;
    FOR_LANES (i, entries) {
        const float *north = planes + i, *south = north + pitch;
        set_cell(table->terms + i, TABLE_ENTRIES,
                 cell_between(plane_in(north, CORNERS), plane_in(north + 2, CORNERS),
                              plane_in(south, CORNERS), plane_in(south + 2, CORNERS)));
    }
}
