#include "erosion/stripes.h"
#include "common/loops.h"

#include <orograph/math.h>

/* Stripes to a lattice cell. More makes gullies longer, but lets them shear where the
 * slope turns. */
#define STRIPES 1.4f

static float *scratch_row(oro_node *node, int32_t width)
{
    return oro_scratch(node, width, sizeof(float));
}

hillside scratch_hillside(oro_node *node, int32_t width)
{
    return (hillside){
        width, scratch_row(node, width), scratch_row(node, width), scratch_row(node, width), NULL,
        NULL};
}

int32_t plan_octaves(oro_node *node, const stripes *g, int64_t column, int32_t width,
                     stripe_octave *octaves)
{
    double wavelength = g->wavelength;
    float share = 1;
    int32_t count = 0;
    for (; count < g->octaves && wavelength > 2 * node->grid.spacing; count++) {
        const uint64_t seed = oro_hash(node->seed, count);
        const float shown = share * (float)oro_smoothstep(2, 5, wavelength / node->grid.spacing);
        stripe_octave *o = &octaves[count];
        *o = (stripe_octave){
            .key = (uint32_t)seed,
            .frequency = 1 / (STRIPES * wavelength),
            .shift = oro_unit(seed),
            .depth = shown * g->strength * (float)g->wavelength / 4,
            .steering = shown * g->strength * g->branching * (float)(g->wavelength / wavelength),
            .share = shown,
            .column = oro_scratch(node, width, sizeof(uint32_t)),
            .across = scratch_row(node, width),
            .phases = {scratch_row(node, width), scratch_row(node, width), scratch_row(node, width),
                       scratch_row(node, width)},
            .row = NAN,
        };
        for (int32_t x = 0; x < width; x++) {
            const double u = oro_grid_x(&node->grid, column + x) * o->frequency + o->shift;
            o->column[x] = oro_low_bits(oro_floor(u));
            o->across[x] = (float)(u - oro_floor(u));
        }
        wavelength /= 2;
        share *= g->gain;
    }
    return count;
}

static void draw_phases(stripe_octave *o, double row, int32_t count)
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

static void add_waves(stripe_octave o, float down, hillside side, column_range steep)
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

void cut_octave(stripe_octave *o, double y, hillside side, column_range steep)
{
    const double v = y * o->frequency + o->shift;
    if (oro_floor(v) != o->row)
        draw_phases(o, oro_floor(v), side.count);
    add_waves(*o, (float)(v - o->row), side, steep);
}
