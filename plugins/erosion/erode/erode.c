/* Valleys and ridges as rivers make them: the rock is worn, and sediment then floors it. */
#include "erosion/erode/ladder.h"

#include "common/discharge.h"

typedef struct {
    float strength;
    double feature_size;
    float sea_level, angle, sediment, plains;
    float drain;
    double hillslope, stream_width, catchment, keep_above;
    float lakes;

    setting setting;
    lattice on;
} erode;

enum { HEIGHT, FLOW, WEAR, DEPOSIT, RIVERS, LAKES, WATER };

#define USUAL_FEATURE_SIZE 2048 /* meters */
#define USUAL_CATCHMENT 0.25    /* of a square of the feature size */

/* Samples to a hillslope. Each halving beyond would make nothing, at four times the cost. */
#define FINEST_HILLSLOPE 800

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_ANYWHERE,
              .doc = "The ground to erode."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_ANYWHERE,
              .doc = "From 0 for ordinary rock to 1 for rock that streams cannot cut. Harder rock "
                     "also stands steeper. Without it all is 0."),
    ORO_INPUT("rain", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_ANYWHERE,
              .doc = "Rainfall, from 0 up, as a multiple of the usual. Without it all is 1."),
    ORO_INPUT("keep", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_ANYWHERE,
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
               .doc = "The depth of sediment in valley floors, fans and plains."),
    ORO_OUTPUT("rivers", ORO_PATHS,
               .doc =
                   "All that drains `catchment`, drawn downstream, with its `discharge` in m³/s. "
                   "A tributary ends on a point of its stem, and a stem at the shore."),
    ORO_OUTPUT("lakes", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the lakes; 0 on dry land and at sea."),
    ORO_OUTPUT("water", ORO_MESH, .doc = "A flat sheet over each lake."),
    ORO_FLOAT(erode, strength, "1", .min = "0", .max = "10", .slider = "0 2",
              .doc =
                  "How hard the rivers cut: 0.2 only marks the slopes, 1 makes mature mountains, "
                  "0 changes nothing."),
    ORO_DOUBLE(
        erode, feature_size, NULL, .above = "0", .unit = "m", .slider = "200 8000",
        .doc = "About the distance between main valleys; larger shapes are only marked. Without "
               "it, 2048 m, or a quarter of a smaller map's longer side."),
    ORO_FLOAT(
        erode, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
        .doc =
            "Rivers end at this height, as well as at the map's edge. By default the world's sea, "
            "if it has one."),
    ORO_FLOAT(erode, angle, "39", .min = "1", .max = "89", .slider = "20 60", .unit = "degrees",
              .doc = "The slope above which ordinary rock slides."),
    ORO_FLOAT(erode, sediment, "0.35", .min = "0", .max = "4", .slider = "0 2",
              .doc = "How much the rivers leave in valley floors and fans; 0 for none."),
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
    ORO_DOUBLE(erode, catchment, NULL, .above = "0", .unit = "km²", .slider = "0.1 50",
               .doc = "The least that a path of `rivers` drains, at the usual rain. Without it, a "
                      "quarter of a square of the feature size: about 1 km²."),
    ORO_DOUBLE(erode, keep_above, NULL, .above = "0", .unit = "m", .slider = "30 1000",
               .doc = "Forms that are larger than this stay as they are, so that a survey only "
                      "gains detail."),
    ORO_FLOAT(erode, lakes, "0", .min = "0", .max = "1", .slider = "0 1",
              .doc = "The share of the closed basins that are kept as lakes, with an outflow."),
};

/* It does not go by the samples, so that a preview has the final valleys. */
static double choose_feature_size(const erode *e, const oro_grid *grid)
{
    const double cells =
        (double)(oro_clampi(grid->width, grid->height, INT64_MAX) - 1 + 2 * grid->margin);
    const double side = cells * grid->spacing;
    const double size = oro_given(e->feature_size) ? oro_min(e->feature_size, side)
                                                   : oro_min(USUAL_FEATURE_SIZE, side / 4);
    return oro_max(size, grid->spacing / 64);
}

static void prepare(void *self, oro_node *node)
{
    erode *e = self;
    setting *s = &e->setting;
    require_lattice(node);
    *s = (setting){
        .strength = e->strength,
        .sea_level = oro_given(e->sea_level) ? e->sea_level : ABSENT,
        .sediment = e->strength > 0 ? e->sediment : 0,
        .plains = e->plains,
        .drain = e->drain,
        .lakes = e->lakes,
        .talus = oro_tanf(e->angle * (float)(ORO_PI / 180)),
        .feature_size = choose_feature_size(e, &node->finest),
        .keep_above = oro_given(e->keep_above) ? e->keep_above : INFINITY,
    };
    s->hillslope = (float)oro_min(e->hillslope, s->feature_size / 4);
    if (s->hillslope > FINEST_HILLSLOPE * node->finest.spacing)
        oro_fail(node,
                 "it makes nothing smaller than a hillslope, which is %.0f samples here, and the "
                 "most is %d; erode a coarser grid and resample it, or give a shorter hillslope",
                 s->hillslope / node->finest.spacing, FINEST_HILLSLOPE);
    plan_ladder(s, node);
    e->on = lattice_of_node(s, node);
    ask_for_inputs(s, node);
    node->out[RIVERS]->extent = node->out[WATER]->extent = ORO_EXTENT_AREA;
    node->out[RIVERS]->largest = WIDEST_RIVER;
}

