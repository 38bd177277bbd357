/* Sand on the flatter ground, in dunes whose kind follows from how much there is. */
#include "common/patch.h"
#include "common/ramps.h"
#include "ground/dunes/ridges.h"
#include "ground/untouched.h"
#include "ground/zeros.h"

enum { GROUND, SAND };
enum { HEIGHT, DEPTH, COVER, OUTPUTS };
enum { SEED_DUNES, SEED_RIDERS, SEED_SUPPLY, SEED_RIDING };

enum {
    CELLS_A_WAVELENGTH = 6, /* of the lattice on which the bed is smoothed */
    POINTS_A_WAVELENGTH = 48,
    WIDEST_HALO = 1100, /* samples */
    TILE = 256
};

#define USUAL_HEIGHT (1.0 / 11) /* in wavelengths */
#define GREATEST_HEIGHT 0.2     /* beyond which a back would be as steep as a slip face */
#define STEEPEST_BED 0.3f       /* the slope of ground on which no dune stands */
#define MEAN_DEPTH 0.7f         /* of a full field, in usual heights */
#define DRAA 1.6f               /* the height of the swells of a sand sea, likewise */
#define RIDER_SIZE 0.3          /* of the small dunes, against those that they ride on */
#define RIDER_VEER 28           /* degrees between their wind and the main one */

typedef struct {
    double wavelength, height;
    float wind_from, angle;

    double cell; /* from prepare */
} dunes;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS,
              .doc = "The ground. Dunes thin out on slopes from 6 degrees, and end at 17."),
    ORO_INPUT("sand", ORO_HEIGHTMAP, .preset = "0.6", .kind = ORO_KIND_MASK, .slider = "0 1",
              .doc = "The supply: none at 0, lone barchans at 0.2, chains of them at 0.5, and at 1 "
                     "transverse ridges that hide the ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the sand on it."),
    ORO_OUTPUT("depth", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the sand."),
    ORO_OUTPUT("cover", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "A mask of the sand."),
    ORO_DOUBLE(dunes, wavelength, "200", .min = "0.01", .max = "1e5", .unit = "m",
               .slider = "20 1000",
               .doc = "From one crest to the next. A grid with under 3 samples to it gets a level "
                      "sheet of sand."),
    ORO_DOUBLE(dunes, height, NULL, .above = "0", .unit = "m", .slider = "1 100",
               .doc =
                   "Of a usual ridge; barchans are lower. By default 1/11 of the wavelength, and "
                   "at most 1/5."),
    ORO_FLOAT(dunes, wind_from, "270", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the wind comes from, clockwise from north. Horns and slip faces point "
                     "the other way."),
    ORO_FLOAT(dunes, angle, "33", .min = "25", .max = "45", .unit = "degrees", .slider = "28 36",
              .doc = "The angle of repose, which slip faces have."),
};

static void prepare(void *self, oro_node *node)
{
    dunes *d = self;
    const double spacing = node->grid.spacing;
    require_lattice(node);
    if (!oro_given(d->height))
        d->height = USUAL_HEIGHT * d->wavelength;
    if (d->height > GREATEST_HEIGHT * d->wavelength)
        oro_fail(node,
                 "sand cannot stand %g m high in dunes %g m apart; lower \"height\" to %g, or "
                 "raise \"wavelength\"",
                 d->height, d->wavelength, GREATEST_HEIGHT * d->wavelength);
    const int32_t reach = 5; /* cells: two filters and a gradient */
    d->cell = oro_max(
        oro_min(d->wavelength / CELLS_A_WAVELENGTH, node->finest.spacing * WIDEST_HALO / reach),
        spacing);
    node->in[GROUND]->halo = node->in[SAND]->halo = (int32_t)(reach * d->cell / spacing) + 2;
}

/* A train of dunes as it lies on the land. */
typedef struct {
    dune_train train;
    double wavelength, east, south; /* the way that the wind blows */
    float shown;                    /* the share of its relief that the grid can show */
} dune_field;

static wind_vector in_wind(const dune_field *f, double east, double south)
{
    return (wind_vector){east * f->east + south * f->south, south * f->east - east * f->south};
}

static wind_vector place_in(const dune_field *f, const patch *tile, int64_t x, int64_t y)
{
    const double scale = 1 / f->wavelength;
    return in_wind(f, patch_x(tile, x) * scale, patch_y(tile, y) * scale);
}

