/* The cells that a square meets are hashed once, one in each lane of a vector, and each sample then
 * picks its own. Every way here does the same arithmetic on the same values. */
#include "patch.h"

/* Farther out, the cells of a square could not be numbered exactly. */
static const double FARTHEST_CELL = 0x1p26;

static void find_range(const double *values, double *least, double *most)
{
    double lows[LEAF_SIDE], highs[LEAF_SIDE];
    FOR_LANES (i, LEAF_SIDE) {
        double low = values[i], high = values[i];
        for (int32_t row = 1; row < LEAF_SIDE; row++) {
            low = oro_min(low, values[row * LEAF_SIDE + i]);
            high = oro_max(high, values[row * LEAF_SIDE + i]);
        }
        lows[i] = low;
        highs[i] = high;
    }
    for (int32_t half = LEAF_SIDE / 2; half > 0; half /= 2)
        for (int32_t i = 0; i < half; i++) {
            lows[i] = oro_min(lows[i], lows[i + half]);
            highs[i] = oro_max(highs[i], highs[i + half]);
        }
    *least = lows[0];
    *most = highs[0];
}

static box union_of_four(const box *parts)
{
    return box_union(box_union(parts[0], parts[1]), box_union(parts[2], parts[3]));
}

void bound_patch(patch *samples)
{
    for (int32_t leaf = 0; leaf < LEAVES; leaf++) {
        box *bounds = &samples->of_leaf[leaf];
        *bounds = (box){0};
        if (samples->wanted >> leaf & 1) {
            find_range(samples->x + leaf * LEAF_SAMPLES, &bounds->west, &bounds->east);
            find_range(samples->y + leaf * LEAF_SAMPLES, &bounds->north, &bounds->south);
        }
    }
    for (int32_t quarter = 0; quarter < 4; quarter++)
        samples->of_quarter[quarter] = union_of_four(&samples->of_leaf[4 * quarter]);
    samples->of_all = union_of_four(samples->of_quarter);
}

/* Some leaves in a row, and one octave. */
typedef struct {
    const double *x, *y;
    int32_t count;
    lattice octave;
    float peak;
} square;

/* The cells that a square meets. */
typedef struct {
    double west, north, columns, rows;
} cell_range;

ORO_INLINE double place_on(lattice_axis axis, double position)
{
    return position * axis.frequency + axis.shift;
}

/* Rounding never changes the order of positions, so those of the box bound all the others. */
ORO_INLINE cell_range cells_of(const lattice *octave, box bounds)
{
    const double west = oro_floor(place_on(octave->x, bounds.west)),
                 north = oro_floor(place_on(octave->y, bounds.north));
    return (cell_range){west, north, oro_floor(place_on(octave->x, bounds.east)) - west + 1,
                        oro_floor(place_on(octave->y, bounds.south)) - north + 1};
}

typedef struct {
    _Alignas(64) float east[LANES], south[LANES], height[LANES];
} plane_lanes;

/* The northern and southern sides of a cell in each lane. */
typedef struct {
    plane_lanes west[2], change[2];
} cell_lanes;

ORO_INLINE void set_plane(plane_lanes *planes, int32_t i, noise_plane plane)
{
    planes->east[i] = plane.east;
    planes->south[i] = plane.south;
    planes->height[i] = plane.height;
}

ORO_INLINE noise_side side_in(const cell_lanes *cells, int32_t side, int32_t i)
{
    const plane_lanes *west = &cells->west[side], *change = &cells->change[side];
    return (noise_side){{west->east[i], west->south[i], west->height[i]},
                        {change->east[i], change->south[i], change->height[i]}};
}

ORO_INLINE void pick(float *picked, const float *from, const uint32_t *indices, bool are_few)
{
    if (are_few)
        pick_few_lanes(picked, from, indices);
    else
        pick_lanes(picked, from, indices);
}

ORO_INLINE void pick_planes(plane_lanes *picked, const plane_lanes *from, const uint32_t *indices,
                            bool are_few)
{
    pick(picked->east, from->east, indices, are_few);
    pick(picked->south, from->south, indices, are_few);
    pick(picked->height, from->height, indices, are_few);
}

