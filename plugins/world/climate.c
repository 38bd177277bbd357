/* A year's warmth and rain, under one wind.
 *
 * Rain over hills follows Smith and Barstad, "A Linear Theory of Orographic Precipitation" (2004),
 * for air that follows the ground: climbing makes cloud, which drifts as it turns to rain and again
 * as that falls. The result is scaled by the vapor that ranges and land upwind have left.
 *
 * Each lattice takes the air from one twice as coarse, a few cells upwind and to both sides, and
 * carries it over its own ground. So a shadow spreads and softens as it goes. */
#include "world/pyramid.h"

enum { GROUND };
enum { RAIN, TEMPERATURE };

/* What the air carries. The first two are the ground's height after one delay and after two, so
 * that the rain on its way down is their difference. */
enum { DELAYED, TWICE_DELAYED, BARRIER, DRYNESS, AIR_CHANNELS };

enum { STEPS = 5 /* cells that the air crosses on each lattice */, TILE = 48 };

#define FAN 0.45            /* the tangent of the angle by which the wind veers each way */
#define DRIFT_CELLS 2       /* cells of the finest lattice in `drift` */
#define FARTHEST 2.5        /* how far upwind land still counts, in units of `inland` */
#define SHADOW_LENGTH 0.4   /* over which a range's shadow fades by e, in the same units */
#define WETTING 3           /* how much faster the sea wets the air than land dries it */
#define VAPOR_HEIGHT 2500   /* meters over which the air's vapor falls by e */
#define RAIN_PER_SLOPE 60   /* what a climb of 1 in 1 adds, against the rain on level ground */
#define DRIEST_INLAND 0.3f  /* the share of the coast's rain that reaches any distance */
#define DRIEST_DESCENT 0.4f /* the share that still falls where the air sinks fastest */
#define WANDER 9            /* degrees of latitude by which the belts stray, at most */
#define WANDER_LENGTH 30    /* degrees */

typedef struct {
    float wind_from, latitude, lift, lapse, sea_level;
    double degree, drift, inland;

    /* From prepare. */
    double upwind_x, upwind_y;
    int32_t first, last; /* lattices */
} climate;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_OUTPUT("rain", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "Rain and snow, as `erode` takes them: 1 is 1,000 mm a year."),
    ORO_OUTPUT("temperature", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "°C",
               .doc = "The mean of the year, on the ground or the sea."),
    ORO_FLOAT(climate, wind_from, "270", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the wind comes from, clockwise from north."),
    ORO_FLOAT(climate, latitude, "45", .min = "-90", .max = "90", .unit = "degrees",
              .doc = "At 0 0; it grows to the north. 0 is hot and wet, 25 dry, 45 mild and wet, "
                     "and 70 frozen."),
    ORO_DOUBLE(climate, degree, "111195", .min = "1", .unit = "m", .slider = "5000 111195",
               .doc = "The length of a degree of latitude. Less than Earth's brings the climates "
                      "closer together."),
    ORO_DOUBLE(climate, drift, "2500", .min = "1", .max = "1e6", .unit = "m", .slider = "200 20000",
               .doc = "How far the wind carries a cloud while it turns to rain, and the rain again "
                      "while it falls. Smaller hills make little difference."),
    ORO_FLOAT(climate, lift, "1", .min = "0", .max = "100", .slider = "0 3",
              .doc = "Scales the rain that climbing air adds, and that sinking air holds back."),
    ORO_DOUBLE(climate, inland, "900000", .min = "1", .max = "1e8", .unit = "m",
               .slider = "10000 2000000",
               .doc = "How much land the air crosses before it has lost 44% of its rain; it never "
                      "loses more than 70%."),
    ORO_FLOAT(climate, lapse, "6.5", .min = "0", .max = "1000", .unit = "°C/km", .slider = "0 20",
              .doc = "How much colder it is for each kilometer above the sea."),
    ORO_FLOAT(climate, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
              .doc = "Air takes up water over lower ground, and past a finite map's edge."),
};

static double cell_of(const climate *c, int32_t number)
{
    return c->drift / DRIFT_CELLS * oro_powi(2, number);
}

