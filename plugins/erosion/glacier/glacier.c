/* The land after an ice age. Troughs and margins are found on a grid that is fixed in meters, so a
 * preview has those of the final build; the ground's own detail is then polished to fit. */
#include "erosion/glacier/ice.h"

#include <orograph/kit/fbm.h>

typedef struct {
    float snow_line, strength, width, moraines;
} glacier;

enum { HEIGHT, ICE, MORAINE };
enum { FEWEST_CELLS = 48 /* along a small map */, BYTES_A_SAMPLE = 28, BYTES_A_CELL = 64 };

/* Lengths and heights, in meters. */
#define CELL 25.0          /* fine enough for a cirque */
#define VALLEY_REACH 500   /* of the surroundings that a valley lies below */
#define BALANCE_HEIGHT 250 /* as in massif; less in low hills */
#define POLISHING_CUT 30   /* by which the ground has lost what detail it will */
#define MORAINE_WIDTH 75   /* from crest to foot */
#define RETREAT 0.5f       /* the snow line's rise until the last halt, in balance heights */
#define RIVER_AREA 2e6f    /* in square meters: a stream that breaks through a moraine */

#define DEEPEST_SHARE 0.88f  /* of the cut to a paraboloid; the rest leaves a trace of the spurs */
#define POLISHED_SHARE 0.65f /* of the ground's fine detail */
#define LATERAL_SHARE 0.08f  /* of a moraine's height, far from the snout */
#define LAST_SHARE 0.6f      /* and at the last halt of the retreat */
#define KNOB_HEIGHT 9        /* of the knobs and hollows on ground that ice has scoured */
#define KNOB_WAVELENGTH 220

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_WHOLE,
              .doc = "Ground with valleys, such as `erode` or a survey gives."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The ground after the ice has gone. It has basins, for `lakes` to fill."),
    ORO_OUTPUT(
        "ice", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
        .doc = "A mask of the ice at its greatest: glaciers, and snowfields above the snow line."),
    ORO_OUTPUT("moraine", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the rubble in the moraines."),
    ORO_FLOAT(glacier, snow_line, NULL, .unit = "m", .slider = "0 4000",
              .doc = "Ice gathers above this height and melts below it. Without it, the ground's "
                     "mean height."),
    ORO_FLOAT(glacier, strength, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How far valleys are cut towards troughs; 0 leaves only the moraines."),
    ORO_FLOAT(glacier, width, "1", .min = "0.1", .max = "3", .slider = "0.3 2",
              .doc = "The width of troughs and cirques, as a multiple of the usual."),
    ORO_FLOAT(glacier, moraines, "25", .min = "0", .max = "200", .unit = "m", .slider = "0 50",
              .doc =
                  "About the height of the ridges that the glaciers' tongues leave; 0 for none."),
};

/* Samples along one axis of the coarse grid. */
static int64_t coarse_samples(const oro_grid *grid, int64_t samples)
{
    const double side =
        oro_grid_length(grid, grid->width > grid->height ? grid->width : grid->height);
    const double cells =
        oro_round(oro_grid_length(grid, samples) / oro_min(CELL, side / FEWEST_CELLS));
    return 1 + (int64_t)oro_clamp(cells, 1, (double)(samples - 1));
}

static void prepare(void *self, oro_node *node)
{
    (void)self;
    const oro_grid *grid = &node->grid;
    const int64_t cells = coarse_samples(grid, grid->width) * coarse_samples(grid, grid->height);
    node->memory = (uint64_t)(grid->width * grid->height * BYTES_A_SAMPLE + cells * BYTES_A_CELL);
}

static massif map_massif(const glacier *g, oro_node *node)
{
    const oro_grid *grid = &node->grid;
    const int64_t width = coarse_samples(grid, grid->width),
                  height = coarse_samples(grid, grid->height);
    massif m = {
        .node = node,
        .ground = field_resample_cells(node, field_of_input(node, 0), width, height, SLOPING_EDGE),
        .spacing = (float)(oro_grid_length(grid, grid->width + grid->height - 1) /
                           (double)(width + height - 2)),
        .width = g->width,
    };
    float low, high;
    field_range(node, m.ground, &low, &high);
    m.balance_height = oro_clampf((high - low) / 6, 1e-3f, BALANCE_HEIGHT);
    m.bed = field_create(node, width, height);
    m.drainage = drainage_find(node, m.ground.at, width, height, NAN, m.bed.at);
    m.valley = field_resample(node, m.ground, width, height);
    field_blur(node, m.valley, VALLEY_REACH / m.spacing);
    for (int64_t i = 0; i < field_cells(m.valley); i++)
        m.valley.at[i] -= m.bed.at[i];
    return m;
}

static float mean_of(field f)
{
    double sum = 0;
    for (int64_t i = 0; i < field_cells(f); i++)
        sum += f.at[i];
    return (float)(sum / (double)field_cells(f));
}

/* From 0 to 1, where rubble stays: below the snow line, off steep walls, and out of rivers. */
static field find_resting_places(const massif *m, field cut, float snow_line)
{
    const field rubble = field_create(m->node, cut.width, cut.height);
    const uint32_t *drained = drainage_accumulate(m->node, &m->drainage);
    for (int64_t i = 0; i < field_cells(rubble); i++)
        rubble.at[i] = (float)drained[i] * m->spacing * m->spacing > RIVER_AREA ? 1 : 0;
    oro_release(m->node, drained);
    field_blur(m->node, rubble, 1.5);
    for (int64_t y = 0; y < cut.height; y++) {
        heed_stop(m->node);
        for (int64_t x = 0, i = y * cut.width; x < cut.width; x++, i++) {
            const int64_t east = x + 1 < cut.width ? i + 1 : i - 1,
                          south = y + 1 < cut.height ? i + cut.width : i - cut.width;
            const float *ground = m->ground.at, h = ground[i] - cut.at[i];
            const float dx = ground[east] - cut.at[east] - h,
                        dy = ground[south] - cut.at[south] - h;
            const float gentle =
                1 - oro_smoothstepf(0.5f, 0.9f, sqrtf(dx * dx + dy * dy) / m->spacing);
            const float melting =
                oro_smoothstepf(0, 0.5f, (snow_line - ground[i]) / m->balance_height);
            rubble.at[i] = gentle * melting * oro_maxf(1 - 3.5f * rubble.at[i], 0);
        }
    }
    return rubble;
}

/* What the ice did, on the node's grid. The last three become the outputs. */
typedef struct {
    const glacier *g;
    float snow_line, balance_height;
    field ground, smooth;           /* the input, and as the coarse grid saw it */
    field last_margin, last_rubble; /* at the last halt of the retreat */
    field cut, margin, rubble;
} glaciation;

/* A moraine's cross section, from 0 to 1, by the distance from its crest in widths. */
ORO_INLINE float ridge(float distance)
{
    const float rest = oro_maxf(1 - distance * distance, 0);
    return rest * rest;
}

static void finish_row(oro_node *node, const void *context, int64_t y)
{
    const glaciation job = *(const glaciation *)context;
    const int64_t width = job.ground.width;
    const int32_t octaves =
        (int32_t)oro_clamp(oro_log2(KNOB_WAVELENGTH / node->grid.spacing), 1, 4);
    float *knobs = oro_scratch(node, width, sizeof(float));
    fbm_row(&(fbm){node->seed, KNOB_WAVELENGTH, octaves, 0.5f}, &node->grid, 0, y, width, knobs);
    const float *ground = field_row(job.ground, y), *smooth = field_row(job.smooth, y);
    const float *last_margin = field_row(job.last_margin, y),
                *last_rubble = field_row(job.last_rubble, y);
    float *restrict height = field_row(job.cut, y), *restrict ice = field_row(job.margin, y);
    float *restrict moraine = field_row(job.rubble, y);
    const float strength = job.g->strength, tallest = job.g->moraines;
    for (int64_t x = 0; x < width; x++) {
        const float cut = oro_maxf(height[x], 0) * strength,
                    polish = oro_smoothstepf(0, POLISHING_CUT, cut);
        const float detail = KNOB_HEIGHT * knobs[x] - POLISHED_SHARE * (ground[x] - smooth[x]);
        const float outer = ice[x] / MORAINE_WIDTH + knobs[x] / 2,
                    inner = last_margin[x] / MORAINE_WIDTH - knobs[x] / 2;
        const float ridges = oro_maxf(moraine[x] * ridge(outer), last_rubble[x] * ridge(inner));
        moraine[x] = tallest * oro_maxf(ridges * (1 + knobs[x]), 0);
        height[x] = ground[x] - DEEPEST_SHARE * cut + polish * detail + moraine[x];
        const float snowfield =
            oro_smoothstepf(0.2f, 0.4f, (smooth[x] - job.snow_line) / job.balance_height);
        ice[x] = oro_maxf(oro_smoothstepf(0, 0.4f, outer), snowfield);
    }
}

/* Moves a field of the coarse grid to the node's. */
static field refine(oro_node *node, field coarse)
{
    const field fine =
        field_resample_cells(node, coarse, node->grid.width, node->grid.height, SLOPING_EDGE);
    field_release(node, &coarse);
    return fine;
}

/* The share of a moraine's height that a glacier leaves, on the node's grid. Most of its load is
 * dropped at its snout. */
static field drop_rubble(const massif *m, sections glaciers, field rests, float share)
{
    const field rubble = find_snouts(m, glaciers);
    for (int64_t i = 0; i < field_cells(rubble); i++)
        rubble.at[i] =
            share * rests.at[i] * oro_mixf(LATERAL_SHARE, 1, oro_minf(1.3f * rubble.at[i], 1));
    return refine(m->node, rubble);
}

static void build(void *self, oro_node *node)
{
    const glacier *g = self;
    massif m = map_massif(g, node);
    const float snow_line = oro_given(g->snow_line) ? g->snow_line : mean_of(m.ground);
    const sections greatest = follow_ice(&m, snow_line);
    const sections last = follow_ice(&m, snow_line + RETREAT * m.balance_height);
    const field cut = cut_troughs(&m, greatest), rests = find_resting_places(&m, cut, snow_line);
    const glaciation job = {
        .g = g,
        .snow_line = snow_line,
        .balance_height = m.balance_height,
        .ground = field_of_input(node, 0),
        .last_margin = refine(node, measure_margin(&m, last)),
        .cut = refine(node, cut),
        .margin = refine(node, measure_margin(&m, greatest)),
        .rubble = drop_rubble(&m, greatest, rests, 1),
        .last_rubble = drop_rubble(&m, last, rests, LAST_SHARE),
        .smooth =
            field_resample_cells(node, m.ground, node->grid.width, node->grid.height, SLOPING_EDGE),
    };
    visit_rows(node, node->grid.height, finish_row, &job);
    node->out[HEIGHT]->samples = job.cut.at;
    node->out[ICE]->samples = job.margin.at;
    node->out[MORAINE]->samples = job.rubble.at;

    const void *spent[] = {greatest.items,     last.items,  job.last_margin.at,
                           job.last_rubble.at, rests.at,    job.smooth.at,
                           m.ground.at,        m.valley.at, m.bed.at};
    for (size_t i = 0; i < ORO_COUNT(spent); i++)
        oro_release(node, spent[i]);
    drainage_release(node, &m.drainage);
}

const oro_node_type glacier_node = ORO_NODE(
    glacier, attrs, .name = "glacier", .flags = ORO_SEEDED, .prepare = prepare, .build = build,
    .doc = "Reworks valleys as an ice age does: U-shaped troughs, hanging valleys, cirques with "
           "arêtes between "
           "them, and moraines where the ice ended. It needs the whole map, and ground of a few "
           "kilometers.",
    .example = "<perlin id=\"hills\" wavelength=\"6000\" amplitude=\"1400\" offset=\"1800\"/>\n"
               "<erode id=\"range\" in=\"hills\"/>\n"
               "<glacier id=\"alps\" in=\"range\" snow-line=\"1800\"/>\n"
               "<preview in=\"alps\" sea=\"false\" file=\"example.png\"/>\n");