static dune_field lay_field(const dunes *d, oro_node *node, const patch *area, bool is_riding)
{
    const double turns = (d->wind_from + (is_riding ? RIDER_VEER : 0)) / 360.0;
    const double wavelength = d->wavelength * (is_riding ? RIDER_SIZE : 1);
    const double samples = wavelength / area->cell;
    dune_field f = {.train = {.seed = oro_hash(node->seed, is_riding ? SEED_RIDERS : SEED_DUNES),
                              .height = (float)(d->height / d->wavelength),
                              .repose = oro_tanf(d->angle * (float)(ORO_PI / 180)),
                              .step = 1 / oro_clamp(1.5 * samples, 1,
                                                    (is_riding ? 0.5 : 1) * POINTS_A_WAVELENGTH)},
                    .wavelength = wavelength,
                    .east = -oro_sin_turns(turns),
                    .south = oro_cos_turns(turns),
                    .shown = (float)(is_riding ? oro_smoothstep(4, 8, samples)
                                               : oro_smoothstep(3, 6, samples))};
    wind_vector least = place_in(&f, area, 0, 0), most = least;
    for (int32_t corner = 1; corner < 4; corner++) {
        const wind_vector at =
            place_in(&f, area, corner % 2 * area->rect.width, corner / 2 * area->rect.height);
        least =
            (wind_vector){oro_min(least.downwind, at.downwind), oro_min(least.across, at.across)};
        most = (wind_vector){oro_max(most.downwind, at.downwind), oro_max(most.across, at.across)};
    }
    if (f.shown > 0)
        trace_brinks(node, &f.train, least, most);
    return f;
}

/* What the dunes stand on. */
typedef struct {
    patch ground, level; /* as it is, and smoothed */
    patch swell;         /* the depth of the sand beneath the dunes, in usual heights */
    patch rise_downwind, rise_across; /* of that sand or ground */
    patch supply;
    patch riding; /* above 0 where small dunes ride on the large */
} dune_bed;

static dune_bed find_bed(const dunes *d, oro_node *node, const dune_field *wind, patch ground,
                         patch sand, patch tile)
{
    const patch lattice = patch_around(tile, d->cell, 0), rimmed = patch_around(tile, d->cell, 1);
    const patch level = patch_part(patch_filter(node, ground, rimmed), lattice.rect);
    const patch supply = node->in[SAND]->is_number ? patch_filled(node, lattice, *sand.view.data)
                                                   : patch_filter(node, sand, lattice);
    const patch swell = patch_like(node, lattice);
    const patch downwind = patch_like(node, lattice), across = patch_like(node, lattice);
    const patch riding = patch_noise(
        node, (fbm){oro_hash(node->seed, SEED_RIDING), 2 * d->wavelength, 1, 0}, lattice);
    const patch drifts = patch_part(
        patch_noise(node, (fbm){oro_hash(node->seed, SEED_SUPPLY), 8 * d->wavelength, 2, 0.6f},
                    rimmed),
        lattice.rect);
    const float per_cell = (float)(1 / d->cell);
    for (int32_t y = 0; y < lattice.rect.height; y++)
        for (int32_t x = 0; x < lattice.rect.width; x++) {
            const float *drift = patch_row(&drifts, y) + x;
            const gradient g = gradient_at(patch_row(&level, y) + x, level.view.stride, per_cell);
            const gradient heaped = gradient_at(drift, drifts.view.stride, per_cell);
            const float slope = gradient_length(g),
                        held = STEEPEST_BED / oro_maxf(slope, STEEPEST_BED);
            const float given = held_to(patch_row(&supply, y)[x], 0, 1),
                        flat = ramp(STEEPEST_BED, STEEPEST_BED / 3, slope);
            const float plenty =
                given * (1 + 1.2f * (1 - given) * oro_clampf(*drift, -0.8f, 0.8f)) * flat;
            /* A sand sea has swells of its own, the draa. */
            const float draa =
                DRAA * ramp(0.6f, 1, given) * flat * flat * ramp(-0.9f, -0.3f, *drift);
            const wind_vector rise = in_wind(wind, g.east * held + draa * d->height * heaped.east,
                                             g.south * held + draa * d->height * heaped.south);
            patch_row(&swell, y)[x] = draa * (*drift + 0.9f);
            patch_row(&downwind, y)[x] = (float)rise.downwind;
            patch_row(&across, y)[x] = (float)rise.across;
            patch_row(&supply, y)[x] = plenty;
            patch_row(&riding, y)[x] =
                ramp(0.4f, 0.8f, plenty) * (patch_row(&riding, y)[x] + 0.1f) - 0.02f;
        }
    return (dune_bed){tile,
                      patch_filter(node, level, tile),
                      patch_filter(node, swell, tile),
                      patch_filter(node, downwind, tile),
                      patch_filter(node, across, tile),
                      patch_filter(node, supply, tile),
                      patch_filter(node, riding, tile)};
}

/* The depths of a field along a row of the tile, in scratch memory. */
static float *depths_along(oro_node *node, const dune_field *f, const patch *tile, int32_t y,
                           dune_row row)
{
    float *depths = zeros(node, whole_vectors(row.count));
    if (f->shown == 0)
        return depths;
    double *downwind = oro_scratch(node, row.count, sizeof *downwind),
           *across = oro_scratch(node, row.count, sizeof *across);
    const double first = (double)tile->rect.x, scale = 1 / f->wavelength,
                 south = patch_y(tile, y) * scale;
    for (int32_t x = 0; x < row.count; x++) {
        const wind_vector at =
            in_wind(f, (tile->shift_x + (first + x) * tile->cell) * scale, south);
        downwind[x] = at.downwind;
        across[x] = at.across;
    }
    row.downwind = downwind;
    row.across = across;
    sand_depths(&f->train, &row, depths);
    return depths;
}

