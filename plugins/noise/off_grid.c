/* The cells that a patch meets are hashed once, into a table. Most leaves lie in one cell, and most
 * others in two by two, among which each sample picks. The rest hash for each sample. Places are
 * rounded to whole grains, so that all three ways do the same arithmetic on the same values. */
#include "off_grid.h"

#include "cells.h"

_Static_assert(TABLE_SIDE <= 1 << CELL_BITS, "a place tells its cell in a table");

/* Farther out, a double could not count grains. */
static const double FARTHEST_CELL = 0x1p22;

/* Adding this rounds to a whole number, as in oro_low_bits. */
static const double ROUNDER = 0x1.8p52;

/* How one octave lies along one of its directions. */
typedef struct {
    double cells_per_grain, shift;
    double first_cell, cells; /* that the patch meets */
    int32_t doublings;
    uint32_t first_line; /* the place at which the first cell starts */
    float way_per_grain;
} ruler;

ORO_INLINE double cells_at(ruler r, double grains)
{
    return (grains + ROUNDER - ROUNDER) * r.cells_per_grain + r.shift;
}

ORO_INLINE uint32_t cell_on(ruler r, uint32_t place)
{
    return (place - r.first_line) >> (32 - CELL_BITS - r.doublings);
}

/* Of the lead's grains. */
ORO_INLINE uint32_t cell_size(ruler r)
{
    return GRAINS >> r.doublings;
}

/* The place at which a cell starts. */
ORO_INLINE uint32_t line_on(ruler r, uint32_t index)
{
    return r.first_line + index * cell_size(r);
}

ORO_INLINE ruler ruler_for(const axis_places *places, lattice_axis axis, int32_t doublings)
{
    const double grains_per_cell = GRAINS >> doublings;
    ruler r = {.cells_per_grain = (double)(1 << doublings) / GRAINS,
               .doublings = doublings,
               .way_per_grain = (float)(CELL_SIDE / GRAINS) * (float)(1 << doublings)};
    r.shift = oro_round(axis.shift * grains_per_cell) * r.cells_per_grain;
    r.first_cell = oro_floor(cells_at(r, places->least));
    r.cells = oro_floor(cells_at(r, places->most)) - r.first_cell + 1;
    r.first_line = oro_low_bits((r.first_cell - r.shift) * grains_per_cell);
    return r;
}

static bool fits_table(ruler r)
{
    return r.cells <= TABLE_SIDE && fabs(r.first_cell) < FARTHEST_CELL;
}

/* One octave over one patch. */
typedef struct {
    const patch *samples;
    const patch_octave *octave;
    lead_places *places;
    ruler x, y;
    float peak;
} layer;

/* Each stage is a loop of its own, since the processor overlaps too few turns of a long one. */
typedef struct {
    _Alignas(64) float dx[LEAF_SAMPLES], dy[LEAF_SAMPLES], across[LEAF_SAMPLES], down[LEAF_SAMPLES];
} leaf_spots;

ORO_INLINE void fade_spots(leaf_spots *at)
{
    FOR_LANES (i, LEAF_SAMPLES) {
        at->across[i] = fade_of(at->dx[i]);
        at->down[i] = fade_of(at->dy[i]);
    }
}

ORO_INLINE spot spot_in(const leaf_spots *at, int64_t i)
{
    return (spot){at->dx[i], at->dy[i], at->across[i], at->down[i]};
}

/* The lines before and after a leaf's samples, and the ways from between them. Half a grain settles
 * ties, and the clamp is for places too far out to round. */
ORO_INLINE void locate_leaf(ruler r, const lattice_axis *axis, const double *grains,
                            uint32_t lines[restrict 2][LEAF_SAMPLES], float *restrict ways)
{
    double wholes[LEAF_SAMPLES];
    r.shift -= 0.5;
    FOR_LANES (i, LEAF_SAMPLES) {
        const double place = cells_at(r, grains[i]);
        wholes[i] = place + 0.5 / GRAINS + ROUNDER - ROUNDER;
        ways[i] = oro_clampf((float)(place - wholes[i]), -0.5f, 0.5f) * (float)CELL_SIDE;
        lines[0][i] = oro_low_bits(place + 0.5 / GRAINS);
        lines[1][i] = lines[0][i] + 1;
    }
    for (int32_t i = 0; axis->period > 0 && i < LEAF_SAMPLES; i++) {
        lines[0][i] = lattice_line(*axis, wholes[i]);
        lines[1][i] = lattice_next(axis, lines[0][i]);
    }
}