static void prepare(void *self, oro_node *node)
{
    climate *c = self;
    const oro_grid *map = &node->finest;
    require_lattice(node);
    c->upwind_x = oro_sin_turns(c->wind_from / 360.0);
    c->upwind_y = -oro_cos_turns(c->wind_from / 360.0);

    const double across = oro_grid_length(map, map->width + map->height + 4 * map->margin);
    const double farthest = oro_min(FARTHEST * c->inland, across);
    c->first = c->last = first_lattice(cell_of(c, 0), 2, &node->grid);
    if (!has_level_for(node->in[GROUND], cell_of(c, c->first)))
        oro_fail(node, "a \"drift\" of %g m is too long for samples %g m apart", c->drift,
                 map->spacing);
    while (2 * STEPS * cell_of(c, c->last) < farthest &&
           has_level_for(node->in[GROUND], cell_of(c, c->last + 1)))
        c->last++;
    for (int32_t number = c->first; number <= c->last; number++)
        ask_for_lattice(node->in[GROUND], cell_of(c, number));
}

/* ---- Carrying the air ---- */

/* What the air passes over. */
typedef struct {
    patch height; /* above the sea, and 0 on it */
    patch land;   /* the share that is not sea */
} surface;

static bool is_on_map(const oro_grid *map, double from_origin, int64_t samples)
{
    const double sample = from_origin / map->spacing;
    return sample >= (double)-map->margin && sample < (double)(samples + map->margin);
}

static surface read_surface(const climate *c, oro_node *node, patch lattice)
{
    const oro_grid *map = &node->finest;
    const patch ground = read_under(node, GROUND, lattice);
    const patch height = patch_like(node, ground), land = patch_like(node, ground);
    float *columns = oro_scratch(node, ground.rect.width, sizeof *columns);
    for (int32_t x = 0; x < ground.rect.width; x++)
        columns[x] = is_on_map(map, patch_x(&ground, x) - map->origin_x, map->width);
    const float sea = c->sea_level, highest = 1e6f;
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *z = patch_row(&ground, y);
        const float row = is_on_map(map, patch_y(&ground, y) - map->origin_y, map->height);
        float *restrict above = patch_row(&height, y), *restrict dry = patch_row(&land, y);
        for (int32_t x = 0; x < ground.rect.width; x++) {
            above[x] = oro_clampf(z[x] - sea, 0, highest);
            dry[x] = (z[x] >= sea ? row : 0) * columns[x];
        }
    }
    return (surface){patch_filter(node, height, lattice), patch_filter(node, land, lattice)};
}

/* What lies so many cells upwind of each sample of `model`, as the mean of a fan of `rays`. */
static patch look_upwind(const climate *c, oro_node *node, patch from, patch model, double cells,
                         int32_t rays)
{
    const patch seen = patch_filled(node, model, 0);
    for (int32_t ray = 0; ray < rays; ray++) {
        const double aside = FAN * (ray - 0.5 * (rays - 1));
        const double east = cells * (c->upwind_x - aside * c->upwind_y),
                     south = cells * (c->upwind_y + aside * c->upwind_x);
        const float u = (float)(east - oro_floor(east)), v = (float)(south - oro_floor(south));
        const oro_view there = oro_view_at(patch_part(from, model.rect).view,
                                           (int64_t)oro_floor(east), (int64_t)oro_floor(south));
        const float upper = (1 - v) / (float)rays, lower = v / (float)rays;
        for (int32_t y = 0; y < model.rect.height; y++) {
            const float *a = oro_view_row(&there, 0, y), *b = a + there.stride;
            float *restrict sum = patch_row(&seen, y);
            for (int32_t x = 0; x < model.rect.width; x++)
                sum[x] +=
                    upper * (a[x] + u * (a[x + 1] - a[x])) + lower * (b[x] + u * (b[x + 1] - b[x]));
        }
    }
    return seen;
}

/* A tile, with all that look_upwind can see from it. */
static patch with_upwind(const climate *c, patch tile)
{
    const double east = STEPS * c->upwind_x, south = STEPS * c->upwind_y;
    const double wide = FAN * fabs(south) + 2, tall = FAN * fabs(east) + 2;
    const int32_t west = (int32_t)oro_max(wide - east, 0),
                  north = (int32_t)oro_max(tall - south, 0);
    tile.rect = (oro_rect){tile.rect.x - west, tile.rect.y - north,
                           tile.rect.width + west + (int32_t)oro_max(wide + east, 2),
                           tile.rect.height + north + (int32_t)oro_max(tall + south, 2)};
    return tile;
}

