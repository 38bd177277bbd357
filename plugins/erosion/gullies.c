/* Gullies without a simulation, which need only the ground nearby. Each is bounded by the heights
 * there, so that a cliff gets no crown at its top and no moat at its foot. */
#include "erosion/loops.h"
#include "erosion/stripes.h"

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    double wavelength;
    int32_t octaves;
    float strength, gain, branching, min_slope;

    /* From prepare, in samples of the level. */
    double slope_reach; /* over which the slope is taken, so that finer bumps do not steer */
    int32_t ring;       /* at which the bounds are looked for */
    float per_ring;     /* the distance that they stand for, in rings */
} gullies;

enum { HEIGHT, CHANNELS };
enum { RUN = 16, WIDEST_HALO = 512 };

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

/* A distance in samples of the level. It is a whole number of them on level 0, and the same in
 * meters on the others, for as long as they can tell. */
static double in_samples(const oro_node *node, double meters)
{
    const double finest = oro_clamp(oro_round(meters / node->finest.spacing), 1, WIDEST_HALO);
    return oro_max(finest / (double)((int64_t)1 << node->level), 1);
}

static void prepare(void *self, oro_node *node)
{
    gullies *g = self;
    /* Deeper gullies look further for their bounds, so that an even slope leaves them room. */
    const double for_slope = g->wavelength / 6,
                 for_bounds = for_slope * oro_max(2 * g->strength, 1);
    const double bounds_reach = in_samples(node, for_bounds);
    g->slope_reach = in_samples(node, for_slope);
    g->ring = (int32_t)oro_round(bounds_reach);
    g->per_ring = (float)oro_min(for_bounds / (g->ring * node->grid.spacing), 1e6);
    node->in[0]->halo = (int32_t)ceil(bounds_reach);
}

typedef struct {
    float east, south;
} rise;

/* Sobel's operator, spread over `r` samples each way. It gives the rise over 8 r samples. */
ORO_INLINE rise sobel(const float *h, int64_t r, int64_t stride)
{
    const int64_t down = r * stride;
    const float falling = h[down + r] - h[-down - r], rising = h[r - down] - h[down - r];
    return (rise){2 * (h[r] - h[-r]) + falling + rising,
                  2 * (h[down] - h[-down]) + falling - rising};
}

/* `is_between` says that the reach is no whole number of samples. */
ORO_INLINE void measure_slopes(const gullies *g, const oro_block *block, int32_t y, hillside side,
                               bool is_between)
{
    const int64_t r = (int64_t)g->slope_reach, stride = block->in[0].stride;
    const float *h = oro_view_row(&block->in[0], 0, y), past = (float)(g->slope_reach - (double)r);
    const float per_meter =
        (float)oro_min(1 / (8 * g->slope_reach * block->node->grid.spacing), 1e30);
    const float gentle = oro_tanf(g->min_slope * (float)(ORO_PI / 180));
    INDEPENDENT
    for (int32_t x = 0; x < side.count; x++) {
        rise up = sobel(h + x, r, stride);
        if (is_between) {
            const rise further = sobel(h + x, r + 1, stride);
            up = (rise){oro_mixf(up.east, further.east, past),
                        oro_mixf(up.south, further.south, past)};
        }
        const float east = oro_clampf(per_meter * up.east, -1e6f, 1e6f),
                    south = oro_clampf(per_meter * up.south, -1e6f, 1e6f);
        const float slope = sqrtf(east * east + south * south);
        side.east[x] = east;
        side.south[x] = south;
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
static void bound_row(const gullies *g, const oro_block *block, int32_t y, hillside side,
                      column_range steep)
{
    const int64_t r = g->ring, stride = block->in[0].stride;
    const int64_t slant = (int64_t)((double)r / ORO_SQRT2 + 0.5);
    const int64_t around[4] = {r, r * stride, slant * (stride + 1), slant * (stride - 1)};
    const float per_ring = g->per_ring;
    const float *h = oro_view_row(&block->in[0], 0, y);
    INDEPENDENT
    for (int32_t x = steep.first; x < steep.end; x++) {
        float low = h[x], high = h[x];
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++) {
            low = oro_minf(low, oro_minf(h[x - around[k]], h[x + around[k]]));
            high = oro_maxf(high, oro_maxf(h[x - around[k]], h[x + around[k]]));
        }
        const float room = per_ring * oro_minf(high - h[x], h[x] - low),
                    change = side.height[x] - h[x];
        const float crowding = oro_minf(fabsf(change) / oro_maxf(room, 1e-20f), 1e15f);
        const float share = 1 / sqrtf(1 + crowding * crowding);
        side.height[x] = h[x] + share * change;
        side.channels[x] *= oro_minf(2 * share, 1);
    }
}

static void block(const void *self, const oro_block *b)
{
    const gullies *g = self;
    const stripes pattern = {g->wavelength, g->octaves, g->strength, g->gain, g->branching};
    stripe_octave octaves[MOST_OCTAVES];
    const int32_t count = plan_octaves(b->node, &pattern, b->rect.x, b->rect.width, octaves);
    hillside side = scratch_hillside(b->node, b->rect.width);
    for (int32_t y = 0; y < b->rect.height; y++) {
        side.height = oro_view_row(&b->out[HEIGHT], 0, y);
        side.channels = oro_view_row(&b->out[CHANNELS], 0, y);
        if (g->slope_reach == oro_floor(g->slope_reach))
            measure_slopes(g, b, y, side, false);
        else
            measure_slopes(g, b, y, side, true);
        const column_range steep = steep_part(side);
        for (int32_t i = 0; steep.first < steep.end && i < count; i++)
            cut_octave(&octaves[i], oro_grid_y(&b->node->grid, b->rect.y + y), side, steep);
        bound_row(g, b, y, side, steep);
    }
}

const oro_node_type gullies_node = ORO_NODE(
    gullies, attrs, .name = "gullies", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc =
        "Adds branching gullies that run down the slopes. It looks only at the ground nearby, so "
        "it streams, and works in endless worlds and in those too large to erode whole.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"1100\" octaves=\"3\"/>\n"
               "<gullies id=\"cut\" in=\"hills\" wavelength=\"600\"/>\n"
               "<preview in=\"cut\" sea=\"false\" file=\"example.png\"/>\n");
