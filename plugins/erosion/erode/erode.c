/* Valleys and ridges as rivers make them. The rock is worn on ever finer levels whose spacing is
 * fixed in meters, so a preview has the final build's valleys; sediment then floors them. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

typedef struct {
    float strength;
    double feature_size;
    float sea_level, angle, sediment, plains;
} erode;

enum { GROUND, HARDNESS, RAIN };
enum { HEIGHT, FLOW, WEAR, DEPOSIT };

enum {
    CELLS_A_FEATURE = 8, /* on the first level */
    PLAINS_LEVEL = 1,
    ALLUVIUM_LEVEL = 3, /* sediment has no finer detail than this level can hold */
    BYTES_A_SAMPLE = 42
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_WHOLE, .doc = "The ground to erode."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_WHOLE,
              .doc = "From 0 for ordinary rock to 1 for rock that streams cannot cut. Harder rock "
                     "also stands steeper. Without it all is 0."),
    ORO_INPUT("rain", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_WHOLE,
              .doc = "Rainfall, from 0 up, as a multiple of the usual. Without it all is 1."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The eroded ground, all of which drains."),
    ORO_OUTPUT("flow", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc =
                   "A mask of the streams, by the logarithm of the water that they carry: 0 on "
                   "slopes and at sea, 1 in rivers that drain four squares of the feature size."),
    ORO_OUTPUT("wear", ORO_HEIGHTMAP, .unit = "m",
               .doc = "How far the rock now lies below the input; 0 on ridges that rose."),
    ORO_OUTPUT("deposit", ORO_HEIGHTMAP, .unit = "m",
               .doc = "The depth of sediment in valley floors, fans, plains and deltas."),
    ORO_FLOAT(erode, strength, "1", .min = "0", .max = "10",
              .doc =
                  "How hard the rivers cut: 0.2 only marks the slopes, 1 makes mature mountains, "
                  "0 changes nothing."),
    ORO_DOUBLE(erode, feature_size, NULL, .above = "0", .unit = "m",
               .doc =
                   "About the distance between main valleys; larger shapes are kept. Without it, "
                   "2048 m, held between 1/32 and 1/4 of the map's longer side."),
    ORO_FLOAT(erode, sea_level, NULL, .unit = "m",
              .doc = "Rivers end at this height, as well as at the map's edge. Without it there is "
                     "no sea."),
    ORO_FLOAT(erode, angle, "39", .min = "1", .max = "89", .unit = "degrees",
              .doc = "The slope above which ordinary rock slides."),
    ORO_FLOAT(erode, sediment, "1", .min = "0", .max = "4",
              .doc = "How much the rivers leave in valley floors, fans and deltas; 0 for none."),
    ORO_FLOAT(erode, plains, "1", .min = "0", .max = "3",
              .doc = "How far coastal plains reach inland; 0 for none. It needs a sea level."),
};

static void prepare(void *self, oro_node *node)
{
    (void)self;
    const uint64_t rain = node->in[RAIN]->type ? sizeof(float) : 0;
    node->memory = (uint64_t)(node->grid.width * node->grid.height) * (BYTES_A_SAMPLE + rain);
}

static double choose_feature_size(const erode *e, const oro_grid *grid)
{
    const double side = grid->spacing * (oro_max((double)grid->width, (double)grid->height) - 1);
    const double size = oro_given(e->feature_size) ? oro_min(e->feature_size, side)
                                                   : oro_clamp(2048, side / 32, side / 4);
    return oro_max(size, CELLS_A_FEATURE * grid->spacing);
}

/* Of the smoothed ground, since the extreme samples are not the same in a preview. */
static float find_relief(oro_node *node, const setting *s)
{
    field smooth = field_resample(node, s->ground, 33, 33);
    float low, high;
    field_range(node, smooth, &low, &high);
    field_release(node, &smooth);
    return oro_maxf(high - oro_maxf(low, s->sea_level), 0);
}

