/* The ground between 1 and 100 m. Soil creeps, slides and is cut by water; rock stands out of it
 * wherever it is the higher of the two surfaces; scree lies below the rock. */
#include "ground/weather/weather.h"
#include "ground/runoff.h"

enum {
    UNITS_A_FEATURE = 8,
    WIDEST_HALO = 1100, /* samples: the defaults at a quarter of a meter */
    TILE = 192          /* samples a side that are put together at once */
};

#define FINEST_CELL 0.7 /* samples: a level with smaller cells would only be smoothed away */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("soil", ORO_HEIGHTMAP, .preset = "0.5", .kind = ORO_KIND_MASK, .slider = "0 1",
              .doc = "How much soil there is. At 1 it covers everything, and at 0 all is rock and "
                     "scree. At 0.5 rock shows on crests and slopes from about 42 degrees."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The weathered ground."),
    ORO_OUTPUT("soil", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the soil. With rock and scree it sums to 1."),
    ORO_OUTPUT("rock", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "A mask of bare rock."),
    ORO_OUTPUT("scree", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "A mask of loose stones."),
    ORO_OUTPUT("channels", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the damp beds of hollows and rills."),
    ORO_DOUBLE(weather, feature_size, "64", .min = "0.01", .max = "1e5", .unit = "m",
               .slider = "16 256",
               .doc = "About the distance between hollows. Every form scales with it. Forms too "
                      "fine for the grid are left out."),
    ORO_FLOAT(weather, creep, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How far soil rounds crests and smooths what was there; 0 keeps the detail of "
                     "a survey."),
    ORO_FLOAT(weather, hollows, "1", .min = "0", .max = "4", .slider = "0 2",
              .doc = "Scales the depth of hollows in soil and chutes in rock."),
    ORO_FLOAT(weather, rills, "1", .min = "0", .max = "4", .slider = "0 3",
              .doc = "Scales the depth of the narrow channels that run into them."),
    ORO_FLOAT(weather, slides, "0.1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How common landslides are on steep soil; at 1 they overlap."),
    ORO_FLOAT(weather, crags, "1", .min = "0", .max = "4", .slider = "0 2",
              .doc = "Scales the height of ledges and crags."),
    ORO_FLOAT(weather, roughness, "1", .min = "0", .max = "8", .slider = "0 3",
              .doc = "Scales the height of hummocks and stones."),
    ORO_FLOAT(weather, dip, "15", .min = "0", .max = "90", .unit = "degrees", .slider = "0 90",
              .doc = "The tilt of the beds that ledges follow."),
    ORO_FLOAT(weather, dip_direction, "120", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "The way that they sink, clockwise from north."),
};

/* In meters. Each level needs its run around what the next one needs, and a filter reaches two
 * cells of the coarser lattice. */
static double reach_of(const weather *w, double spacing)
{
    const double finest = w->cell / (1 << (w->levels > 0 ? w->levels - 1 : 0));
    double reach = 2 * oro_max(spacing, finest) + (run_length(0) + RUNOFF_RIM + 1) * w->cell +
                   2 * oro_max(spacing, w->cell);
    for (int32_t level = 1; level < w->levels; level++)
        reach += (run_length(level) + RUNOFF_RIM + 4) * w->cell / (1 << level);
    return reach;
}

static void prepare(void *self, oro_node *node)
{
    weather *w = self;
    const double spacing = node->grid.spacing;
    require_lattice(node);
    w->cell = w->unit = (float)(w->feature_size / UNITS_A_FEATURE);
    while (w->levels < MOST_LEVELS && w->unit / (1 << w->levels) >= FINEST_CELL * spacing)
        w->levels++;
    while (w->cell < FINEST_CELL * spacing)
        w->cell *= 2;
    const double halo = reach_of(w, spacing) / spacing + 2;
    if (halo > WIDEST_HALO)
        oro_fail(
            node,
            "a \"feature-size\" of %g m is too large for samples %g m apart; lower it to %.3g, "
            "or weather a coarser grid and resample that",
            w->feature_size, spacing, 0.98 * w->feature_size * WIDEST_HALO / halo);
    node->in[GROUND]->halo = (int32_t)halo;
    node->in[SOIL]->halo = node->in[SOIL]->is_number ? 0 : (int32_t)halo;
}

static void block(const void *self, const oro_block *b)
{
    const weather *w = self;
    oro_node *node = b->node;
    const patch ground = patch_of_ground(b, GROUND), soil = patch_of_block(b, b->in[SOIL]);
    patch levels[MOST_LEVELS];
    plan_levels(w, soil, levels);
    hillsides sides = survey_hillsides(node, w, ground, soil, levels[0]);
    cut_hollows(node, w, ground, levels, &sides);

    for (int32_t i = 0; i < tile_count(soil.rect, TILE); i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect tile = tile_at(soil.rect, TILE, i);
        oro_view out[OUTPUTS];
        for (int32_t port = 0; port < OUTPUTS; port++)
            out[port] = oro_view_at(b->out[port], tile.x - soil.rect.x, tile.y - soil.rect.y);
        shape_surface(node, w, &sides, patch_part(ground, tile), patch_part(soil, tile), out);
        oro_scratch_rewind(node, mark);
    }
}

const oro_node_type weather_node = ORO_NODE(
    weather, attrs, .name = "weather", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc = "Makes the ground that is seen close by: rounded soil with hollows, rills and slides, "
           "and ledges and crags above scree. It looks only at the ground nearby, so it streams, "
           "works in endless worlds, and turns a coarse `erode` into a world of any size.",
    .example = "<perlin id=\"hills\" wavelength=\"5000\" amplitude=\"1700\" octaves=\"3\"/>\n"
               "<weather id=\"land\" in=\"hills\" feature-size=\"256\"/>\n"
               "<weights id=\"cover\" in=\"land\">\n"
               "  <layer name=\"grass\"/>\n"
               "  <layer name=\"scree\" mask=\"land.scree\"/>\n"
               "  <layer name=\"rock\" mask=\"land.rock\"/>\n"
               "</weights>\n"
               "<preview in=\"land\" weights=\"cover\" sea=\"false\" file=\"example.png\"/>\n");
