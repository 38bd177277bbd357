/* Cells of gradient noise as polynomials, for samples that share no row or column. */
#ifndef NOISE_CELLS_H
#define NOISE_CELLS_H

#include "common/lanes.h"
#include "octaves.h"

/* The noise is plain + across x fade(dx) + (down + both x fade(dx)) x fade(dy), where dx, dy and
 * all four planes count from the cell's middle, and a fade runs from -1 to 1. */
typedef struct {
    noise_plane plain, across, down, both;
} cell;

/* A cell's side in the unit of dx and dy. It is the fifth root of 12, which saves the fade a
 * multiplication. */
#define CELL_SIDE 1.6437518295172258

ORO_INLINE noise_plane plane_plus(noise_plane a, noise_plane b)
{
    return (noise_plane){a.east + b.east, a.south + b.south, a.height + b.height};
}

ORO_INLINE noise_plane plane_less(noise_plane a, noise_plane b)
{
    return (noise_plane){a.east - b.east, a.south - b.south, a.height - b.height};
}

/* A lattice point's share of the four cells around it. */
ORO_INLINE noise_plane corner_of(uint32_t hash, float peak)
{
    return noise_plane_of(hash, peak * (float)(0.25 / CELL_SIDE));
}

ORO_INLINE noise_plane from_middle(noise_plane plane, float east, float south)
{
    plane.height = (plane.height - 0.5f * (east + south)) * (float)CELL_SIDE;
    return plane;
}

ORO_INLINE cell cell_between(noise_plane nw, noise_plane ne, noise_plane sw, noise_plane se)
{
    const noise_plane north = plane_plus(ne, nw), north_change = plane_less(ne, nw),
                      south = plane_plus(se, sw), south_change = plane_less(se, sw);
    const cell c = {plane_plus(south, north), plane_plus(south_change, north_change),
                    plane_less(south, north), plane_less(south_change, north_change)};
    return (cell){from_middle(c.plain, c.across.east, c.down.south),
                  from_middle(c.across, c.plain.east, c.both.south),
                  from_middle(c.down, c.both.east, c.plain.south),
                  from_middle(c.both, c.down.east, c.across.south)};
}

/* noise_fade, about the middle. */
ORO_INLINE float fade_of(float way)
{
    const float square = way * way;
    return way * ((float)(3.75 / CELL_SIDE) +
                  square * (square - (float)(10 / (CELL_SIDE * CELL_SIDE * CELL_SIDE))));
}

/* Where a sample lies in its cell, and the fades there. */
typedef struct {
    float dx, dy, across, down;
} spot;

ORO_INLINE float plane_at(noise_plane plane, spot at)
{
    return plane.height + plane.east * at.dx + plane.south * at.dy;
}

ORO_INLINE float cell_at(const cell *c, spot at)
{
    return plane_at(c->plain, at) + plane_at(c->across, at) * at.across +
           (plane_at(c->down, at) + plane_at(c->both, at) * at.across) * at.down;
}

enum { PLANE_TERMS = 3, CELL_TERMS = 4 * PLANE_TERMS, TABLE_SIDE = 16 };
enum { TABLE_ENTRIES = 2 * (TABLE_SIDE + 1) * TABLE_SIDE + 16 };

/* After each cell comes the one below it, so that any two by two are four entries in a row. */
typedef struct {
    _Alignas(64) float terms[CELL_TERMS * TABLE_ENTRIES];
    uint32_t pitch;
} cell_table;

ORO_INLINE const float *table_entry(const cell_table *table, uint32_t column, uint32_t row)
{
    return table->terms + (row * table->pitch + 2 * column);
}

/* For vectors' sake a plane or a cell is stored with its terms `step` apart. */
ORO_INLINE noise_plane plane_in(const float *terms, int64_t step)
{
    return (noise_plane){terms[0], terms[step], terms[2 * step]};
}

ORO_INLINE void set_plane(float *terms, int64_t step, noise_plane plane)
{
    terms[0] = plane.east;
    terms[step] = plane.south;
    terms[2 * step] = plane.height;
}

ORO_INLINE cell cell_in(const float *terms, int64_t step)
{
    const int64_t next = PLANE_TERMS * step;
    return (cell){plane_in(terms, step), plane_in(terms + next, step),
                  plane_in(terms + 2 * next, step), plane_in(terms + 3 * next, step)};
}

ORO_INLINE void set_cell(float *terms, int64_t step, cell c)
{
    const int64_t next = PLANE_TERMS * step;
    set_plane(terms, step, c.plain);
    set_plane(terms + next, step, c.across);
    set_plane(terms + 2 * next, step, c.down);
    set_plane(terms + 3 * next, step, c.both);
}

/* Fills a table with up to TABLE_SIDE cells each way, of an octave that reaches at most `peak`. */
void tabulate_cells(const lattice *octave, float peak, oro_rect cells, cell_table *table);

#endif
