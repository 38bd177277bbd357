/* The ground between 1 and 100 m. Soil creeps, slides and is cut by water; rock stands out of it
 * wherever it is the higher of the two surfaces; scree lies below the rock. */
#include "ground/weather.h"
#include "ground/runoff.h"

enum { GROUND, SOIL };
enum { HEIGHT, SOIL_MASK, ROCK_MASK, SCREE_MASK, CHANNELS };

enum {
    UNITS_A_FEATURE = 8,
    WIDEST_HALO = 1100, /* samples: the defaults at a quarter of a meter */
    TILE = 192          /* samples a side that are put together at once */
};

#define FINEST_CELL 0.7 /* samples: a level with smaller cells would only be smoothed away */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_INPUT("soil", ORO_HEIGHTMAP, .preset = "0.5", .slider = "0 1",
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

/* In meters: each level needs its run and the filter's reach around what the next one needs. */
static double reach_of(const weather *w, double spacing)
{
    double reach = 2 * spacing + (run_length(0) + RUNOFF_RIM + 1 + 2 + 2) * w->cell;
    for (int32_t level = 1; level < w->levels; level++)
        reach += (run_length(level) + RUNOFF_RIM + 2) * w->cell / (1 << level);
    return reach + 2 * oro_max(spacing, w->cell) - 2 * w->cell + 2 * spacing;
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
    const double halo = reach_of(w, spacing) / spacing + 1;
    if (halo > WIDEST_HALO)
        oro_fail(
            node,
            "a \"feature-size\" of %g m is too large for samples %g m apart; lower it to %.3g, "
            "or weather a coarser grid and resample that",
            w->feature_size, spacing, 0.98 * w->feature_size * WIDEST_HALO / halo);
    node->in[GROUND]->halo = (int32_t)halo;
    node->in[SOIL]->halo = node->in[SOIL]->is_number ? 0 : (int32_t)halo;
}

/* All that one tile of the grid is made from. */
typedef struct {
    patch ground, soil, smooth, slope, exposure, debris, roughness;
    patch hollows, rills, hummocks, stones, slides, crags;
} layers;

static patch filter_or_zero(oro_node *node, patch from, patch model)
{
    if (from.view.data)
        return patch_filter(node, from, model);
    const patch zero = patch_like(node, model);
    oro_view_fill(zero.view, zero.rect, 0);
    return zero;
}

static layers gather_layers(oro_node *node, const weather *w, const hillsides *sides, incision cut,
                            patch ground, patch soil)
{
    const fbm hummocks = {oro_hash(node->seed, SEED_HUMMOCKS), 3.2 * w->unit, 3, 0.5f};
    const fbm stones = {oro_hash(node->seed, SEED_STONES), 0.4 * w->unit, 3, 0.6f};
    layers l = {.ground = ground,
                .soil = soil,
                .smooth = patch_filter(node, sides->ground, ground),
                .slope = patch_filter(node, sides->slope, ground),
                .exposure = patch_filter(node, sides->exposure, ground),
                .debris = patch_filter(node, sides->debris, ground),
                .roughness = patch_filter(node, sides->roughness, ground),
                .hollows = filter_or_zero(node, cut.hollows, ground),
                .rills = filter_or_zero(node, cut.rills, ground),
                .hummocks = patch_noise(node, hummocks, ground),
                .stones = patch_noise(node, stones, ground)};
    l.slides = slide_soil(node, w, sides, l.hummocks);
    l.crags = break_rock(node, w, ground, l.slope, l.exposure);
    return l;
}

/* Creep takes all of a crest's excess, but fills only part of a valley, which its stream keeps
 * open. `gap` is the smoothed ground less the ground. */
ORO_INLINE float creep_of(float gap, float unit)
{
    return gap * (0.65f - 0.35f * gap / (fabsf(gap) + 0.05f * unit));
}