/* In wavelengths of the large dunes. */
static const float *rider_heights(oro_node *node, const dune_field *riders, const dune_bed *bed,
                                  int32_t y)
{
    const int32_t count = bed->ground.rect.width;
    if (riders->shown == 0)
        return zeros(node, count);
    const float *riding = patch_row(&bed->riding, y), *none = zeros(node, count);
    float *supply = oro_scratch(node, count, sizeof *supply);
    for (int32_t x = 0; x < count; x++)
        supply[x] = riding[x] > 0 ? COVERING_SUPPLY : 0;
    float *heights = depths_along(node, riders, &bed->ground, y,
                                  (dune_row){count, NULL, NULL, none, none, supply, none});
    for (int32_t x = 0; x < count; x++)
        heights[x] *= 0.7f * (float)RIDER_SIZE * riders->shown * ramp(0, 0.4f, riding[x]);
    return heights;
}

static void lay_row(oro_node *node, const dune_field *large, const dune_field *riders,
                    const dune_bed *bed, int32_t y, float *const *out)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t count = bed->ground.rect.width;
    const float *ground = patch_row(&bed->ground, y), *level = patch_row(&bed->level, y),
                *swell = patch_row(&bed->swell, y), *supply = patch_row(&bed->supply, y);
    const dune_row row = {.count = count,
                          .rise_downwind = patch_row(&bed->rise_downwind, y),
                          .rise_across = patch_row(&bed->rise_across, y),
                          .supply = supply,
                          .riders = rider_heights(node, riders, bed, y)};
    const float *depths = depths_along(node, large, &bed->ground, y, row);
    const float wavelength = (float)large->wavelength, shown = large->shown;
    const float usual = large->train.height * wavelength, foot = 0.04f * usual + 1e-20f;
    float *height = out[HEIGHT], *depth = out[DEPTH], *cover = out[COVER];
    INDEPENDENT
    for (int32_t x = 0; x < count; x++) {
        /* Sand meets the floor in a fillet, and where it is deep it hides the bumps beneath. */
        const float sharp = depths[x] * wavelength, low = oro_clampf(sharp, 0, 2 * foot);
        const float filleted = low * low * (0.25f / foot) + at_least(sharp - 2 * foot, 0);
        const float mean = MEAN_DEPTH * usual * supply[x] * supply[x];
        const float sand = mean + (filleted - mean) * shown + usual * swell[x];
        const float hollow = oro_minf(level[x] - ground[x], sand);
        depth[x] = at_least(sand + hollow * ramp(0, 1, sand * (1 / (8 * foot))), 0);
        height[x] = ground[x] + depth[x];
        cover[x] = ramp(0, 1, depth[x] * (1 / (foot * (0.4f + 7 * (1 - shown)))));
    }
    oro_scratch_rewind(node, mark);
}

static void block(const void *self, const oro_block *b)
{
    const dunes *d = self;
    oro_node *node = b->node;
    const patch ground = patch_of_ground(b, GROUND), all = patch_of_block(b, b->in[SAND]);
    if (!patch_differs(patch_part(all, ground.rect), 0)) {
        leave_ground(b, OUTPUTS);
        return;
    }
    const dune_field large = lay_field(d, node, &all, false),
                     riders = lay_field(d, node, &all, true);
    for (int32_t i = 0; i < tile_count(all.rect, TILE); i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const patch tile = patch_part(ground, tile_at(all.rect, TILE, i));
        const dune_bed bed = find_bed(d, node, &large, ground, patch_part(all, ground.rect), tile);
        for (int32_t y = 0; y < tile.rect.height; y++) {
            float *out[OUTPUTS];
            for (int32_t port = 0; port < OUTPUTS; port++)
                out[port] = oro_view_row(&b->out[port], 0, tile.rect.y - all.rect.y + y) +
                            (tile.rect.x - all.rect.x);
            lay_row(node, &large, &riders, &bed, y, out);
        }
        oro_scratch_rewind(node, mark);
    }
}

const oro_node_type dunes_node = ORO_NODE(
    dunes, attrs, .name = "dunes", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc =
        "Lays sand on the flatter ground: barchans where there is little, and transverse ridges "
        "where there is plenty, with slip faces at the angle of repose. It streams, and works in "
        "endless worlds.",
    .example = "<expr id=\"supply\" formula=\"x / 8192\"/>\n"
               "<dunes id=\"erg\" sand=\"supply\" wavelength=\"600\"/>\n"
               "<preview in=\"erg\" palette=\"desert\" sun-height=\"20\" file=\"example.png\"/>\n");
