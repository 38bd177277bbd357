/* What grows in a climate, after the chart in Whittaker, "Communities and Ecosystems" (1975).
 *
 * The ground shifts the climate a little: hollows are damp and sheltered, and shady sides dry out
 * late. That is measured at many sizes, so that where two biomes meet they form a mosaic which
 * follows the valleys. Sizes too fine for a level widen the fades between biomes instead. */
#include "common/legend.h"
#include "common/ramps.h"
#include "world/pyramid.h"

enum { TEMPERATURE, RAIN, GROUND, FLOW };
enum { DAMP /* doublings of the rain */, WARMTH /* °C */, SHIFTS };
enum { LATTICES = 7 /* one more would read ground from 500 km away */, LATTICE_FACTOR = 3 };
enum { TILE = 16 /* small, since all the ground under one may have to be eroded */ };

#define FIRST_CELL 8.0     /* meters */
#define BANK_CELL 24.0     /* meters: about how far a stream waters the land beside it */
#define FLOOD_LENGTH 500   /* meters */
#define BANK_MOISTURE 0.7f /* doublings of what could evaporate, along a river */

/* What could evaporate in a year: so much rain at 0 °C, and twice that for each so many degrees. */
#define THIRST_AT_ZERO 0.45
#define THIRST_DOUBLES 18

/* The width of a border: at its sharpest, and what each size that is left out adds. */
#define SHARPEST_DAMP 0.15
#define SHARPEST_WARMTH 0.6
#define HIDDEN_DAMP 0.42
#define HIDDEN_WARMTH 1.2

typedef struct {
    const char *name;
    oro_color color;
    oro_numbers temperature, rain, moisture;
} biome;

typedef struct {
    float sun, shelter;
    oro_children biome;

    /* From prepare. */
    int32_t first; /* lattice */
    float per_doubling, per_degree;
} biomes;