ORO_INLINE void hash_leaf(const layer *l, bool is_warped, int32_t leaf, float *restrict sum)
{
    const patch *p = l->samples;
    const lattice *own = &l->octave->own;
    const int32_t column = leaf % p->across, row = leaf / p->across;
    _Alignas(64) double grains[2][LEAF_SAMPLES];
    FOR_LANES (i, LEAF_SAMPLES) {
        grains[0][i] = grains_of(p, is_warped, l->octave->leads[0], column, row, i);
        grains[1][i] = grains_of(p, is_warped, l->octave->leads[1], column, row, i);
    }
    _Alignas(64) uint32_t x[2][LEAF_SAMPLES], y[2][LEAF_SAMPLES];
    leaf_spots at;
    locate_leaf(l->x, &own->x, grains[0], x, at.dx);
    locate_leaf(l->y, &own->y, grains[1], y, at.dy);
    fade_spots(&at);
    enum { NW = 0, NE = LEAF_SAMPLES, SW = 2 * NE, SE = 3 * NE, CORNERS = 4 * NE };
    _Alignas(64) uint32_t hashes[CORNERS];
    FOR_LANES (i, LEAF_SAMPLES) {
        hashes[NW + i] = oro_hash32(own->key, x[0][i], y[0][i]);
        hashes[NE + i] = oro_hash32(own->key, x[1][i], y[0][i]);
        hashes[SW + i] = oro_hash32(own->key, x[0][i], y[1][i]);
        hashes[SE + i] = oro_hash32(own->key, x[1][i], y[1][i]);
    }
    _Alignas(64) float planes[PLANE_TERMS * CORNERS];
    FOR_LANES (i, CORNERS)
        set_plane(planes + i, CORNERS, corner_of(hashes[i], l->peak));
    FOR_LANES (i, LEAF_SAMPLES) {
        const cell c =
            cell_between(plane_in(planes + NW + i, CORNERS), plane_in(planes + NE + i, CORNERS),
                         plane_in(planes + SW + i, CORNERS), plane_in(planes + SE + i, CORNERS));
        sum[leaf * LEAF_SAMPLES + i] += cell_at(&c, spot_in(&at, i));
    }
}

/* For each leaf that has a bit. */
static void add_by_hashing(const layer *l, uint64_t leaves, float *restrict sum)
{
    for (; leaves; leaves &= leaves - 1)
        if (l->samples->is_warped)
            hash_leaf(l, true, __builtin_ctzll(leaves), sum);
        else
            hash_leaf(l, false, __builtin_ctzll(leaves), sum);
}

static uint64_t all_leaves(const patch *p)
{
    return UINT64_MAX >> (LEAVES - p->leaves);
}

/* A patch's leaves, by the cells that they meet. */
typedef struct {
    uint32_t column[LEAVES], row[LEAVES]; /* of each leaf's first cell */
    uint64_t in_one, in_four;             /* a bit for each leaf */
} sorting;

static void sort_leaves(const layer *l, sorting *restrict sorted)
{
    const axis_places *x = &l->places->axes[0], *y = &l->places->axes[1];
    uint32_t spread[LEAVES];
    for (int32_t leaf = 0; leaf < l->samples->leaves; leaf++) {
        sorted->column[leaf] = cell_on(l->x, x->leaf_first[leaf]);
        sorted->row[leaf] = cell_on(l->y, y->leaf_first[leaf]);
        spread[leaf] = (cell_on(l->x, x->leaf_last[leaf]) - sorted->column[leaf]) |
                       (cell_on(l->y, y->leaf_last[leaf]) - sorted->row[leaf]);
    }
    uint64_t in_one = 0, in_four = 0;
    for (int64_t leaf = 0; leaf < l->samples->leaves; leaf++) {
        in_one |= (uint64_t)(spread[leaf] == 0) << leaf;
        in_four |= (uint64_t)(spread[leaf] == 1) << leaf;
    }
    sorted->in_one = in_one;
    sorted->in_four = in_four;
}