static void build(void *self, oro_node *node)
{
    const erode *e = self;
    const double feature = e->setting.feature_size;
    const double catchment = oro_given(e->catchment) ? e->catchment * SQUARE_METERS_A_KM2
                                                     : USUAL_CATCHMENT * feature * feature;
    if (node->out[RIVERS]->wanted)
        node->out[RIVERS]->geometry = trace_rivers(node, &e->setting, catchment);
    if (node->out[WATER]->wanted)
        node->out[WATER]->geometry = cover_lakes(node, &e->setting);
}

static void measure_row(const erode *e, const oro_block *b, const layer *solved, int32_t y)
{
    const float *ground = oro_view_row(&solved->planes[GROUND_PLANE], 0, y),
                *rock = oro_view_row(&solved->planes[ROCK_PLANE], 0, y),
                *floor = oro_view_row(&solved->planes[FLOOR_PLANE], 0, y),
                *lake = oro_view_row(&solved->planes[LAKE_PLANE], 0, y), sea = e->setting.sea_level;
    float *height = oro_view_row(&b->out[HEIGHT], 0, y), *flow = oro_view_row(&b->out[FLOW], 0, y),
          *wear = oro_view_row(&b->out[WEAR], 0, y),
          *deposit = oro_view_row(&b->out[DEPOSIT], 0, y),
          *depth = oro_view_row(&b->out[LAKES], 0, y);
    INDEPENDENT
    for (int32_t x = 0; x < b->rect.width; x++) {
        height[x] = finished_height(ground[x], rock[x], floor[x], sea);
        flow[x] = ((ground[x] <= sea) | (lake[x] > ABSENT)) ? 0 : flow[x];
        wear[x] = oro_maxf(ground[x] - rock[x], 0);
        deposit[x] = height[x] - rock[x];
        depth[x] = oro_maxf(lake[x] - height[x], 0);
    }
}

static bool wants_only_height(const oro_node *node)
{
    bool wants_more = false;
    for (int32_t i = FLOW; i <= WATER; i++)
        wants_more |= node->out[i]->wanted != 0;
    return !wants_more;
}

static void block(const void *self, const oro_block *b)
{
    const erode *e = self;
    oro_node *node = b->node;
    const setting *s = &e->setting;
    layer solved = {.frame = patch_of_block(b, b->out[FLOW])};
    const bool shows = !shows_nothing(s, &e->on);
    if (!shows || !node->out[FLOW]->wanted)
        oro_view_fill(b->out[FLOW], b->rect, 0);
    if (!shows) {
        oro_read_into(node, GROUND, b->rect, b->out[HEIGHT]);
        oro_view_fill(b->out[WEAR], b->rect, 0);
        oro_view_fill(b->out[DEPOSIT], b->rect, 0);
        oro_view_fill(b->out[LAKES], b->rect, 0);
    } else if (node->level == 0 && wants_only_height(node)) {
        lattice bare = e->on;
        bare.is_bare = true;
        solved.planes[ROCK_PLANE] = b->out[HEIGHT];
        gather_planes(node, s, &bare, &solved);
    } else {
        for (int32_t k = 0; k < PLANES; k++)
            solved.planes[k] = k == WATER_PLANE || k == CEILING_PLANE
                                   ? (oro_view){0}
                                   : oro_scratch_view(node, 1, b->rect);
        gather_planes(node, s, &e->on, &solved);
        if (node->out[FLOW]->wanted)
            draw_streams(node, s, &e->on, solved.frame, e->stream_width);
        for (int32_t y = 0; y < b->rect.height; y++)
            measure_row(e, b, &solved, y);
    }
}

const oro_node_type erode_node = ORO_NODE(
    erode, attrs, .name = "erode", .flags = ORO_SEEDED | ORO_LOCAL | ORO_COSTLY, .prepare = prepare,
    .build = build, .block = block,
    .doc =
        "Cuts valleys and ridges as rivers do, and lays down valley floors, fans and coastal "
        "plains. The input's large shapes, its coast and its summits are kept, so ridges rise as "
        "valleys deepen. It works on any window of any world, and also gives its rivers and lakes.",
    .example = "<perlin id=\"hills\" wavelength=\"5000\" amplitude=\"900\" octaves=\"8\"/>\n"
               "<erode id=\"worn\" in=\"hills\"/>\n"
               "<preview in=\"worn\" sea=\"false\" file=\"example.png\"/>\n");