static int64_t count_up_to(field f, float level)
{
    int64_t count = 0;
    for (int64_t i = 0; i < field_cells(f); i++)
        count += f.at[i] <= level;
    return count;
}

/* As deep as suits the relief, but most of a shallow sea must stay under water. */
static float choose_lowstand(const setting *s)
{
    const int64_t sea = count_up_to(s->ground, s->sea_level);
    float depth = 0.065f * s->pace * s->relief;
    for (int32_t tries = 0; sea && tries < 5; tries++, depth /= 2)
        if (2 * count_up_to(s->ground, s->sea_level - depth) > sea)
            return depth;
    return 0;
}

static setting make_setting(const erode *e, oro_node *node)
{
    const float pace = oro_minf(e->strength, 1);
    setting s = {
        .ground = field_of_input(node, GROUND),
        .hardness = field_of_input(node, HARDNESS),
        .rain = field_of_input(node, RAIN),
        .talus = oro_tanf(e->angle * (float)(ORO_PI / 180)),
        .pace = pace,
        .sediment = pace * e->sediment,
        .feature_size = choose_feature_size(e, &node->grid),
    };
    field_range(node, s.ground, &s.low, &s.high);
    const bool has_sea = e->sea_level >= s.low;
    s.sea_level = has_sea ? oro_minf(e->sea_level, s.high) : s.low - 2 * (s.high - s.low);
    s.relief = find_relief(node, &s);
    s.plains = has_sea ? pace * e->plains : 0;
    s.lowstand = has_sea ? choose_lowstand(&s) : 0;
    return s;
}

/* `share` is less than 1 for a last level that is less than twice as fine as the one before. */
static void wear_level(landscape *land, float strength, float share)
{
    const double steps = oro_max(40 * oro_powi(0.72, land->level), 4);
    const float rate = strength * (float)(0.055 * oro_powi(0.85, land->level));
    /* Routing is most of the work, and on fine levels one step changes few routes. */
    const int32_t routing_period = land->level < 4 ? 1 : 2;
    for (int32_t step = 0; step < (int32_t)(share * steps); step++) {
        if (step % 8 == 0)
            drain_pits(land, 0);
        else if (step % routing_period == 0)
            route_water(land);
        if (step % routing_period == 0)
            gather_water(land);
        cut_streams(land, rate);
        weather_slopes(land);
        if (step % 2 == 1)
            lift_rock(land);
    }
    field_release(land->node, &land->start);
}

/* Leaves the last level in `land`, and returns the top of the sediment, if there is any. */
static field wear_all_levels(landscape *land, float strength)
{
    const setting *s = land->setting;
    const double across = (double)(s->ground.width - 1), down = (double)(s->ground.height - 1);
    const double first = s->feature_size / CELLS_A_FEATURE / land->node->grid.spacing;
    double columns = oro_max(oro_round(across / first), 1),
           rows = oro_max(oro_round(down / first), 1);
    field floor = {0};
    for (bool is_last = false; !is_last; columns *= 2, rows *= 2) {
        const double fraction = across > down ? columns / across : rows / down;
        const float share = land->rock.at ? (float)oro_min(1 - oro_log2(fraction), 1) : 1;
        is_last = fraction >= 1;
        oro_progress(land->node, oro_min(fraction * fraction, 1) / 3);
        enter_level(land, 1 + (int64_t)(is_last ? across : oro_min(columns, across)),
                    1 + (int64_t)(is_last ? down : oro_min(rows, down)), share);
        wear_level(land, strength, share);
        if (s->plains > 0 && (is_last ? land->level <= PLAINS_LEVEL : land->level == PLAINS_LEVEL))
            plane_coast(land);
        if (s->sediment > 0 && !floor.at && (is_last || land->level == ALLUVIUM_LEVEL)) {
            drain_pits(land, 0);
            gather_water(land);
            floor = lay_alluvium(land);
        }
    }
    return floor;
}

