/* The land after an ice age. Troughs and margins are found on a level that is chosen in meters, so
 * a preview has those of the final build; the ground's own detail is then polished to fit. */
#include "erosion/glacier/ice.h"

enum { HEIGHT, ICE, MORAINE };
enum { TRUNK_LEVELS = 3 /* above the level of troughs */, SURVEY_CELLS = 128 /* each way */ };

/* Lengths and heights, in meters. */
#define LEAST_CELL 23       /* cells up to twice as wide are fine enough for a cirque */
#define WIDEST_CELL 400.0   /* as wide as a cirque */
#define SURVEYED_SIDE 2e5   /* of the square of an endless world that gives its mean height */
#define POLISHING_CUT 30    /* by which the ground has lost what detail it will */
#define MORAINE_WIDTH 75.0f /* from crest to foot */

#define DEEPEST_SHARE 0.88f  /* of the cut to a paraboloid; the rest leaves a trace of the spurs */
#define POLISHED_SHARE 0.65f /* of the ground's fine detail */
#define KNOB_HEIGHT 9        /* of the knobs and hollows on ground that ice has scoured */
#define KNOB_WAVELENGTH 220

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS,
              .doc = "Ground with valleys, such as `erode` or a survey gives."),
    ORO_INPUT("snow-line", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m", .slider = "0 4000",
              .doc = "Ice gathers above this height and melts below it. Without it, the ground's "
                     "mean height."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The ground after the ice has gone. It has basins, for `lakes` to fill."),
    ORO_OUTPUT(
        "ice", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
        .doc = "A mask of the ice at its greatest: glaciers, and snowfields above the snow line."),
    ORO_OUTPUT("moraine", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the rubble in the moraines."),
    ORO_FLOAT(glacier, strength, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How far valleys are cut towards troughs; 0 leaves only the moraines."),
    ORO_FLOAT(glacier, width, "1", .min = "0.1", .max = "3", .slider = "0.3 2",
              .doc = "The width of troughs and cirques, as a multiple of the usual."),
    ORO_FLOAT(glacier, deepening, "1", .min = "0", .max = "3", .slider = "0 2",
              .doc =
                  "How far floors are lowered, as a multiple of the usual. At 0 valleys are only "
                  "widened, so their rivers stay about where they were."),
    ORO_FLOAT(glacier, moraines, "25", .min = "0", .max = "200", .unit = "m", .slider = "0 50",
              .doc =
                  "About the height of the ridges that the glaciers' tongues leave; 0 for none."),
};

static int32_t survey_level(const oro_node *node)
{
    const double side = node->finest.margin < ORO_ENDLESS ? longer_side(node) : SURVEYED_SIDE;
    return level_with_cells(node, side / SURVEY_CELLS);
}

static void prepare(void *self, oro_node *node)
{
    glacier *g = self;
    require_levels(node);
    const int32_t finest = level_with_cells(node, LEAST_CELL);
    const int32_t trunks = level_with_cells(node, LEAST_CELL << TRUNK_LEVELS);
    g->level = finest > node->level ? finest : node->level;
    g->trunk_level = trunks > g->level ? trunks : g->level;
    oro_port *ground = node->in[GLACIER_GROUND], *snow_line = node->in[GLACIER_SNOW_LINE];
    g->shown = (float)oro_smoothstep(WIDEST_CELL, WIDEST_CELL / 2, node->grid.spacing);
    if (g->shown > 0)
        ground->other_levels = snow_line->other_levels = 1U << g->level | 1U << g->trunk_level;
    if (!snow_line->type)
        ground->other_levels |= 1U << survey_level(node);
}

static void build(void *self, oro_node *node)
{
    if (node->in[GLACIER_SNOW_LINE]->type)
        return;
    const lattice on = lattice_of(node, survey_level(node));
    const oro_rect around_zero = {-SURVEY_CELLS / 2, -SURVEY_CELLS / 2, SURVEY_CELLS, SURVEY_CELLS};
    const oro_rect rect = on.grid.margin < ORO_ENDLESS ? on.all.rect : around_zero;
    const patch ground = read_lattice(node, GLACIER_GROUND, &on, rect);
    double sum = 0;
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++)
            sum += patch_row(&ground, y)[x];
    ((glacier *)self)->mean_height = (float)(sum / rect.width / rect.height);
}

/* A moraine's cross section, from 0 to 1, by the distance from its crest in widths. */
ORO_INLINE float ridge(float distance)
{
    const float rest = oro_maxf(1 - distance * distance, 0);
    return rest * rest;
}

/* What the ice did, on a block. */
typedef struct {
    patch traces[TRACE_PLANES];
    patch smooth; /* the ground as the level of troughs has it */
    patch knobs;
} glaciation;

static void finish_row(const glacier *g, const oro_block *block, const glaciation *done, int32_t y)
{
    const float *ground = oro_view_row(&block->in[GLACIER_GROUND], 0, y);
    const float *smooth = patch_row(&done->smooth, y), *knobs = patch_row(&done->knobs, y);
    const float *trace[TRACE_PLANES];
    for (int32_t i = 0; i < TRACE_PLANES; i++)
        trace[i] = patch_row(&done->traces[i], y);
    float *height = oro_view_row(&block->out[HEIGHT], 0, y),
          *ice = oro_view_row(&block->out[ICE], 0, y),
          *moraine = oro_view_row(&block->out[MORAINE], 0, y);
    const float shown = oro_smoothstepf(3, 1, (float)done->smooth.cell / MORAINE_WIDTH);
    const float strength = g->shown * g->strength, tallest = shown * g->moraines;
    const int32_t width = block->rect.width;
    INDEPENDENT
    for (int32_t x = 0; x < width; x++) {
        const float cut = oro_maxf(0, trace[TRACE_CUT][x]) * strength,
                    polish = oro_smoothstepf(0, POLISHING_CUT, cut);
        const float detail = KNOB_HEIGHT * knobs[x] - POLISHED_SHARE * (ground[x] - smooth[x]);
        const float outer = trace[TRACE_MARGIN][x] / MORAINE_WIDTH + knobs[x] / 2,
                    inner = trace[TRACE_LAST_MARGIN][x] / MORAINE_WIDTH - knobs[x] / 2;
        const float ridges = oro_maxf(trace[TRACE_RUBBLE][x] * ridge(outer),
                                      trace[TRACE_LAST_RUBBLE][x] * ridge(inner));
        moraine[x] = tallest * oro_maxf(0, ridges * (1 + knobs[x]));
        const float change = polish * detail - DEEPEST_SHARE * cut + moraine[x];
        height[x] = change != 0 ? ground[x] + change : ground[x];
        ice[x] = oro_maxf(ice[x], oro_smoothstepf(0, 0.4f, outer));
    }
}

static void mark_snowfields(const oro_block *block, patch snow_line)
{
    for (int32_t y = 0; y < snow_line.rect.height; y++) {
        const float *ground = oro_view_row(&block->in[GLACIER_GROUND], 0, y);
        float *restrict ice = oro_view_row(&block->out[ICE], 0, y);
        for (int32_t x = 0; x < snow_line.rect.width; x++)
            ice[x] = oro_smoothstepf(0.2f * BALANCE_HEIGHT, 0.4f * BALANCE_HEIGHT,
                                     ground[x] - patch_row(&snow_line, y)[x]);
    }
}

static bool has_had_ice(const patch *traces)
{
    return patch_differs(traces[TRACE_CUT], 0) ||
           patch_differs(traces[TRACE_MARGIN], -FAR_OUTSIDE) ||
           patch_differs(traces[TRACE_LAST_MARGIN], -FAR_OUTSIDE);
}

/* On the level of troughs itself nothing is smoothed. */
static patch refined(oro_node *node, patch coarse, patch model)
{
    const bool is_same = coarse.cell == model.cell && coarse.shift_x == model.shift_x &&
                         coarse.shift_y == model.shift_y;
    return is_same ? patch_part(coarse, model.rect) : patch_filter(node, coarse, model);
}

static void block(const void *self, const oro_block *block)
{
    const glacier *g = self;
    oro_node *node = block->node;
    const lattice on = lattice_of(node, g->level);
    const patch model = own_patch(block, block->in[GLACIER_SNOW_LINE]);
    const oro_rect around = lattice_covering(&on, model);
    mark_snowfields(block, model.view.data ? model : patch_filled(node, model, g->mean_height));
    glaciation done = {0};
    if (g->shown > 0)
        gather_traces(node, g, &on, around, done.traces);
    if (g->shown == 0 || !has_had_ice(done.traces)) {
        oro_view_copy(block->out[HEIGHT], block->in[GLACIER_GROUND], 1, block->rect);
        oro_view_fill(block->out[MORAINE], block->rect, 0);
        return;
    }
    for (int32_t i = 0; i < TRACE_PLANES; i++)
        done.traces[i] = refined(node, done.traces[i], model);
    done.smooth = refined(node, read_ground(node, GLACIER_GROUND, &on, around), model);
    const int32_t octaves = (int32_t)oro_clamp(oro_log2(KNOB_WAVELENGTH / model.cell), 0, 4);
    done.knobs = patch_noise(node, (fbm){node->seed, KNOB_WAVELENGTH, octaves, 0.5f}, model);
    for (int32_t y = 0; y < block->rect.height; y++)
        finish_row(g, block, &done, y);
}

const oro_node_type glacier_node = ORO_NODE(
    glacier, attrs, .name = "glacier", .flags = ORO_SEEDED | ORO_LOCAL | ORO_COSTLY,
    .prepare = prepare, .build = build, .block = block,
    .doc = "Reworks valleys as an ice age does: U-shaped troughs, hanging valleys, cirques with "
           "arêtes between them, and moraines where the ice ended. It needs ground of a few "
           "kilometers.",
    .example = "<perlin id=\"hills\" wavelength=\"6000\" amplitude=\"1400\" offset=\"1800\"/>\n"
               "<erode id=\"range\" in=\"hills\"/>\n"
               "<glacier id=\"alps\" in=\"range\" snow-line=\"1800\"/>\n"
               "<preview in=\"alps\" sea=\"false\" file=\"example.png\"/>\n");
