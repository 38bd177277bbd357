/* fbm.h's noise over a patch. A tile hashes each lattice point once, and its samples then look
 * their cells up. An octave so short that neighbors are unrelated is white noise. */
#include "common/speckle.h"

enum { TILE = 96 /* samples a side, so that a table stays in the second cache */ };

#define SHORTEST 2.5           /* samples a wavelength, below which an octave is white */
#define WHITE_PEAK 0.48f       /* which gives it the same deviation */
#define FARTHEST_TABLED 0x1p40 /* cells: farther out, they could not be numbered exactly */

typedef struct {
    noise_seeding seeding;
    double along, across; /* the turned lattice's cells per meter */
    float height;
} octave;

/* noise_cut_at for both sides of a cell at once. The lanes are the heights of the northern and
 * southern side, and then their slopes. */
typedef struct {
    quad west, west_rise, change, change_rise;
} cell;

typedef struct {
    uint32_t west, north, columns;
    cell *cells;
} table;

ORO_INLINE double east_on(octave o, double x, double y)
{
    return x * o.along + y * o.across + o.seeding.east;
}

ORO_INLINE double south_on(octave o, double x, double y)
{
    return y * o.along - x * o.across + o.seeding.south;
}

/* The planes of one line of the lattice. */
typedef struct {
    float *east, *south, *height;
} line;

static line make_line(oro_node *node, int32_t count)
{
    float *all = oro_scratch(node, 3 * count, sizeof *all);
    return (line){all, all + count, all + 2 * count};
}

static void hash_line(uint32_t key, uint32_t west, uint32_t y, int32_t count, line into)
{
    INDEPENDENT
    for (int32_t i = 0; i < count; i++) {
        const noise_plane plane = noise_plane_of(oro_hash32(key, west + (uint32_t)i, y), 1);
        into.east[i] = plane.east;
        into.south[i] = plane.south;
        into.height[i] = plane.height;
    }
}

ORO_INLINE noise_side side_of(line l, int32_t i)
{
    return noise_side_between((noise_plane){l.east[i], l.south[i], l.height[i]},
                              (noise_plane){l.east[i + 1], l.south[i + 1], l.height[i + 1]});
}

ORO_INLINE cell cell_between(noise_side n, noise_side s)
{
    return (cell){{n.west.height, s.west.height, n.west.south, s.west.south},
                  {n.west.east, s.west.east, 0, 0},
                  {n.change.height, s.change.height, n.change.south, s.change.south},
                  {n.change.east, s.change.east, 0, 0}};
}

/* Rounding keeps the order of positions along a row and down a column, so the tile's corners bound
 * its cells. It has no cells if they are too far out. */
static table tabulate(oro_node *node, octave o, patch tile)
{
    double west = INFINITY, east = -INFINITY, north = INFINITY, south = -INFINITY;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = patch_x(&tile, corner & 1 ? tile.rect.width - 1 : 0),
                     y = patch_y(&tile, corner & 2 ? tile.rect.height - 1 : 0);
        const double u = oro_floor(east_on(o, x, y)), v = oro_floor(south_on(o, x, y));
        west = oro_min(west, u), east = oro_max(east, u);
        north = oro_min(north, v), south = oro_max(south, v);
    }
    if (!(fabs(west) + fabs(north) < FARTHEST_TABLED))
        return (table){0};

    const int32_t columns = (int32_t)(east - west) + 1, rows = (int32_t)(south - north) + 1;
    const int32_t points = whole_vectors(columns + 1);
    const table t = {oro_low_bits(west), oro_low_bits(north), (uint32_t)columns,
                     oro_scratch(node, columns * rows, sizeof(cell))};
    const line lines[] = {make_line(node, points), make_line(node, points)};
    hash_line(o.seeding.key, t.west, t.north, points, lines[0]);
    for (int32_t row = 0; row < rows; row++) {
        const line upper = lines[row & 1], lower = lines[~row & 1];
        hash_line(o.seeding.key, t.west, t.north + (uint32_t)row + 1, points, lower);
        for (int32_t i = 0; i < columns; i++)
            t.cells[row * columns + i] = cell_between(side_of(upper, i), side_of(lower, i));
    }
    return t;
}

