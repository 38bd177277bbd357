/* The sea's work on a shore: it cuts a platform into the land, with a cliff at its back, and lays
 * the sand in the bays. The forms are those of Sunamura, "Geomorphology of Rocky Coasts" (1992). */
#include "erosion/coast/shore.h"

#include "erosion/loops.h"
#include <orograph/math.h>

enum { GROUND, HARDNESS };
enum { HEIGHT, CLIFF, BEACH, PLATFORM };
enum { BYTES_A_SAMPLE = 28 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_WHOLE,
              .doc = "The ground. Water at the map's edge is open sea."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_WHOLE,
              .doc = "From 0 for ordinary rock to 1 for rock that waves cannot cut. Without it all "
                     "is 0."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with its new shore."),
    ORO_OUTPUT("cliff", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "A mask of the sea cliffs."),
    ORO_OUTPUT("beach", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the sand, above the water and below."),
    ORO_OUTPUT("platform", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the wave-cut rock before the cliffs. The three never sum to more "
                      "than 1."),
    ORO_FLOAT(coast, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
              .doc = "Ground at this height or below is sea. The world's sea level goes before the "
                     "default."),
    ORO_FLOAT(coast, waves_from, "270", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where most waves come from, clockwise from north."),
    ORO_FLOAT(coast, retreat, "80", .min = "0", .max = "1e4", .unit = "m", .slider = "0 300",
              .doc =
                  "How far they have cut into a shore that faces them. The steeper the land, the "
                  "taller the cliff that this leaves."),
    ORO_FLOAT(coast, beach_width, "40", .min = "0", .max = "1e4", .unit = "m", .slider = "0 150",
              .doc = "Of the dry sand in a bay or on a low shore; 0 for no beaches."),
};

static void prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory = (uint64_t)(node->grid.width * node->grid.height) * BYTES_A_SAMPLE;
}

/* The results take the place of the plan, sample by sample. */
typedef struct {
    const coast *given;
    field ground, platform;
    shore plan;
    bedrock rock;
} shaping;

static void shape_row(oro_node *node, const void *context, int64_t y)
{
    const shaping s = *(const shaping *)context;
    const coast c = *s.given;
    const float *ground = field_row(s.ground, y), reach = shore_reach(&c);
    float *inland = field_row(s.plan.inland, y), *retreat = field_row(s.plan.retreat, y);
    float *strand = field_row(s.plan.strand, y), *platform = field_row(s.platform, y);
    const int64_t width = s.ground.width;
    float *rows =
        memset(oro_scratch(node, 4 * width, sizeof *rows), 0, 4 * (size_t)width * sizeof *rows);
    const shore_row row = {rows, rows + width, rows + 2 * width, rows + 3 * width};
    for (int64_t x = 0; x < width; x++)
        row.height[x] = ground[x] - c.sea_level;
    cut_rock(&s.rock, &node->grid, y, inland, retreat, &row);
    if (c.beach_width > 0)
        lay_sand(&node->grid, strand, c.beach_width, &row);
    INDEPENDENT
    for (int64_t x = 0; x < width; x++) {
        const float nearness = oro_smoothstepf(reach, 0.8f * reach, fabsf(inland[x]));
        inland[x] = ground[x] + nearness * (row.height[x] - (ground[x] - c.sea_level));
        retreat[x] = nearness * row.cliff[x];
        strand[x] = nearness * row.beach[x];
        platform[x] = nearness * row.platform[x];
    }
}

static void build(void *self, oro_node *node)
{
    const coast *c = self;
    const field ground = field_of_input(node, GROUND);
    float low, high;
    field_range(node, ground, &low, &high);
    if (c->sea_level < low || c->sea_level >= high)
        oro_warn(node,
                 "there is no shore, since the ground lies from %g to %g m and \"sea-level\" is %g",
                 low, high, c->sea_level);
    const field inland = distance_to_shoreline(node, ground, c->sea_level, shore_reach(c));
    const shore plan = plan_shore(node, c, ground, field_of_input(node, HARDNESS), inland);
    const shaping s = {c, ground, field_create(node, ground.width, ground.height), plan,
                       bedrock_for(node, c)};
    visit_rows(node, ground.height, shape_row, &s);
    node->out[HEIGHT]->samples = plan.inland.at;
    node->out[CLIFF]->samples = plan.retreat.at;
    node->out[BEACH]->samples = plan.strand.at;
    node->out[PLATFORM]->samples = s.platform.at;
}

const oro_node_type coast_node = ORO_NODE(
    coast, attrs, .name = "coast", .flags = ORO_SEEDED, .prepare = prepare, .build = build,
    .doc = "Cuts cliffs and platforms where waves strike, and lays beaches in bays and on low "
           "shores. Ground away from the shore stays as it is. It needs the whole map.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"500\" octaves=\"6\"/>\n"
               "<coast id=\"shore\" in=\"hills\" retreat=\"160\" beach-width=\"90\"/>\n"
               "<weights id=\"cover\" in=\"shore\">\n"
               "  <layer name=\"grass\"/>\n"
               "  <layer name=\"cliff\" mask=\"shore.cliff\"/>\n"
               "  <layer name=\"basalt\" mask=\"shore.platform\"/>\n"
               "  <layer name=\"sand\" mask=\"shore.beach\"/>\n"
               "</weights>\n"
               "<preview in=\"shore\" weights=\"cover\" sea-level=\"0\" file=\"example.png\"/>\n");
