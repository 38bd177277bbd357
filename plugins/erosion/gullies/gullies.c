/* Gullies without a simulation, which need only the ground nearby. Each is bounded by the heights
 * there, so that a cliff gets no crown at its top and no moat at its foot. */
#include "common/loops.h"
#include "erosion/gullies/surroundings.h"
#include "erosion/stripes.h"

typedef struct {
    double wavelength;
    int32_t octaves;
    float strength, gain, branching, min_slope;

    /* From prepare. */
    outlook look;
    float per_ring; /* the distance that the bounds stand for, in rings */
} gullies;

enum { HEIGHT, CHANNELS };
enum { RUN = 16 };

/* In samples. A longer reach looks at a level on which it is short, if there is one. */
enum { WIDEST_HALO = 96, SHORT_REACH = 48, COARSEST_LOOK = 10 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The ground with gullies and the ribs between them."),
    ORO_OUTPUT("channels", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the gullies' beds."),
    ORO_DOUBLE(gullies, wavelength, "160", .min = "0.001", .max = "1e9", .slider = "20 1000",
               .unit = "m", .doc = "The distance between the largest gullies."),
    ORO_INT(gullies, octaves, "4", .min = "1", .max = "32", .slider = "1 8",
            .doc = "Sizes of gully, each half the last. Those too fine for the grid are left out."),
    ORO_FLOAT(gullies, strength, "0.5", .min = "0", .max = "10", .slider = "0 1.5",
              .doc = "How steep the largest gullies' sides are, as a share of the ground's slope."),
    ORO_FLOAT(gullies, gain, "0.45", .min = "0", .max = "1", .slider = "0.2 0.7",
              .doc = "Each size's depth as a share of the last's."),
    ORO_FLOAT(gullies, branching, "1", .min = "0", .max = "4", .slider = "0 2",
              .doc = "How far small gullies turn towards larger ones; at 0 all run side by side."),
    ORO_FLOAT(gullies, min_slope, "6", .min = "0", .max = "60", .slider = "0 20", .unit = "degrees",
              .doc = "Gentler ground stays smooth. Gullies are whole at three times this slope."),
};

/* A distance in samples of a level. It is a whole number of them on level 0, and the same in
 * meters on the others, for as long as they can tell. */
static double in_samples(const oro_node *node, double meters, int32_t level)
{
    const double finest =
        oro_clamp(oro_round(meters / node->finest.spacing), 1, SHORT_REACH << COARSEST_LOOK);
    return oro_max(finest / (double)((int64_t)1 << level), 1);
}

static void prepare(void *self, oro_node *node)
{
    gullies *g = self;
    /* Deeper gullies look further for their bounds, so that an even slope leaves them room. */
    const double for_slope = g->wavelength / 6,
                 for_bounds = for_slope * oro_max(2 * g->strength, 1);
    int32_t level = node->level;
    if (in_samples(node, for_bounds, level) > WIDEST_HALO)
        while (in_samples(node, for_bounds, level) > SHORT_REACH)
            level++;
    const double spacing = oro_grid_on_level(node->finest, level).spacing,
                 bounds_reach = in_samples(node, for_bounds, level),
                 slope_reach = in_samples(node, for_slope, level);
    g->look = (outlook){level, slope_reach, (int32_t)oro_round(bounds_reach),
                        (float)oro_min(1 / (8 * slope_reach * spacing), 1e30)};
    g->per_ring = (float)oro_min(for_bounds / (g->look.ring * spacing), 1e6);
    if (level == node->level)
        node->in[0]->halo = (int32_t)ceil(bounds_reach);
    else
        node->in[0]->other_levels = 1u << level;
}

typedef enum { FROM_SAMPLES, FROM_BETWEEN_SAMPLES, FROM_FAR } source;

ORO_INLINE void measure_slopes(const gullies *g, const oro_block *block, int32_t y, hillside side,
                               oro_view afar, source from)
{
    const outlook look = g->look;
    const int64_t stride = block->in[0].stride;
    const float *h = oro_view_row(&block->in[0], 0, y);
    const float gentle = oro_tanf(g->min_slope * (float)(ORO_PI / 180));
    INDEPENDENT
    for (int32_t x = 0; x < side.count; x++) {
        const rise up =
            from == FROM_FAR
                ? (rise){oro_view_row(&afar, FAR_EAST, 0)[x], oro_view_row(&afar, FAR_SOUTH, 0)[x]}
                : slope_around(look, h + x, stride, from == FROM_BETWEEN_SAMPLES);
        const float slope = sqrtf(up.east * up.east + up.south * up.south);
        side.east[x] = up.east;
        side.south[x] = up.south;
        side.scale[x] = oro_minf(slope, 1) * oro_smoothstepf(gentle, 3 * gentle + 1e-6f, slope);
        side.height[x] = h[x] + 0; /* not -0, which cutting by nothing would turn into 0 */
        side.channels[x] = 0;
    }
}

static bool is_all_gentle(const float *scale)
{
    uint32_t bits = 0;
    for (int32_t i = 0; i < RUN; i++)
        bits |= oro_bitsf(scale[i]);
    return bits == 0;
}

/* A row without the gentle ground at its ends, where nothing would be cut. */
static column_range steep_part(hillside side)
{
    column_range steep = {0, side.count};
    while (steep.first + RUN <= steep.end && is_all_gentle(side.scale + steep.first))
        steep.first += RUN;
    while (steep.first + RUN <= steep.end && is_all_gentle(side.scale + steep.end - RUN))
        steep.end -= RUN;
    return steep;
}

/* Eases a row's change to within its room: the lesser of the rise to the highest ground around, and
 * the fall to the lowest. The room is scaled from the ring to the distance that is meant. */
ORO_INLINE void bound_row(const gullies *g, const oro_block *block, int32_t y, hillside side,
                          column_range steep, oro_view afar, source from)
{
    const outlook look = g->look;
    const int64_t stride = block->in[0].stride;
    const float per_ring = g->per_ring;
    const float *h = oro_view_row(&block->in[0], 0, y);
    INDEPENDENT
    for (int32_t x = steep.first; x < steep.end; x++) {
        const bounds found = from == FROM_FAR
                                 ? (bounds){oro_minf(oro_view_row(&afar, FAR_LOW, 0)[x], h[x]),
                                            oro_maxf(oro_view_row(&afar, FAR_HIGH, 0)[x], h[x])}
                                 : bounds_around(look, h + x, stride);
        const float room = per_ring * oro_minf(found.high - h[x], h[x] - found.low),
                    change = side.height[x] - h[x];
        const float crowding = oro_minf(fabsf(change) / oro_maxf(room, 1e-20f), 1e15f);
        const float share = 1 / sqrtf(1 + crowding * crowding);
        side.height[x] = h[x] + share * change;
        side.channels[x] *= oro_minf(2 * share, 1);
    }
}

ORO_INLINE void cut_block(const gullies *g, const oro_block *b, source from)
{
    const far_view afar = from == FROM_FAR ? look_far(b, g->look) : (far_view){0};
    const stripes pattern = {g->wavelength, g->octaves, g->strength, g->gain, g->branching};
    stripe_octave octaves[MOST_OCTAVES];
    const int32_t count = plan_octaves(b->node, &pattern, b->rect.x, b->rect.width, octaves);
    hillside side = scratch_hillside(b->node, b->rect.width);
    for (int32_t y = 0; y < b->rect.height; y++) {
        side.height = oro_view_row(&b->out[HEIGHT], 0, y);
        side.channels = oro_view_row(&b->out[CHANNELS], 0, y);
        if (from == FROM_FAR)
            measure_far_row(&afar, b, y);
        measure_slopes(g, b, y, side, afar.row, from);
        const column_range steep = steep_part(side);
        for (int32_t i = 0; steep.first < steep.end && i < count; i++)
            cut_octave(&octaves[i], oro_grid_y(&b->node->grid, b->rect.y + y), side, steep);
        bound_row(g, b, y, side, steep, afar.row, from);
    }
}

static void block(const void *self, const oro_block *b)
{
    const gullies *g = self;
    if (g->look.level != b->node->level)
        cut_block(g, b, FROM_FAR);
    else if (g->look.slope_reach == oro_floor(g->look.slope_reach))
        cut_block(g, b, FROM_SAMPLES);
    else
        cut_block(g, b, FROM_BETWEEN_SAMPLES);
}

const oro_node_type gullies_node = ORO_NODE(
    gullies, attrs, .name = "gullies", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc =
        "Adds branching gullies that run down the slopes. It looks only at the ground nearby, so "
        "it streams, and works in endless worlds.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"1100\" octaves=\"3\"/>\n"
               "<gullies id=\"cut\" in=\"hills\" wavelength=\"600\"/>\n"
               "<preview in=\"cut\" sea=\"false\" file=\"example.png\"/>\n");