static void compose_row(const weather *w, const layers *l, int32_t y, float *const *out)
{
    const float *ground = patch_row(&l->ground, y), *soil = patch_row(&l->soil, y),
                *smooth = patch_row(&l->smooth, y), *slopes = patch_row(&l->slope, y),
                *exposure = patch_row(&l->exposure, y), *debris = patch_row(&l->debris, y),
                *roughness = patch_row(&l->roughness, y), *hollows = patch_row(&l->hollows, y),
                *rills = patch_row(&l->rills, y), *hummocks = patch_row(&l->hummocks, y),
                *stones = patch_row(&l->stones, y), *slides = patch_row(&l->slides, y),
                *crags = patch_row(&l->crags, y);
    float *height = out[HEIGHT], *soil_mask = out[SOIL_MASK], *rock_mask = out[ROCK_MASK],
          *scree_mask = out[SCREE_MASK], *channels = out[CHANNELS];
    const float unit = (float)w->unit, shown = (float)(w->unit / w->cell);
    const float creep = w->creep * shown * shown, bumps = w->roughness * unit;
    const float edge = 0.04f * unit + 0.1f * (float)l->ground.cell; /* over which soil thins out */
    const int32_t count = l->ground.rect.width;
    INDEPENDENT
    for (int32_t x = 0; x < count; x++) {
        const float slope = oro_minf(slopes[x], 1), ragged = 0.5f * hummocks[x] + 0.3f * stones[x];
        const float bare = oro_smoothstepf(0.3f, 0, soil[x]);
        const float heaped =
            debris[x] * oro_smoothstepf(0.1f, 0.6f, slope) * oro_smoothstepf(1, 0.8f, soil[x]);
        const float fallen = heaped * (1 + 2 * ragged + 2.5f * rills[x] / unit);
        const float loose =
            oro_smoothstepf(0.12f, 0.4f, oro_maxf(fallen, bare * (0.7f + 0.25f * ragged)));
        const float rocky = oro_smoothstepf(BURIED, -BURIED, exposure[x]);

        const float base = (1 - rocky) * creep * creep_of(smooth[x] - ground[x], unit) - hollows[x];
        const float mantle =
            slides[x] - rills[x] +
            bumps * roughness[x] * (0.12f + slope) * (0.2f * hummocks[x] + 0.022f * stones[x]);
        const float talus =
            0.4f * hollows[x] * (1 - rocky) * oro_minf(debris[x], 1) - 0.4f * rills[x] +
            bumps * (0.012f * stones[x] + 0.15f * roughness[x] * oro_maxf(stones[x] - 0.4f, 0));
        const float cover =
            mantle + (talus - mantle) * oro_smoothstepf(0.05f, 0.6f, oro_maxf(heaped, bare));

        /* Exposure strips the cover from the rock, or sinks the rock beneath it. */
        const float lift =
            unit * (exposure[x] * (0.9f + oro_maxf(-2 * exposure[x], 1.5f * exposure[x])) +
                    0.2f * ragged * slope) -
            0.15f * hollows[x];
        const float bedrock =
            crags[x] * oro_smoothstepf(BURIED, BURIED / 2, exposure[x]) - rills[x];
        const float proud = bedrock + lift - cover;
        const float rock =
            oro_smoothstepf(-edge, edge, proud) * oro_smoothstepf(BURIED, BURIED / 2, exposure[x]);
        const float top = bedrock + oro_minf(lift, 0),
                    bottom = cover - oro_clampf(lift, 0, 4 * unit);
        height[x] = ground[x] + (base + bottom + (top - bottom) * rock);
        rock_mask[x] = rock;
        scree_mask[x] = (1 - rock) * loose;
        soil_mask[x] = (1 - rock) * (1 - loose);
        channels[x] = oro_clampf((1.5f * hollows[x] + 10 * rills[x]) / unit - 0.2f, 0, 1);
    }
}

static void block(const void *self, const oro_block *b)
{
    const weather *w = self;
    oro_node *node = b->node;
    const patch ground = patch_of_ground(b, GROUND), soil = patch_of_block(b, b->in[SOIL]);
    patch levels[MOST_LEVELS];
    plan_levels(w, soil, levels);
    const hillsides sides = survey_hillsides(
        node, w, ground, node->in[SOIL]->is_number ? (patch){0} : patch_part(soil, ground.rect),
        levels[0]);
    const incision cut = cut_hollows(node, w, ground, &sides, levels);

    for (int32_t i = 0; i < tile_count(soil.rect, TILE); i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect tile = tile_at(soil.rect, TILE, i);
        const layers l =
            gather_layers(node, w, &sides, cut, patch_part(ground, tile), patch_part(soil, tile));
        for (int32_t y = 0; y < tile.height; y++) {
            float *out[CHANNELS + 1];
            for (int32_t port = HEIGHT; port <= CHANNELS; port++)
                out[port] = oro_view_row(&b->out[port], 0, tile.y - soil.rect.y + y) +
                            (tile.x - soil.rect.x);
            compose_row(w, &l, y, out);
        }
        oro_scratch_rewind(node, mark);
    }
}

const oro_node_type weather_node = ORO_NODE(
    weather, attrs, .name = "weather", .flags = ORO_SEEDED, .prepare = prepare, .block = block,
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
