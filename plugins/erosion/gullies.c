/* Gullies without a simulation: stripes that run down the slope, made as phasor noise (Tricard and
 * others, 2019). Each octave runs down the sides of the one before, and so they branch. */
#include "erosion/loops.h"

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    double wavelength;
    int32_t octaves;
    float strength, gain, branching, min_slope;
} gullies;

enum { HEIGHT, CHANNELS };
enum { RUN = 16, WIDEST_HALO = 48 };

/* Stripes to a lattice cell. More makes gullies longer, but lets them shear where the
 * slope turns. */
#define STRIPES 1.4f

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The ground with gullies and the ribs between them."),
    ORO_OUTPUT("channels", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the gullies' beds."),
    ORO_DOUBLE(gullies, wavelength, "160", .min = "0.001", .max = "1e9", .unit = "m",
               .doc = "The distance between the largest gullies."),
    ORO_INT(gullies, octaves, "4", .min = "1", .max = "32",
            .doc = "Sizes of gully, each half the last. Those too fine for the grid are left out."),
    ORO_FLOAT(gullies, strength, "0.5", .min = "0", .max = "10",
              .doc = "How steep the largest gullies' sides are, as a share of the ground's slope."),
    ORO_FLOAT(gullies, gain, "0.45", .min = "0", .max = "1",
              .doc = "Each size's depth as a share of the last's."),
    ORO_FLOAT(gullies, branching, "1", .min = "0", .max = "4",
              .doc = "How far small gullies turn towards larger ones; at 0 all run side by side."),
    ORO_FLOAT(gullies, min_slope, "6", .min = "0", .max = "60", .unit = "degrees",
              .doc = "Gentler ground stays smooth. Gullies are whole at three times this slope."),
};

/* The slope is taken over a fixed distance, so that finer bumps do not steer the gullies. */
static void prepare(void *self, oro_node *node)
{
    const double reach = ((const gullies *)self)->wavelength / 6 / node->grid.spacing;
    node->in[0]->halo = (int32_t)oro_clamp(reach + 0.5, 1, WIDEST_HALO);
}

/* One size of gully over a block. Each point of its lattice has a wave of its own phase. */
typedef struct {
    uint32_t key;
    double frequency, shift; /* from meters to lattice cells */
    float depth;             /* meters from the mean, on a slope of 1 */
    float steering;          /* the slope of its sides, as the next octave feels it */
    float share;             /* of the mask */
    uint32_t *column;        /* by sample: the lattice column to its west */
    float *across;           /* and how far past that it lies, in 0..1 */
    float *phases[4]; /* by sample, in turns: north-west, north-east, south-west, south-east */
    double row;       /* the lattice row of `phases` */
} octave;

/* One row of a block, as the octaves work on it. */
typedef struct {
    int32_t count;
    float *east, *south; /* the slope that steers the next octave */
    float *scale;        /* of the depth: the ground's own slope, within limits */
    float *height, *channels;
} hillside;

static float *scratch_row(const oro_block *block)
{
    return oro_scratch(block->node, block->rect.width, sizeof(float));
}

/* Returns how many octaves the grid can show. */
static int32_t plan_octaves(const gullies *g, const oro_block *block, octave *octaves)
{
    oro_node *node = block->node;
    double wavelength = g->wavelength;
    float share = 1;
    int32_t count = 0;
    for (; count < g->octaves && wavelength > 2 * node->grid.spacing; count++) {
        const uint64_t seed = oro_hash(node->seed, count);
        const float shown = share * (float)oro_smoothstep(2, 5, wavelength / node->grid.spacing);
        octave *o = &octaves[count];
        *o = (octave){
            .key = (uint32_t)seed,
            .frequency = 1 / (STRIPES * wavelength),
            .shift = oro_unit(seed),
            .depth = shown * g->strength * (float)g->wavelength / 4,
            .steering = shown * g->strength * g->branching * (float)(g->wavelength / wavelength),
            .share = shown,
            .column = oro_scratch(node, block->rect.width, sizeof(uint32_t)),
            .across = scratch_row(block),
            .phases = {scratch_row(block), scratch_row(block), scratch_row(block),
                       scratch_row(block)},
            .row = NAN,
        };
        for (int32_t x = 0; x < block->rect.width; x++) {
            const double u = oro_grid_x(&node->grid, block->rect.x + x) * o->frequency + o->shift;
            o->column[x] = oro_low_bits(oro_floor(u));
            o->across[x] = (float)(u - oro_floor(u));
        }
        wavelength /= 2;
        share *= g->gain;
    }
    return count;
}

static void draw_phases(octave *o, double row, int32_t count)
{
    const uint32_t key = o->key, north = oro_low_bits(row), *column = o->column;
    for (uint32_t corner = 0; corner < 4; corner++) {
        float *restrict phases = o->phases[corner];
        for (int32_t x = 0; x < count; x++)
            phases[x] = 0x1p-32f *
                        (float)(int32_t)oro_hash32(key, column[x] + corner % 2, north + corner / 2);
    }
    o->row = row;
}