ORO_INLINE bool has_few_cells(cell_range range)
{
    return range.columns * range.rows <= FEW_LANES;
}

/* Row after row. Lanes past the last cell repeat the first few, or get cells that nothing picks. */
static void tabulate_cells(const square *s, cell_range range, cell_lanes *restrict table)
{
    const lattice octave = s->octave;
    const float peak = s->peak, per_column = 1 / (float)range.columns;
    const int32_t columns = (int32_t)range.columns,
                  last_lane = (has_few_cells(range) ? FEW_LANES : LANES) - 1;
    _Alignas(64) uint32_t x[LANES], y[LANES];
    FOR_LANES (i, LANES) {
        const int32_t cell = i & last_lane, row = (int32_t)(((float)cell + 0.5f) * per_column);
        x[i] = (uint32_t)((int32_t)range.west + cell - row * columns);
        y[i] = (uint32_t)((int32_t)range.north + row);
    }
    for (int32_t i = 0; octave.x.period > 0 && i < LANES; i++) {
        x[i] = lattice_line(octave.x, (int32_t)x[i]);
        y[i] = lattice_line(octave.y, (int32_t)y[i]);
    }
    FOR_LANES (i, LANES) {
        const uint32_t next = lattice_next(&octave.x, x[i]);
        const noise_side north = noise_side_at(octave.key, x[i], next, y[i], peak),
                         south = noise_side_at(octave.key, x[i], next,
                                               lattice_next(&octave.y, y[i]), peak);
        set_plane(&table->west[0], i, north.west);
        set_plane(&table->change[0], i, north.change);
        set_plane(&table->west[1], i, south.west);
        set_plane(&table->change[1], i, south.change);
    }
}

/* Where a leaf's samples lie in their cells. Each stage is a short loop of its own, since the
 * processor overlaps too few turns of a long one. */
typedef struct {
    _Alignas(64) float across[LEAF_SAMPLES], down[LEAF_SAMPLES];
    float fade_across[LEAF_SAMPLES], fade_down[LEAF_SAMPLES];
} leaf_places;

ORO_INLINE void fade_places(leaf_places *at)
{
    FOR_LANES (i, LEAF_SAMPLES) {
        at->fade_across[i] = noise_fade(at->across[i]);
        at->fade_down[i] = noise_fade(at->down[i]);
    }
}

/* noise_within, for places that are faded already. */
ORO_INLINE float noise_of(noise_side north, noise_side south, const leaf_places *at, int32_t i)
{
    const float dx = at->across[i], dy = at->down[i], fade = at->fade_down[i];
    return noise_between(noise_cut_at(north, dx, at->fade_across[i]),
                         noise_cut_at(south, dx, at->fade_across[i]),
                         (noise_blend){fade, dy * (1 - fade), (dy - 1) * fade});
}

static void add_within_cell(const square *s, cell_range range, const cell_lanes *table,
                            float *restrict sum)
{
    const lattice octave = s->octave;
    const noise_side north = side_in(table, 0, 0), south = side_in(table, 1, 0);
    for (int32_t first = 0; first < s->count; first += LEAF_SAMPLES) {
        const double *x = s->x + first, *y = s->y + first;
        leaf_places at;
        FOR_LANES (i, LEAF_SAMPLES) {
            at.across[i] = (float)(place_on(octave.x, x[i]) - range.west);
            at.down[i] = (float)(place_on(octave.y, y[i]) - range.north);
        }
        fade_places(&at);
        FOR_LANES (i, LEAF_SAMPLES)
            sum[first + i] += noise_of(north, south, &at, i);
    }
}