ORO_INLINE void add_in_one(const layer *l, const cell_table *table, uint32_t column, uint32_t row,
                           int64_t first, int32_t count, float *restrict sum)
{
    const uint32_t *x = l->places->axes[0].of_sample, *y = l->places->axes[1].of_sample;
    const uint32_t middle_x = line_on(l->x, column) + cell_size(l->x) / 2;
    const uint32_t middle_y = line_on(l->y, row) + cell_size(l->y) / 2;
    const cell own = cell_in(table_entry(table, column, row), TABLE_ENTRIES);
    for (int64_t k = first; k < first + count; k += LEAF_SAMPLES) {
        leaf_spots at;
        FOR_LANES (i, LEAF_SAMPLES) {
            at.dx[i] = (float)(int32_t)(x[k + i] - middle_x) * l->x.way_per_grain;
            at.dy[i] = (float)(int32_t)(y[k + i] - middle_y) * l->y.way_per_grain;
        }
        fade_spots(&at);
        FOR_LANES (i, LEAF_SAMPLES)
            sum[k + i] += cell_at(&own, spot_in(&at, i));
    }
}

/* Of a place that lies so many grains past the start of any cell. */
ORO_INLINE float way_past(ruler r, uint32_t grains)
{
    return (float)(int32_t)((grains & (cell_size(r) - 1)) - cell_size(r) / 2) * r.way_per_grain;
}

ORO_INLINE void add_in_four(const layer *l, const cell_table *table, uint32_t column, uint32_t row,
                            int64_t first, float *restrict sum)
{
    const uint32_t *x = l->places->axes[0].of_sample + first,
                   *y = l->places->axes[1].of_sample + first;
    const uint32_t line_x = line_on(l->x, column + 1), line_y = line_on(l->y, row + 1);
    const float *entry = table_entry(table, column, row);
    leaf_spots at;
    _Alignas(64) uint32_t picks[LEAF_SAMPLES];
    FOR_LANES (i, LEAF_SAMPLES) {
        const uint32_t east = x[i] - line_x, south = y[i] - line_y;
        at.dx[i] = way_past(l->x, east);
        at.dy[i] = way_past(l->y, south);
        picks[i] = 3 - 2 * (east >> 31) - (south >> 31);
    }
    fade_spots(&at);
    for (int64_t k = 0; k < LEAF_SAMPLES; k += LANES) {
        _Alignas(64) float terms[CELL_TERMS * LANES];
#pragma GCC unroll 12
        for (int64_t term = 0; term < CELL_TERMS; term++)
            pick_among_four(terms + term * LANES, entry + term * TABLE_ENTRIES, picks + k);
        FOR_LANES (i, LANES) {
            const cell own = cell_in(terms + i, LANES);
            sum[first + k + i] += cell_at(&own, spot_in(&at, k + i));
        }
    }
}

/* Returns a bit for each leaf that meets too many cells, and is left out. */
static uint64_t add_by_leaves(const layer *l, const cell_table *table, float *restrict sum)
{
    need_leaf_places(l->samples, l->octave, l->places);
    sorting sorted;
    sort_leaves(l, &sorted);
    for (uint64_t rest = sorted.in_one; rest; rest &= rest - 1) {
        const int64_t leaf = __builtin_ctzll(rest);
        add_in_one(l, table, sorted.column[leaf], sorted.row[leaf], leaf * LEAF_SAMPLES,
                   LEAF_SAMPLES, sum);
    }
    for (uint64_t rest = sorted.in_four; rest; rest &= rest - 1) {
        const int64_t leaf = __builtin_ctzll(rest);
        add_in_four(l, table, sorted.column[leaf], sorted.row[leaf], leaf * LEAF_SAMPLES, sum);
    }
    return all_leaves(l->samples) & ~(sorted.in_one | sorted.in_four);
}

static uint64_t add_from_table(layer l, float *restrict sum)
{
    need_sample_places(l.samples, l.octave, l.places);
    const oro_rect cells = {(int32_t)l.x.first_cell, (int32_t)l.y.first_cell, (int32_t)l.x.cells,
                            (int32_t)l.y.cells};
    const int32_t count = l.samples->leaves * LEAF_SAMPLES;
    cell_table table;
    tabulate_cells(&l.octave->own, l.peak, cells, &table);
    if (cells.width * cells.height > 1)
        return add_by_leaves(&l, &table, sum);
    add_in_one(&l, &table, 0, 0, 0, count, sum);
    return 0;
}

void add_off_grid(const patch *samples, const patch_octave *octave, float peak, lead_places *places,
                  float *sum)
{
    if (octave->doublings == 0)
        start_places(samples, octave, places);
    const layer l = {samples,
                     octave,
                     places,
                     ruler_for(&places->axes[0], octave->own.x, octave->doublings),
                     ruler_for(&places->axes[1], octave->own.y, octave->doublings),
                     peak};
    const uint64_t rest =
        fits_table(l.x) && fits_table(l.y) ? add_from_table(l, sum) : all_leaves(samples);
    if (rest)
        add_by_hashing(&l, rest, sum);
}