/* One cell's way, from `behind` to `ahead`. The delays are solved exactly for an even slope, so a
 * cell may be of any length. */
static void carry(const climate *c, patch behind, patch ahead, patch land, const patch *air)
{
    const double delays = ahead.cell / c->drift, left = oro_exp(-delays);
    const float kept = (float)left, passed = (float)(delays * left);
    const float to_cloud = (float)((1 - left) / delays),
                to_rain = (float)((1 - left - delays * left) / delays);
    const float shadow = (float)oro_exp(-ahead.cell / (SHADOW_LENGTH * c->inland)),
                drying = (float)(1 - oro_exp(-ahead.cell / c->inland)),
                wetting = (float)(1 - oro_exp(-WETTING * ahead.cell / c->inland));
    for (int32_t y = 0; y < ahead.rect.height; y++) {
        const float *from = patch_row(&behind, y), *to = patch_row(&ahead, y),
                    *ashore = patch_row(&land, y);
        float *once = patch_row(&air[DELAYED], y), *twice = patch_row(&air[TWICE_DELAYED], y),
              *barrier = patch_row(&air[BARRIER], y), *dryness = patch_row(&air[DRYNESS], y);
        INDEPENDENT
        for (int32_t x = 0; x < ahead.rect.width; x++) {
            const float climb = to[x] - from[x], cloud = from[x] - once[x];
            const float falling = kept * (once[x] - twice[x]) + passed * cloud + to_rain * climb;
            once[x] = to[x] - (kept * cloud + to_cloud * climb);
            twice[x] = once[x] - falling;
            barrier[x] = oro_maxf(shadow * barrier[x], to[x]);
            dryness[x] +=
                drying * ashore[x] * (1 - dryness[x]) - wetting * (1 - ashore[x]) * dryness[x];
        }
    }
}

static plane_maker blow;

static pyramid winds(const climate *c)
{
    return (pyramid){c, blow, AIR_CHANNELS, TILE};
}

static void blow(const void *self, oro_node *node, int32_t number, patch tile, patch *air)
{
    enum { RAYS = 3 };
    const climate *c = self;
    const patch wide = with_upwind(c, tile);
    const surface under = read_surface(c, node, wide);
    if (number < c->last) {
        pyramid_enlarge(node, winds(c), number + 1, 2 * tile.cell, wide, air);
    } else {
        air[DELAYED] = air[TWICE_DELAYED] = air[BARRIER] = under.height;
        air[DRYNESS] = under.land;
    }
    for (int32_t k = 0; k < AIR_CHANNELS; k++)
        air[k] = look_upwind(c, node, air[k], tile, STEPS, RAYS);
    patch behind = look_upwind(c, node, under.height, tile, STEPS, 1);
    for (int32_t cells = STEPS - 1; cells >= 0; cells--) {
        const patch ahead = look_upwind(c, node, under.height, tile, cells, 1);
        carry(c, behind, ahead, look_upwind(c, node, under.land, tile, cells + 0.5, 1), air);
        behind = ahead;
    }
}

/* ---- The belts of latitude ---- */

/* Degrees from the equator. Past a pole they fall again. */
static patch find_latitudes(const climate *c, oro_node *node, patch lattice)
{
    const fbm wander = {node->seed, WANDER_LENGTH * c->degree, 3, 0.5f};
    const double origin = 0, smooth_cell = oro_max(lattice.cell, c->degree);
    float at_origin;
    fbm_points(&wander, &origin, &origin, 1, &at_origin);
    const patch degrees = patch_filter(
        node, patch_noise(node, wander, patch_around(lattice, smooth_cell, 0)), lattice);
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const double north = c->latitude - patch_y(&lattice, y) / c->degree;
        const float even = (float)(north - 180 * oro_round(north / 180));
        float *row = patch_row(&degrees, y);
        for (int32_t x = 0; x < lattice.rect.width; x++)
            row[x] = 90 - fabsf(90 - fabsf(even + WANDER * (row[x] - at_origin)));
    }
    return degrees;
}