/* Buries the rock under `floor`. A trace of the buried valley shows through and guides the river.
 * The deep sea is left alone. */
static void bury_rock(const landscape *land, field floor)
{
    const field rock = land->rock;
    field top = field_resample(land->node, floor, rock.width, rock.height);
    const float *ground = land->setting->ground.at, base = land->base_level;
    const float abyss = base - land->setting->lowstand;
    for (int64_t i = 0; i < field_cells(rock); i++) {
        const float reach = ground[i] <= abyss ? 0 : oro_smoothstepf(abyss, base, ground[i]);
        rock.at[i] += 0.94f * reach * oro_maxf(top.at[i] - rock.at[i], 0);
    }
    field_release(land->node, &top);
}

/* The sea returns, ponds silt up, and today's rivers cut shallow beds. */
static void settle(landscape *land)
{
    land->base_level = land->setting->sea_level;
    if (land->setting->pace > 0)
        drain_pits(land, 0.95f * oro_minf(4 * land->setting->sediment, 1));
    else
        route_water(land);
    gather_water(land);
    cut_streams(land, 0.01f * land->setting->pace);
}

/* Turns `water` into the mask of streams. */
static void trace_streams(const landscape *land)
{
    const double feature = land->setting->feature_size / land->spacing;
    const float brook = (float)oro_max(feature * feature / 1024, 2);
    const float scale = 1 / oro_log2f(4 * (float)(feature * feature) / brook),
                sea = land->base_level;
    const float *h = land->rock.at;
    float *restrict water = land->water.at;
    for (int64_t i = 0; i < field_cells(land->water); i++) {
        const float strength = oro_minf(scale * oro_log2f(oro_maxf(water[i] / brook, 1)), 1);
        water[i] = h[i] > sea ? strength : 0;
    }
}

/* Hands a field over to an output, so that it outlives the level. */
static void give(oro_port *port, field *f)
{
    port->samples = f->at;
    f->at = NULL;
}

static void build(void *self, oro_node *node)
{
    const erode *e = self;
    const setting s = make_setting(e, node);
    landscape land = {.node = node, .setting = &s, .base_level = s.sea_level - s.lowstand};
    field floor = {0};
    if (e->strength > 0)
        floor = wear_all_levels(&land, e->strength);
    else
        enter_level(&land, s.ground.width, s.ground.height, 0);
    field deposit = field_resample(node, land.rock, s.ground.width, s.ground.height);
    if (floor.at)
        bury_rock(&land, floor);
    field_release(node, &floor);
    settle(&land);
    trace_streams(&land);
    for (int64_t i = 0; i < field_cells(deposit); i++) {
        const float bedrock =
            s.sediment > 0 ? oro_minf(deposit.at[i], land.rock.at[i]) : land.rock.at[i];
        deposit.at[i] = land.rock.at[i] - bedrock;
        land.spare.at[i] = oro_maxf(s.ground.at[i] - bedrock, 0);
    }

    give(node->out[HEIGHT], &land.rock);
    give(node->out[FLOW], &land.water);
    give(node->out[WEAR], &land.spare);
    give(node->out[DEPOSIT], &deposit);
    release_level(&land);
}

const oro_node_type erode_node = ORO_NODE(
    erode, attrs, .name = "erode", .flags = ORO_SEEDED, .prepare = prepare, .build = build,
    .doc = "Cuts valleys and ridges as rivers do, and lays down valley floors, fans and coastal "
           "plains. The input's large shapes are kept, so ridges rise as valleys deepen. It needs "
           "the whole map: for a very large world, erode a coarser grid and add `gullies`.",
    .example = "<perlin id=\"hills\" wavelength=\"5000\" amplitude=\"900\" octaves=\"8\"/>\n"
               "<erode id=\"worn\" in=\"hills\"/>\n"
               "<preview in=\"worn\" sea=\"false\" file=\"example.png\"/>\n");
