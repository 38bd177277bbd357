/* fbm.h's noise over a patch. A tile hashes each lattice point once, and its samples then look
 * their cells up. An octave so short that neighbors are unrelated is white noise. */
#include "common/quads.h"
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

/* The lattice's planes around a tile, as their east, south and height. */
typedef struct {
    uint32_t west, north;
    int32_t columns;
    quad *planes;
} table;

/* How far each column of a tile moves a place along one axis of the lattice. As a whole number and
 * a rest, so that samples need no doubles. */
typedef struct {
    uint32_t wholes[TILE];
    float rests[TILE];
} column_shifts;

/* Rounding keeps the order of positions along a row and down a column, so the tile's corners bound
 * its cells, but for one more that a sum of rests may round to. It has no planes if they are too
 * far out. */
static table tabulate(oro_node *node, octave o, patch tile)
{
    double west = INFINITY, east = -INFINITY, north = INFINITY, south = -INFINITY;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = patch_x(&tile, corner & 1 ? tile.rect.width - 1 : 0),
                     y = patch_y(&tile, corner & 2 ? tile.rect.height - 1 : 0);
        const double u = oro_floor(x * o.along + y * o.across + o.seeding.east),
                     v = oro_floor(y * o.along - x * o.across + o.seeding.south);
        west = oro_min(west, u - 1), east = oro_max(east, u + 2);
        north = oro_min(north, v - 1), south = oro_max(south, v + 2);
    }
    if (!(fabs(west) + fabs(north) < FARTHEST_TABLED))
        return (table){0};

    const int32_t columns = whole_vectors((int32_t)(east - west) + 1),
                  rows = (int32_t)(south - north) + 1;
    const table t = {oro_low_bits(west), oro_low_bits(north), columns,
                     oro_scratch(node, columns * rows, sizeof(quad))};
    for (int32_t row = 0; row < rows; row++)
        for (int32_t first = 0; first < columns; first += LANES) {
            members planes;
            FOR_LANES (i, LANES) {
                const noise_plane plane =
                    noise_plane_of(oro_hash32(o.seeding.key, t.west + (uint32_t)(first + i),
                                              t.north + (uint32_t)row),
                                   1);
                planes.of[0][i] = plane.east;
                planes.of[1][i] = plane.south;
                planes.of[2][i] = planes.of[3][i] = plane.height;
            }
            store_quads(t.planes + row * columns + first, &planes);
        }
    return t;
}

static void shift_columns(const patch *tile, double per_meter, column_shifts *restrict shifts)
{
    for (int32_t i = 0; i < tile->rect.width; i++) {
        const noise_place place = noise_place_of(patch_x(tile, i) * per_meter);
        shifts->wholes[i] = place.cell;
        shifts->rests[i] = place.fraction;
    }
}

ORO_INLINE noise_plane plane_in(const members *planes, int32_t i)
{
    return (noise_plane){planes->of[0][i], planes->of[1][i], planes->of[2][i]};
}

static void add_row(octave o, table t, const column_shifts *east, const column_shifts *south,
                    const patch *tile, int32_t y)
{
    const noise_place u = noise_place_of(patch_y(tile, y) * o.across + o.seeding.east),
                      v = noise_place_of(patch_y(tile, y) * o.along + o.seeding.south);
    const int32_t count = tile->rect.width;
    _Alignas(64) float across[TILE] = {0}, down[TILE] = {0};
    _Alignas(64) int32_t cells[TILE] = {0};
    for (int32_t i = 0; i < count; i++) {
        const float x = east->rests[i] + u.fraction, z = south->rests[i] + v.fraction;
        across[i] = x - (float)(int32_t)x;
        down[i] = z - (float)(int32_t)z;
        cells[i] = ((int32_t)(south->wholes[i] + v.cell - t.north) + (int32_t)z) * t.columns +
                   (int32_t)(east->wholes[i] + u.cell - t.west) + (int32_t)x;
    }
    float *sum = patch_row(tile, y);
    AROUND_LANES
    for (int32_t first = 0; first < count; first += LANES) {
        const int32_t *at = cells + first;
        const members nw = gather_quads(t.planes, sizeof(quad), at),
                      ne = gather_quads(t.planes + 1, sizeof(quad), at),
                      sw = gather_quads(t.planes + t.columns, sizeof(quad), at),
                      se = gather_quads(t.planes + t.columns + 1, sizeof(quad), at);
        FOR_LANES (i, LANES)
            sum[first + i] +=
                o.height * noise_within(noise_side_between(plane_in(&nw, i), plane_in(&ne, i)),
                                        noise_side_between(plane_in(&sw, i), plane_in(&se, i)),
                                        across[first + i], down[first + i]);
    }
}

static void add_smooth(octave o, table t, const patch *tile)
{
    column_shifts east, south;
    shift_columns(tile, o.along, &east);
    shift_columns(tile, -o.across, &south);
    for (int32_t y = 0; y < tile->rect.height; y++)
        add_row(o, t, &east, &south, tile, y);
}

static void add_white(octave o, const patch *tile)
{
    for (int32_t y = 0; y < tile->rect.height; y++) {
        const uint32_t place = speckle_row(tile, y, o.seeding.key);
        float *restrict sum = patch_row(tile, y);
        for (int32_t i = 0; i < tile->rect.width; i++)
            sum[i] += o.height * WHITE_PEAK * speckle_at(place + (uint32_t)i * SPECKLE_EAST);
    }
}

static void fill_tile(oro_node *node, fbm noise, patch tile)
{
    oro_view_fill(tile.view, tile.rect, 0);
    const double frequency = oro_min(1 / noise.wavelength, 1e100);
    octave o = {
        .along = FBM_FIRST_COSINE * frequency, .across = FBM_FIRST_SINE * frequency, .height = 1};
    for (int32_t k = 0; k < noise.octaves; k++) {
        const uint64_t mark = oro_scratch_mark(node);
        o.seeding = noise_seeding_of(oro_hash(noise.seed, k));
        const bool is_smooth = noise.wavelength >= SHORTEST * tile.cell * oro_powi(2, k);
        const table t = is_smooth ? tabulate(node, o, tile) : (table){0};
        if (t.planes)
            add_smooth(o, t, &tile);
        else
            add_white(o, &tile);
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