ORO_INLINE void add_from_table(const square *s, cell_range range, const cell_lanes *table,
                               bool are_few, float *restrict sum)
{
    const lattice octave = s->octave;
    const int32_t corner = (int32_t)(range.west + range.north * range.columns);
    for (int32_t first = 0; first < s->count; first += LEAF_SAMPLES) {
        const double *x = s->x + first, *y = s->y + first;
        leaf_places at;
        _Alignas(64) uint32_t lane[LEAF_SAMPLES];
        FOR_LANES (i, LEAF_SAMPLES) {
            const double u = place_on(octave.x, x[i]), v = place_on(octave.y, y[i]);
            const double column = oro_floor(u), row = oro_floor(v);
            at.across[i] = (float)(u - column);
            at.down[i] = (float)(v - row);
            lane[i] = (uint32_t)((int32_t)(column + row * range.columns) - corner);
        }
        fade_places(&at);
        for (int32_t k = 0; k < LEAF_SAMPLES; k += LANES) {
            cell_lanes own;
            pick_planes(&own.west[0], &table->west[0], lane + k, are_few);
            pick_planes(&own.change[0], &table->change[0], lane + k, are_few);
            pick_planes(&own.west[1], &table->west[1], lane + k, are_few);
            pick_planes(&own.change[1], &table->change[1], lane + k, are_few);
            FOR_LANES (i, LANES)
                sum[first + k + i] +=
                    noise_of(side_in(&own, 0, i), side_in(&own, 1, i), &at, k + i);
        }
    }
}

static void add_by_hashing(const square *s, float *restrict sum)
{
    const lattice octave = s->octave;
    const float peak = s->peak;
    _Alignas(64) uint32_t columns[LEAF_SAMPLES], rows[LEAF_SAMPLES];
    _Alignas(64) float across[LEAF_SAMPLES], down[LEAF_SAMPLES];
    locate_points(octave.x, s->x, LEAF_SAMPLES, 0, columns, across);
    locate_points(octave.y, s->y, LEAF_SAMPLES, 0, rows, down);
    FOR_LANES (i, LEAF_SAMPLES)
        sum[i] += noise_in_cell(
            octave.key, (noise_place){columns[i], lattice_next(&octave.x, columns[i]), across[i]},
            (noise_place){rows[i], lattice_next(&octave.y, rows[i]), down[i]}, peak);
}

/* False, with nothing added, if some of those leaves are not wanted, or they meet too many cells.
 */
static bool add_leaves(square *s, const patch *samples, int32_t first, int32_t count, box bounds,
                       float *sum)
{
    const uint32_t all = ((1u << count) - 1) << first;
    s->x = samples->x + first * LEAF_SAMPLES;
    s->y = samples->y + first * LEAF_SAMPLES;
    s->count = count * LEAF_SAMPLES;
    if ((samples->wanted & all) != all)
        return false;
    const cell_range range = cells_of(&s->octave, bounds);
    if (!(range.columns * range.rows <= (count == LEAVES ? FEW_LANES : LANES) &&
          fabs(range.west) + fabs(range.north) < FARTHEST_CELL))
        return false;
    cell_lanes table;
    tabulate_cells(s, range, &table);
    if (range.columns * range.rows == 1)
        add_within_cell(s, range, &table, sum + first * LEAF_SAMPLES);
    else if (has_few_cells(range))
        add_from_table(s, range, &table, true, sum + first * LEAF_SAMPLES);
    else
        add_from_table(s, range, &table, false, sum + first * LEAF_SAMPLES);
    return true;
}

void add_gradient_patch(const patch *samples, const lattice *octave, float peak, float *sum)
{
    square s = {.octave = *octave, .peak = peak};
    if (add_leaves(&s, samples, 0, LEAVES, samples->of_all, sum))
        return;
    for (int32_t quarter = 0; quarter < 4; quarter++) {
        if (add_leaves(&s, samples, 4 * quarter, 4, samples->of_quarter[quarter], sum))
            continue;
        for (int32_t leaf = 4 * quarter; leaf < 4 * quarter + 4; leaf++)
            if (samples->wanted >> leaf & 1 &&
                !add_leaves(&s, samples, leaf, 1, samples->of_leaf[leaf], sum))
                add_by_hashing(&s, sum + leaf * LEAF_SAMPLES);
    }
}