static void add_from_table(octave o, table t, const double *x, double y, int32_t count,
                           float *restrict sum)
{
    _Alignas(64) float across[TILE], fades[TILE], down[TILE], cuts[TILE][4];
    _Alignas(64) uint32_t index[TILE];
    for (int32_t i = 0; i < count; i++) {
        const noise_place east = noise_place_of(east_on(o, x[i], y)),
                          south = noise_place_of(south_on(o, x[i], y));
        index[i] = (south.cell - t.north) * t.columns + (east.cell - t.west);
        across[i] = east.fraction;
        fades[i] = noise_fade(east.fraction);
        down[i] = south.fraction;
    }
    for (int32_t i = 0; i < count; i++) {
        const cell *c = &t.cells[index[i]];
        const quad cut = (c->west + c->west_rise * across[i]) +
                         (c->change + c->change_rise * across[i]) * fades[i];
        memcpy(cuts[i], &cut, sizeof cut);
    }
    for (int32_t i = 0; i < count; i++)
        sum[i] +=
            o.height * noise_between((noise_cut){cuts[i][0], cuts[i][2]},
                                     (noise_cut){cuts[i][1], cuts[i][3]}, noise_blend_at(down[i]));
}

static void add_white(octave o, const patch *tile, int32_t y)
{
    const uint32_t place = speckle_row(tile, y, o.seeding.key);
    float *restrict sum = patch_row(tile, y);
    for (int32_t i = 0; i < tile->rect.width; i++)
        sum[i] += o.height * WHITE_PEAK * speckle_at(place + (uint32_t)i * SPECKLE_EAST);
}

static void fill_tile(oro_node *node, fbm noise, patch tile)
{
    double x[TILE];
    for (int32_t i = 0; i < tile.rect.width; i++)
        x[i] = patch_x(&tile, i);
    oro_view_fill(tile.view, tile.rect, 0);
    const double frequency = oro_min(1 / noise.wavelength, 1e100);
    octave o = {
        .along = FBM_FIRST_COSINE * frequency, .across = FBM_FIRST_SINE * frequency, .height = 1};
    for (int32_t k = 0; k < noise.octaves; k++) {
        const uint64_t mark = oro_scratch_mark(node);
        o.seeding = noise_seeding_of(oro_hash(noise.seed, k));
        const bool is_smooth = noise.wavelength >= SHORTEST * tile.cell * oro_powi(2, k);
        const table t = is_smooth ? tabulate(node, o, tile) : (table){0};
        for (int32_t y = 0; y < tile.rect.height; y++)
            if (t.cells)
                add_from_table(o, t, x, patch_y(&tile, y), tile.rect.width, patch_row(&tile, y));
            else
                add_white(o, &tile, y);
        oro_scratch_rewind(node, mark);
        o = (octave){.along = 2 * FBM_TURN_COSINE * o.along - 2 * FBM_TURN_SINE * o.across,
                     .across = 2 * FBM_TURN_SINE * o.along + 2 * FBM_TURN_COSINE * o.across,
                     .height = o.height * noise.gain};
    }
}

patch patch_noise(oro_node *node, fbm noise, patch model)
{
    patch padded = model;
    padded.rect.width = whole_vectors(model.rect.width);
    const patch p = patch_like(node, padded);
    while (noise.octaves > 0 && noise.wavelength < p.cell * oro_powi(2, noise.octaves - 1))
        noise.octaves--;
    for (int32_t i = 0; i < tile_count(p.rect, TILE); i++)
        fill_tile(node, noise, patch_part(p, tile_at(p.rect, TILE, i)));
    return patch_part(p, model.rect);
}