/* Sobel's operator, spread over the halo. */
static void measure_slopes(const gullies *g, const oro_block *block, int32_t y, hillside side)
{
    const int64_t r = block->node->in[0]->halo, down = r * block->in[0].stride;
    const float *h = oro_view_row(&block->in[0], 0, y);
    const float per_meter = (float)oro_min(1 / (8 * (double)r * block->node->grid.spacing), 1e30);
    const float gentle = oro_tanf(g->min_slope * (float)(ORO_PI / 180));
    INDEPENDENT
    for (int32_t x = 0; x < side.count; x++) {
        const float falling = h[x + down + r] - h[x - down - r],
                    rising = h[x - down + r] - h[x + down - r];
        const float east =
            oro_clampf(per_meter * (2 * (h[x + r] - h[x - r]) + falling + rising), -1e6f, 1e6f);
        const float south = oro_clampf(
            per_meter * (2 * (h[x + down] - h[x - down]) + falling - rising), -1e6f, 1e6f);
        const float slope = sqrtf(east * east + south * south);
        side.east[x] = east;
        side.south[x] = south;
        side.scale[x] = oro_minf(slope, 1) * oro_smoothstepf(gentle, 3 * gentle + 1e-6f, slope);
        side.height[x] = h[x] + 0; /* not -0, which cutting by nothing would turn into 0 */
        side.channels[x] = 0;
    }
}

/* Within 6% of the sine of a number of turns, which is near enough for a ripple. */
ORO_INLINE float ripple(float turns)
{
    const float t = turns - oro_roundf(turns);
    return t * (8 - 16 * fabsf(t));
}

ORO_INLINE float ease(float t)
{
    return t * t * (3 - 2 * t);
}

/* Columns `first` up to `end` of a row. */
typedef struct {
    int32_t first, end;
} stretch;

static bool is_all_gentle(const float *scale)
{
    uint32_t bits = 0;
    for (int32_t i = 0; i < RUN; i++)
        bits |= oro_bitsf(scale[i]);
    return bits == 0;
}

/* A row without the gentle ground at its ends, where nothing would be cut. */
static stretch steep_part(hillside side)
{
    stretch steep = {0, side.count};
    while (steep.first + RUN <= steep.end && is_all_gentle(side.scale + steep.first))
        steep.first += RUN;
    while (steep.first + RUN <= steep.end && is_all_gentle(side.scale + steep.end - RUN))
        steep.end -= RUN;
    return steep;
}

static void cut_octave(octave o, float down, hillside side, stretch steep)
{
    const float lower = ease(down);
    INDEPENDENT
    for (int32_t x = steep.first; x < steep.end; x++) {
        const float east = side.east[x], south = side.south[x], right = ease(o.across[x]);
        const float per_slope = 1 / sqrtf(east * east + south * south + 1e-12f);
        const float contour_x = -south * per_slope, contour_y = east * per_slope;
        float sine = 0, cosine = 0;
#pragma GCC unroll 4
        for (int32_t corner = 0; corner < 4; corner++) {
            const float dx = o.across[x] - (corner & 1 ? 1.0f : 0),
                        dy = down - (corner & 2 ? 1.0f : 0);
            const float weight =
                (corner & 1 ? right : 1 - right) * (corner & 2 ? lower : 1 - lower);
            const float turns = o.phases[corner][x] + STRIPES * (dx * contour_x + dy * contour_y);
            sine += weight * ripple(turns);
            cosine += weight * ripple(turns + 0.25f);
        }
        /* A triangle wave, for straight sides. It fades where waves cancel: there gullies fork. */
        const float per_size = 1 / (fabsf(sine) + fabsf(cosine) + 0.25f);
        const float profile = cosine * per_size;
        const float flank = -oro_clampf(3 * sine * per_size, -1, 1) * o.steering * side.scale[x];
        side.height[x] += o.depth * side.scale[x] * profile;
        side.east[x] = east + flank * contour_x;
        side.south[x] = south + flank * contour_y;
        side.channels[x] = oro_maxf(side.channels[x], o.share * oro_minf(3 * side.scale[x], 1) *
                                                          oro_minf(-3 * profile - 1, 1));
    }
}

static void block(const void *self, const oro_block *b)
{
    octave octaves[32];
    const int32_t count = plan_octaves(self, b, octaves);
    hillside side = {b->rect.width, scratch_row(b), scratch_row(b), scratch_row(b), NULL, NULL};
    for (int32_t y = 0; y < b->rect.height; y++) {
        side.height = oro_view_row(&b->out[HEIGHT], 0, y);
        side.channels = oro_view_row(&b->out[CHANNELS], 0, y);
        measure_slopes(self, b, y, side);
        const stretch steep = steep_part(side);
        for (octave *o = octaves; steep.first < steep.end && o < octaves + count; o++) {
            const double v = oro_grid_y(&b->node->grid, b->rect.y + y) * o->frequency + o->shift;
            if (oro_floor(v) != o->row)
                draw_phases(o, oro_floor(v), side.count);
            cut_octave(*o, (float)(v - o->row), side, steep);
        }
    }
}

const oro_node_type gullies_node = ORO_NODE(
    gullies, attrs, .name = "gullies", .flags = ORO_SEEDED, .prepare = prepare, .block = block,
    .doc =
        "Adds branching gullies that run down the slopes. It looks only at the ground nearby, so "
        "it streams, and works in endless worlds and in those too large to erode whole.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"1100\" octaves=\"3\"/>\n"
               "<gullies id=\"cut\" in=\"hills\" wavelength=\"600\"/>\n"
               "<preview in=\"cut\" sea=\"false\" file=\"example.png\"/>\n");
