/* The sea's work on a shore: it cuts a platform into the land, with a cliff at its back, and lays
 * the sand in the bays. The forms are those of Sunamura, "Geomorphology of Rocky Coasts" (1992). */
#include "erosion/coast/shore.h"

enum { HEIGHT, CLIFF, BEACH, PLATFORM };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS,
              .doc = "The ground. Water at the map's edge is open sea."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_ANYWHERE,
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
    coast *c = self;
    require_levels(node);
    c->shown = oro_smoothstepf(1 / 3.0f, 1 / 8.0f, (float)(node->grid.spacing / shore_reach(c)));
    if (c->shown == 0)
        return;
    c->level = level_of_plan(node, c);
    node->in[COAST_GROUND]->other_levels = levels_of_charts(node, c);
    node->in[COAST_HARDNESS]->other_levels = 1U << c->level;
}

/* The outputs hold the masks of 0. */
static void shape_row(const coast *c, const oro_block *block, const shore *plan,
                      const bedrock *rock, int32_t y)
{
    const float *ground = oro_view_row(&block->in[COAST_GROUND], 0, y);
    const float reach = shore_reach(c), sea_level = c->sea_level, shown = c->shown;
    const shore_row row = {
        .grid = &block->node->grid,
        .x = block->rect.x,
        .y = block->rect.y + y,
        .count = block->rect.width,
        .inland = patch_row(&plan->inland, y),
        .retreat = patch_row(&plan->retreat, y),
        .strand = patch_row(&plan->strand, y),
        .height = oro_view_row(&block->out[HEIGHT], 0, y),
        .cliff = oro_view_row(&block->out[CLIFF], 0, y),
        .beach = oro_view_row(&block->out[BEACH], 0, y),
        .platform = oro_view_row(&block->out[PLATFORM], 0, y),
    };
    for (int32_t x = 0; x < row.count; x++)
        row.height[x] = ground[x] - sea_level;
    cut_rock(rock, &row);
    if (c->beach_width > 0)
        lay_sand(c->beach_width, &row);
    INDEPENDENT
    for (int32_t x = 0; x < row.count; x++) {
        const float nearness = shown * oro_smoothstepf(reach, 0.8f * reach, fabsf(row.inland[x]));
        const float change = nearness * (row.height[x] - (ground[x] - sea_level));
        row.height[x] = change != 0 ? ground[x] + change : ground[x];
        row.cliff[x] *= nearness;
        row.beach[x] *= nearness;
        row.platform[x] *= nearness;
    }
}

static void block(const void *self, const oro_block *block)
{
    const coast *c = self;
    for (int32_t mask = CLIFF; mask <= PLATFORM; mask++)
        oro_view_fill(block->out[mask], block->rect, 0);
    shore plan;
    if (c->shown == 0 || !plan_shore(block->node, c, own_patch(block, block->out[HEIGHT]), &plan)) {
        oro_view_copy(block->out[HEIGHT], block->in[COAST_GROUND], 1, block->rect);
        return;
    }
    const bedrock rock = bedrock_for(block->node, c);
    for (int32_t y = 0; y < block->rect.height; y++)
        shape_row(c, block, &plan, &rock, y);
}

const oro_node_type coast_node = ORO_NODE(
    coast, attrs, .name = "coast", .flags = ORO_SEEDED | ORO_LOCAL | ORO_COSTLY, .prepare = prepare,
    .block = block,
    .doc = "Cuts cliffs and platforms where waves strike, and lays beaches in bays and on low "
           "shores. Ground away from the shore stays as it is.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"500\" octaves=\"6\"/>\n"
               "<coast id=\"shore\" in=\"hills\" retreat=\"160\" beach-width=\"90\"/>\n"
               "<weights id=\"cover\" in=\"shore\">\n"
               "  <layer name=\"grass\"/>\n"
               "  <layer name=\"cliff\" mask=\"shore.cliff\"/>\n"
               "  <layer name=\"basalt\" mask=\"shore.platform\"/>\n"
               "  <layer name=\"sand\" mask=\"shore.beach\"/>\n"
               "</weights>\n"
               "<preview in=\"shore\" weights=\"cover\" sea-level=\"0\" file=\"example.png\"/>\n");
