/* The share of the sky that each sample sees: the sky-view factor of Zaksek, Ostir and Kokalj
 * (2011), which is 1 less the mean sine of the horizon's angle. */
#include "common/ramps.h"
#include <orograph/kit/array.h>
#include <orograph/kit/stop.h>
#include <orograph/math.h>

enum { LARGEST_RADIUS = 2048 /* samples */ };

/* Samples whose horizons stay in registers while a ray is followed. */
enum { RUN = 32 };

/* Each look along a ray is this much farther than the last, and at least a cell. */
#define STEP_RATIO 1.15

/* Beyond this many cells the nearest sample lies as good as on the ray. */
#define INTERPOLATED_REACH 12.0

/* A place at which a ray looks, relative to the sample: between two others, or at one. */
typedef struct {
    int32_t x, y, next_x, next_y;
    float toward_next;
    float per_meter; /* of its distance */
} probe;

typedef struct {
    double radius;
    int32_t directions;

    /* For each ray, those between two samples and then those at one. Each list ends with a probe of
     * zeros: given a count, gcc joins two turns of the loop and vectorizes neither. */
    ARRAY(probe) probes;
} occlusion;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_OUTPUT("sky", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on a plain or a peak, 0.5 at the bottom of a V of 45 degrees, and near 0 "
                      "in a shaft."),
    ORO_DOUBLE(occlusion, radius, "200", .above = "0", .unit = "m", .slider = "10 2000",
               .doc = "How far away ground can hide the sky: from 1 to 2048 samples."),
    ORO_INT(occlusion, directions, "16", .min = "4", .max = "256", .slider = "8 64",
            .doc = "In how many the horizon is found. More are slower, and smoother around a lone "
                   "tower."),
};

static void occlusion_prepare(void *self, oro_node *node)
{
    const occlusion *o = self;
    const double samples = o->radius / node->grid.spacing;
    if (samples > LARGEST_RADIUS)
        oro_fail(node,
                 "a \"radius\" of %g m is %.0f samples, and the most is %d; lower it to %g, or "
                 "resample the ground first",
                 o->radius, samples, LARGEST_RADIUS, LARGEST_RADIUS * node->grid.spacing);
    node->in[0]->halo = (int32_t)samples + 1;
}

/* Where a ray crosses the line of samples that is `lines` away along its main axis. */
static probe probe_at(double east, double south, double lines, double spacing)
{
    const int is_steep = fabs(south) > fabs(east);
    const double main = is_steep ? south : east, side = is_steep ? east : south;
    const double exact = lines * side / fabs(main);
    const double aside = lines > INTERPOLATED_REACH ? oro_round(exact) : exact;
    const int32_t a = (int32_t)copysign(lines, main), b = (int32_t)oro_floor(aside);
    const float fraction = (float)(aside - b);
    const float per_meter = (float)(1 / (spacing * sqrt(lines * lines + aside * aside)));
    const int32_t next = fraction > 0 ? b + 1 : b;
    return is_steep ? (probe){b, a, next, a, fraction, per_meter}
                    : (probe){a, b, a, next, fraction, per_meter};
}

static void add_ray(occlusion *o, oro_node *node, int32_t number)
{
    const double turns = (number + 0.5) / o->directions;
    const double east = oro_sin_turns(turns), south = oro_cos_turns(turns);
    const double reach = o->radius / node->grid.spacing * oro_max(fabs(east), fabs(south));
    const double last = oro_max(oro_floor(reach), 1);
    /* Rays step out of time with one another, or a cliff would show as rings. */
    double wanted = 1 + (STEP_RATIO - 1) * oro_unit(oro_hash(0, number)), lines = 1;
    const double ends[] = {oro_min(last, INTERPOLATED_REACH), last};
    for (size_t list = 0; list < ORO_COUNT(ends); list++) {
        while (lines <= ends[list]) {
            ARRAY_PUSH(node, &o->probes, probe_at(east, south, lines, node->grid.spacing));
            while (wanted < lines + 1)
                wanted *= STEP_RATIO;
            lines = lines < last ? oro_min(oro_floor(wanted), last) : INFINITY;
        }
        ARRAY_PUSH(node, &o->probes, (probe){0});
    }
}

static void occlusion_build(void *self, oro_node *node)
{
    occlusion *o = self;
    for (int32_t k = 0; k < o->directions; k++)
        add_ray(o, node, k);
}

/* A probe in a block's input. */
typedef struct {
    int64_t there, next;
    float toward_next, per_meter;
} look;

ORO_INLINE float slope_between(const look *at, const float *here)
{
    const float there = here[at->there];
    return (there - *here + (here[at->next] - there) * at->toward_next) * at->per_meter;
}

ORO_INLINE float sine_of(float slope)
{
    const float held = at_most(slope, 1e9f);
    return held / sqrtf(1 + held * held);
}

ORO_INLINE void measure_run(const occlusion *o, const look *at, const float *here, int32_t count,
                            float *restrict sky)
{
    float hidden[RUN] = {0};
    for (int32_t k = 0; k < o->directions; k++, at++) {
        float slope[RUN];
        for (int32_t i = 0; i < count; i++)
            slope[i] = oro_maxf(0, slope_between(at, here + i));
        for (at++; at->per_meter > 0; at++)
            for (int32_t i = 0; i < count; i++)
                slope[i] = oro_maxf(slope[i], slope_between(at, here + i));
        for (at++; at->per_meter > 0; at++)
            for (int32_t i = 0; i < count; i++)
                slope[i] = oro_maxf(slope[i], (here[at->there + i] - here[i]) * at->per_meter);
        for (int32_t i = 0; i < count; i++)
            hidden[i] += sine_of(slope[i]);
    }
    for (int32_t i = 0; i < count; i++)
        sky[i] = oro_maxf(1 - hidden[i] / (float)o->directions, 0);
}

static void occlusion_block(const void *self, const oro_block *block)
{
    const occlusion *o = self;
    const int32_t width = block->rect.width;
    const int64_t stride = block->in[0].stride;
    look *looks = oro_scratch(block->node, o->probes.count, sizeof *looks);
    for (int64_t k = 0; k < o->probes.count; k++) {
        const probe p = o->probes.items[k];
        looks[k] =
            (look){p.y * stride + p.x, p.next_y * stride + p.next_x, p.toward_next, p.per_meter};
    }
    /* Going down a strip keeps the ground around it in the cache. The last overlaps its neighbor.
     */
    for (int32_t x = 0; x < width; x += RUN) {
        const int64_t left = width < RUN ? 0 : oro_clampi(x, 0, width - RUN);
        for (int32_t y = 0; y < block->rect.height; y++) {
            const float *ground = oro_view_row(&block->in[0], 0, y) + left;
            float *sky = oro_view_row(&block->out[0], 0, y) + left;
            if (width < RUN)
                measure_run(o, looks, ground, width, sky);
            else
                measure_run(o, looks, ground, RUN, sky);
        }
        heed_stop(block->node);
    }
}

const oro_node_type occlusion_node = ORO_NODE(
    occlusion, attrs, .name = "occlusion", .flags = ORO_NO_MASK | ORO_LOCAL,
    .prepare = occlusion_prepare, .build = occlusion_build, .block = occlusion_block,
    .doc = "Measures the share of open sky, for ambient shading and for what grows in the shade.",
    .example = "<perlin id=\"hills\" wavelength=\"2500\" amplitude=\"900\" gain=\"0.4\"/>\n"
               "<occlusion id=\"sky\" in=\"hills\" radius=\"600\"/>\n"
               "<write in=\"sky\" file=\"example.png\"/>");