static const oro_attr biome_attrs[] = {
    ORO_TEXT(biome, name, NULL, .flags = ORO_REQUIRED, .doc = "The name of its channel."),
    ORO_COLOR(biome, color, NULL, .doc = "By default one that suits a name such as forest."),
    ORO_NUMBERS(biome, temperature, NULL, .min_count = 1, .max_count = 2, .min = "-300",
                .max = "1000", .unit = "°C", .doc = "Where it grows: LOW HIGH, or LOW and warmer."),
    ORO_NUMBERS(biome, rain, NULL, .min_count = 1, .max_count = 2, .min = "0", .max = "1e6",
                .doc = "The same for rain, where 1 is 1,000 mm a year."),
    ORO_NUMBERS(biome, moisture, NULL, .min_count = 1, .max_count = 2, .min = "0", .max = "1e6",
                .doc = "The same for rain over what the warmth could evaporate. Deserts have "
                       "less than 0.38, and woods need about 1."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("temperature", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "°C",
              .slider = "-20 30", .doc = "The mean of the year."),
    ORO_INPUT("rain", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .slider = "0 4",
              .doc = "1 is 1,000 mm a year."),
    ORO_INPUT("ground", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS,
              .access = ORO_ANYWHERE,
              .doc = "With it, borders are a mosaic: woods climb damp hollows and shady sides. "
                     "Without it they are broad fades."),
    ORO_INPUT("flow", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_ANYWHERE,
              .doc = "A mask of streams, such as `flow` of `erode`. Woods line them in dry land."),
    ORO_OUTPUT("layers", ORO_LAYERS, .kind = ORO_KIND_WEIGHTS,
               .doc = "Weights that sum to 1. Without children: desert, grassland, shrubland, "
                      "savanna, forest, rainforest, taiga, tundra and ice."),
    ORO_FLOAT(biomes, sun, "180", .min = "-360", .max = "360", .unit = "degrees", .slider = "0 360",
              .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the sun is at noon, clockwise from north."),
    ORO_FLOAT(biomes, shelter, "1", .min = "0", .max = "10", .slider = "0 3",
              .doc = "Scales how far the ground shifts the climate, and so the width of borders."),
    ORO_CHILDREN(biomes, biome, biome, biome_attrs,
                 .doc = "A biome, in place of the standard ones. It lies where all of its "
                        "conditions hold, over those before it, and the first takes what is left."),
};

#define FROM(low)                                                                                  \
    {                                                                                              \
        (const double[]){low}, 1                                                                   \
    }
#define UP_TO(high)                                                                                \
    {                                                                                              \
        (const double[]){-300, high}, 2                                                            \
    }
#define NO_COLOR                                                                                   \
    {                                                                                              \
        NAN, NAN, NAN, NAN                                                                         \
    }

static const biome whittaker[] = {
    {"desert", NO_COLOR, .rain = {0}},
    {"grassland", NO_COLOR, .moisture = FROM(0.38)},
    {"shrubland", NO_COLOR, .moisture = FROM(0.78), .temperature = FROM(8)},
    {"savanna", NO_COLOR, .moisture = FROM(0.38), .temperature = FROM(19)},
    {"forest", NO_COLOR, .moisture = FROM(1.15)},
    {"rainforest", NO_COLOR, .rain = FROM(2.2), .temperature = FROM(18)},
    {"taiga", NO_COLOR, .moisture = FROM(0.85), .temperature = UP_TO(4)},
    {"tundra", NO_COLOR, .temperature = UP_TO(-1.5)},
    {"ice", NO_COLOR, .temperature = UP_TO(-13)},
};

static double cell_of(int32_t number)
{
    return FIRST_CELL * oro_powi(LATTICE_FACTOR, number);
}

static double bank_cell(const oro_grid *grid)
{
    return BANK_CELL * oro_powi(2, first_lattice(BANK_CELL, 2, grid));
}

static void ask_for(oro_node *node, int32_t input, double cell)
{
    if (!has_level_for(node->in[input], cell))
        oro_fail(node, "samples %g m apart are too close together; use a coarser grid",
                 node->finest.spacing);
    ask_for_lattice(node->in[input], cell);
}

static void prepare(void *self, oro_node *node)
{
    biomes *b = self;
    require_lattice(node);
    if (b->biome.count == 0)
        b->biome = (oro_children){whittaker, ORO_COUNT(whittaker)};
    const biome *table = b->biome.items;
    const legend list = legend_begin(node, b->biome.count);
    for (int64_t k = 0; k < b->biome.count; k++) {
        legend_add(&list, table[k].name, table[k].color);
        require_rising(node, "temperature", table[k].temperature);
        require_rising(node, "rain", table[k].rain);
        require_rising(node, "moisture", table[k].moisture);
    }

    const int32_t finest = first_lattice(FIRST_CELL, LATTICE_FACTOR, &node->grid);
    b->first = node->in[GROUND]->type && finest < LATTICES ? finest : LATTICES;
    for (int32_t number = b->first; number < LATTICES; number++)
        ask_for(node, GROUND, cell_of(number));
    if (node->in[FLOW]->type)
        ask_for(node, FLOW, bank_cell(&node->grid));
    const double hidden = sqrt(b->first) * b->shelter;
    b->per_doubling = (float)(1 / oro_max(SHARPEST_DAMP, HIDDEN_DAMP * hidden));
    b->per_degree = (float)(1 / oro_max(SHARPEST_WARMTH, HIDDEN_WARMTH * hidden));
}

/* ---- What the ground does to the climate ---- */

static plane_maker measure_shelter;

static pyramid shelters(const biomes *b)
{
    return (pyramid){b, measure_shelter, SHIFTS, TILE};
}

static void measure_shelter(const void *self, oro_node *node, int32_t number, patch tile,
                            patch *shift)
{
    const biomes *b = self;
    if (number + 1 < LATTICES)
        pyramid_enlarge(node, shelters(b), number + 1, cell_of(number + 1), tile, shift);
    else
        for (int32_t k = 0; k < SHIFTS; k++)
            shift[k] = patch_filled(node, tile, 0);

    const patch rimmed = {.cell = tile.cell, .rect = oro_rect_grown(tile.rect, 1, 1)};
    const patch ground =
        patch_part(patch_filter(node, read_under(node, GROUND, rimmed), rimmed), tile.rect);
    /* Soil, fire and grazing: what the heights do not tell. */
    const patch luck =
        patch_noise(node, (fbm){oro_hash(node->seed, number), 2.5 * tile.cell, 1, 1}, tile);
    const float sun_east = oro_sin_turnsf(b->sun / 360), sun_south = -oro_cos_turnsf(b->sun / 360);
    const float per_cell = (float)(1 / tile.cell), strength = b->shelter;
    const int64_t down = ground.view.stride;
    for (int32_t y = 0; y < tile.rect.height; y++) {
        const float *z = patch_row(&ground, y), *chance = patch_row(&luck, y);
        float *damp = patch_row(&shift[DAMP], y), *warmth = patch_row(&shift[WARMTH], y);
        INDEPENDENT
        for (int32_t x = 0; x < tile.rect.width; x++) {
            const gradient g = gradient_at(z + x, down, per_cell);
            const float slope = gradient_length(g);
            const float around = (z[x - 1] + z[x + 1]) + (z[x - down] + z[x + down]) - 4 * z[x];
            const float bend = oro_clampf(around * per_cell, -1e6f, 1e6f);
            /* Against the slope, so that a swale on a plain counts as a ravine does in a range. */
            const float hollow = bend / (fabsf(bend) + 0.003f + 0.35f * slope);
            const float shade = (g.east * sun_east + g.south * sun_south) / (0.3f + slope);
            damp[x] += strength * (0.27f * hollow + 0.2f * shade + 0.22f * chance[x]);
            warmth[x] += strength * (0.8f * hollow - 0.2f * shade + 0.7f * chance[x]);
        }
    }
}

static patch find_banks(oro_node *node, patch samples)
{
    if (!node->in[FLOW]->type)
        return patch_filled(node, samples, 0);
    const patch lattice = patch_around(samples, bank_cell(&node->grid), 0);
    const patch banks = patch_filter(node, read_under(node, FLOW, lattice), lattice);
    /* Floods clear stretches of the woods, which would otherwise be a ruled band. */
    const patch floods =
        patch_noise(node, (fbm){oro_hash(node->seed, LATTICES), FLOOD_LENGTH, 4, 0.75f}, lattice);
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const float *spared = patch_row(&floods, y);
        float *restrict row = patch_row(&banks, y);
        for (int32_t x = 0; x < lattice.rect.width; x++)
            row[x] *= oro_exp2f(5 * spared[x] - 1);
    }
    return patch_filter(node, banks, samples);
}

/* ---- The chart ---- */

/* One row of the climate as plants have it. Rain and moisture are logarithms to base 2. */
typedef struct {
    int32_t count;
    float *temperature, *rain, *moisture;
} site;

static void find_site(const oro_block *block, int32_t y, const patch *shift, const patch *banks,
                      site row)
{
    const float *temperature = oro_view_row(&block->in[TEMPERATURE], 0, y),
                *rain = oro_view_row(&block->in[RAIN], 0, y), *damp = patch_row(&shift[DAMP], y),
                *warmth = patch_row(&shift[WARMTH], y), *stream = patch_row(banks, y);
    const float thirst_at_zero = (float)oro_log2(THIRST_AT_ZERO), least_rain = 1e-4f;
    INDEPENDENT
    for (int32_t x = 0; x < row.count; x++) {
        const float air = oro_clampf(temperature[x], -1000, 1000);
        const float thirst = thirst_at_zero + air * (1.0f / THIRST_DOUBLES);
        const float fallen = oro_log2f(oro_maxf(rain[x], least_rain)) + damp[x] - thirst;
        const float watered = ramp(0.03f, 0.2f, stream[x] * (1 + 0.4f * damp[x]));
        row.temperature[x] = air + warmth[x];
        row.moisture[x] = fallen + watered * at_least(BANK_MOISTURE - fallen, 0);
        row.rain[x] = row.moisture[x] + thirst;
    }
}

static void fade_at(float *restrict cover, const float *values, int32_t count, double middle,
                    float steepness)
{
    const float half_way = (float)middle;
    for (int32_t x = 0; x < count; x++)
        cover[x] *= ramp(-0.5f, 0.5f, (values[x] - half_way) * steepness);
}

static void match_biome(const biomes *b, const biome *rule, site row, float *cover)
{
    for (int32_t end = 0; end < 2; end++) {
        const float way = end ? -1 : 1;
        if (end < rule->temperature.count)
            fade_at(cover, row.temperature, row.count, rule->temperature.values[end],
                    way * b->per_degree);
        if (end < rule->rain.count)
            fade_at(cover, row.rain, row.count, oro_log2(rule->rain.values[end]),
                    way * b->per_doubling);
        if (end < rule->moisture.count)
            fade_at(cover, row.moisture, row.count, oro_log2(rule->moisture.values[end]),
                    way * b->per_doubling);
    }
}

/* From the last biome back, each takes its part of what the first still holds. */
static void share_row(const biomes *b, const oro_block *block, int32_t y, site row)
{
    const biome *table = b->biome.items;
    float *restrict left = oro_view_row(block->out, 0, y);
    for (int32_t x = 0; x < row.count; x++)
        left[x] = 1;
    for (int32_t k = (int32_t)b->biome.count - 1; k > 0; k--) {
        float *restrict cover = oro_view_row(block->out, k, y);
        memcpy(cover, left, (size_t)row.count * sizeof *cover);
        match_biome(b, &table[k], row, cover);
        for (int32_t x = 0; x < row.count; x++)
            left[x] = at_least(left[x] - cover[x], 0);
    }
}

static void block(const void *self, const oro_block *block)
{
    const biomes *b = self;
    oro_node *node = block->node;
    const patch samples = patch_of_block(block, block->in[TEMPERATURE]);
    const patch banks = find_banks(node, samples);
    patch shift[SHIFTS];
    if (b->first < LATTICES)
        pyramid_enlarge(node, shelters(b), b->first, cell_of(b->first), samples, shift);
    else
        shift[DAMP] = shift[WARMTH] = patch_filled(node, samples, 0);

    const int32_t count = block->rect.width;
    const site row = {count, oro_scratch(node, count, sizeof(float)),
                      oro_scratch(node, count, sizeof(float)),
                      oro_scratch(node, count, sizeof(float))};
    for (int32_t y = 0; y < block->rect.height; y++) {
        find_site(block, y, shift, &banks, row);
        share_row(b, block, y, row);
    }
}

const oro_node_type biomes_node = ORO_NODE(
    biomes, attrs, .name = "biomes", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc = "Weights of biomes, from temperature and rain by Whittaker's chart or by a table of "
           "your own. Their borders follow the ground.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\" offset=\"700\"/>\n"
               "<climate id=\"air\" in=\"hills\" latitude=\"42\" lapse=\"12\"/>\n"
               "<biomes id=\"life\" temperature=\"air.temperature\" rain=\"air.rain\" "
               "ground=\"hills\"/>\n"
               "<preview in=\"hills\" weights=\"life\" file=\"example.png\"/>\n");