/* The warmth at the sea: 27 °C on the equator, 12 at 45 degrees, -1 at 60 and -22 at a pole. */
ORO_INLINE float warmth_at(float latitude)
{
    const float sine = oro_sin_turnsf(latitude / 360), square = sine * sine;
    return 27 - square * (23 + 26 * square * square);
}

ORO_INLINE float hump(float x)
{
    const float rest = oro_maxf(1 - x * x, 0);
    return rest * rest * rest;
}

/* The rain on a level coast: the tropics' belt and that of the westerlies, with deserts between. */
ORO_INLINE float rain_at(float latitude)
{
    return 0.28f + 2.6f * hump(latitude / 29) + 1.15f * hump((latitude - 48) / 27);
}

/* 1 + excess, but never so low that it would stop the rain. */
ORO_INLINE float lifted(float excess)
{
    const float room = 1 - DRIEST_DESCENT, sinking = oro_maxf(-excess, 0) / room;
    return oro_maxf(excess, 0) + DRIEST_DESCENT + room / (1 + sinking * (1 + sinking));
}

static patch find_rain(const climate *c, oro_node *node, patch latitudes)
{
    patch air[AIR_CHANNELS];
    pyramid_read(node, winds(c), c->first, latitudes, air);
    const patch rain = patch_like(node, latitudes);
    const float gain = (float)(RAIN_PER_SLOPE * c->lift / c->drift);
    for (int32_t y = 0; y < rain.rect.height; y++) {
        const float *latitude = patch_row(&latitudes, y), *once = patch_row(&air[DELAYED], y),
                    *twice = patch_row(&air[TWICE_DELAYED], y),
                    *barrier = patch_row(&air[BARRIER], y), *dryness = patch_row(&air[DRYNESS], y);
        float *restrict row = patch_row(&rain, y);
        for (int32_t x = 0; x < rain.rect.width; x++)
            row[x] = rain_at(latitude[x]) * lifted(gain * (once[x] - twice[x])) *
                     oro_expf(-barrier[x] / VAPOR_HEIGHT) * (1 - (1 - DRIEST_INLAND) * dryness[x]);
    }
    return rain;
}

static void show_temperature(const climate *c, const oro_block *block, patch latitudes,
                             patch ground)
{
    const patch warmth = patch_like(block->node, latitudes);
    for (int32_t y = 0; y < warmth.rect.height; y++) {
        const float *latitude = patch_row(&latitudes, y);
        float *restrict row = patch_row(&warmth, y);
        for (int32_t x = 0; x < warmth.rect.width; x++)
            row[x] = warmth_at(latitude[x]);
    }
    const patch at_sea = patch_filter(block->node, warmth, ground);
    const float sea = c->sea_level, per_meter = c->lapse / 1000, coldest = -273.15f;
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *z = patch_row(&ground, y), *low = patch_row(&at_sea, y);
        float *restrict row = oro_view_row(&block->out[TEMPERATURE], 0, y);
        for (int32_t x = 0; x < ground.rect.width; x++)
            row[x] = oro_maxf(low[x] - per_meter * oro_maxf(z[x] - sea, 0), coldest);
    }
}

static void block(const void *self, const oro_block *b)
{
    const climate *c = self;
    const patch ground = patch_of_block(b, b->in[GROUND]);
    const patch latitudes =
        find_latitudes(c, b->node, patch_around(ground, cell_of(c, c->first), 0));
    if (b->node->out[RAIN]->wanted)
        show_lattice(b, RAIN, find_rain(c, b->node, latitudes), ground);
    if (b->node->out[TEMPERATURE]->wanted)
        show_temperature(c, b, latitudes, ground);
}

const oro_node_type climate_node = ORO_NODE(
    climate, attrs, .name = "climate", .flags = ORO_SEEDED | ORO_LOCAL | ORO_NO_MASK,
    .prepare = prepare, .block = block,
    .doc = "The year's rain and temperature, from the ground, the wind and the latitude. Air dries "
           "as it crosses land and climbs, so ranges have a wet side and cast a shadow.",
    .example = "<shape id=\"isle\" type=\"cone\" height=\"1500\" radius=\"3000\"/>\n"
               "<climate id=\"air\" in=\"isle\" wind-from=\"250\" drift=\"300\" lift=\"0.2\"/>\n"
               "<preview in=\"air.rain\" file=\"example.png\"/>\n");
