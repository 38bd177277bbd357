/* Valleys and ridges as rivers make them: the rock is worn, and sediment then floors it. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

typedef struct {
    float strength;
    double feature_size;
    float sea_level, angle, sediment, plains;
    float drain;
    double hillslope, stream_width;
} erode;

enum { GROUND, HARDNESS, RAIN, KEEP };
enum { HEIGHT, FLOW, WEAR, DEPOSIT };

enum { BYTES_A_SAMPLE = 42, RELIEF_SAMPLES = 33, LOWSTAND_TRIES = 5 };

#define USUAL_FEATURE_SIZE 2048 /* meters */
#define DEEPEST_LOWSTAND 0.065f /* of the relief */

/* How far under the lowest ground a river may leave the map. */
#define OUTFALL 0.25f        /* of the relief */
#define FREEBOARD_SHARE 0.8f /* of that ground's height above the sea */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_WHOLE,
              .doc = "The ground to erode."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_WHOLE,
              .doc = "From 0 for ordinary rock to 1 for rock that streams cannot cut. Harder rock "
                     "also stands steeper. Without it all is 0."),
    ORO_INPUT("rain", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_WHOLE,
              .doc = "Rainfall, from 0 up, as a multiple of the usual. Without it all is 1."),
    ORO_INPUT("keep", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_WHOLE,
              .doc = "A mask of ground to hold as it is, such as a ridge line or a building site. "
                     "Unlike `mask` it acts while the valleys form, so they fit around it."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The eroded ground, all of which drains unless it is kept."),
    ORO_OUTPUT("flow", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc =
                   "A mask of the streams, by the logarithm of the water that they carry: 0 on "
                   "slopes and at sea, 1 in rivers that drain four squares of the feature size."),
    ORO_OUTPUT("wear", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "How far the rock now lies below the input; 0 on ridges that rose."),
    ORO_OUTPUT("deposit", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of sediment in valley floors, fans, plains and deltas."),
    ORO_FLOAT(erode, strength, "1", .min = "0", .max = "10", .slider = "0 2",
              .doc =
                  "How hard the rivers cut: 0.2 only marks the slopes, 1 makes mature mountains, "
                  "0 changes nothing."),
    ORO_DOUBLE(erode, feature_size, NULL, .above = "0", .unit = "m", .slider = "200 8000",
               .doc =
                   "About the distance between main valleys; larger shapes are kept. Without it, "
                   "2048 m, held between 1/32 and 1/4 of the map's longer side."),
    ORO_FLOAT(
        erode, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
        .doc =
            "Rivers end at this height, as well as at the map's edge. By default the world's sea, "
            "if it has one."),
    ORO_FLOAT(erode, angle, "39", .min = "1", .max = "89", .slider = "20 60", .unit = "degrees",
              .doc = "The slope above which ordinary rock slides."),
    ORO_FLOAT(erode, sediment, "0.35", .min = "0", .max = "4", .slider = "0 2",
              .doc = "How much the rivers leave in valley floors, fans and deltas; 0 for none."),
    ORO_FLOAT(erode, plains, "1", .min = "0", .max = "3", .slider = "0 3",
              .doc = "How far coastal plains reach inland; 0 for none. It needs a sea level."),
    ORO_DOUBLE(erode, hillslope, "30", .min = "0", .unit = "m", .slider = "0 200",
               .doc = "From a crest to the nearest channel: no smaller "
                      "ridges are made. Short for badlands, long for hills under soil. It is held "
                      "to a quarter of the feature size."),
    ORO_FLOAT(erode, drain, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc =
                  "How far closed basins are raised, and rivers' mouths at the map's edge "
                  "lowered, so that rivers cut through. At 0 a basin keeps its depth, and becomes "
                  "a flat with hills standing in it."),
    ORO_DOUBLE(erode, stream_width, "20", .above = "0", .unit = "m", .slider = "2 100",
               .doc = "In `flow`, the width of a stream that drains a square kilometer. One that "
                      "is narrower than a sample is fainter."),
};

static void prepare(void *self, oro_node *node)
{
    (void)self;
    const bool has_keep = node->in[KEEP]->type, has_rain = node->in[RAIN]->type;
    const bool has_freedom = has_keep || node->in[HARDNESS]->type;
    const uint64_t more = sizeof(float) * (uint64_t)(has_rain + has_keep + has_freedom);
    node->memory = (uint64_t)(node->grid.width * node->grid.height) * (BYTES_A_SAMPLE + more);
}

static double choose_feature_size(const erode *e, const oro_grid *grid)
{
    const double side = grid->spacing * (oro_max((double)grid->width, (double)grid->height) - 1);
    const double size = oro_given(e->feature_size)
                            ? oro_min(e->feature_size, side)
                            : oro_clamp(USUAL_FEATURE_SIZE, side / 32, side / 4);
    return oro_max(size, CELLS_A_FEATURE * grid->spacing);
}

/* Of the smoothed ground, since the extreme samples are not the same in a preview. */
static float find_relief(oro_node *node, const setting *s)
{
    field smooth = field_resample(node, s->ground, RELIEF_SAMPLES, RELIEF_SAMPLES);
    float low, high;
    field_range(node, smooth, &low, &high);
    field_release(node, &smooth);
    return oro_maxf(high - oro_maxf(low, s->sea_level), 0);
}

static int64_t count_up_to(oro_node *node, field f, float level)
{
    heed_stop(node);
    int64_t count = 0;
    for (int64_t i = 0; i < field_cells(f); i++)
        count += f.at[i] <= level;
    return count;
}

/* As deep as suits the relief, but most of a shallow sea must stay under water. */
static float choose_lowstand(oro_node *node, const setting *s)
{
    const int64_t sea = count_up_to(node, s->ground, s->sea_level);
    float depth = DEEPEST_LOWSTAND * s->pace * s->relief;
    for (int32_t tries = 0; sea && tries < LOWSTAND_TRIES; tries++, depth /= 2)
        if (2 * count_up_to(node, s->ground, s->sea_level - depth) > sea)
            return depth;
    return 0;
}

/* Ground that is all above the sea, or above 0 where no sea is given, stays so. */
static float choose_outfall(const erode *e, const setting *s)
{
    const float outfall = OUTFALL * s->drain * s->relief;
    const float freeboard = s->low - (oro_given(e->sea_level) ? e->sea_level : 0);
    return freeboard >= 0 ? oro_minf(outfall, FREEBOARD_SHARE * freeboard) : outfall;
}

static setting make_setting(const erode *e, oro_node *node)
{
    const float pace = oro_minf(e->strength, 1);
    setting s = {
        .ground = field_of_input(node, GROUND),
        .hardness = field_of_input(node, HARDNESS),
        .rain = field_of_input(node, RAIN),
        .keep = field_of_input(node, KEEP),
        .drain = pace * e->drain,
        .talus = oro_tanf(e->angle * (float)(ORO_PI / 180)),
        .pace = pace,
        .sediment = pace * e->sediment,
        .feature_size = choose_feature_size(e, &node->grid),
    };
    s.hillslope = (float)oro_min(e->hillslope, s.feature_size / 4);
    field_range(node, s.ground, &s.low, &s.high);
    const bool has_sea = e->sea_level >= s.low;
    s.sea_level = has_sea ? oro_minf(e->sea_level, s.high) : s.low - 2 * (s.high - s.low);
    s.relief = find_relief(node, &s);
    s.outfall = choose_outfall(e, &s);
    s.plains = has_sea ? pace * e->plains : 0;
    s.lowstand = has_sea ? choose_lowstand(node, &s) : 0;
    return s;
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
    field deposit = settle(&land, floor, e->stream_width);
    field_release(node, &floor);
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
           "the whole map: for a very large world, erode a coarser grid and add `weather`.",
    .example = "<perlin id=\"hills\" wavelength=\"5000\" amplitude=\"900\" octaves=\"8\"/>\n"
               "<erode id=\"worn\" in=\"hills\"/>\n"
               "<preview in=\"worn\" sea=\"false\" file=\"example.png\"/>\n");
