/* The share of the sky that each sample sees: the sky-view factor of Zaksek, Ostir and Kokalj
 * (2011), which is 1 less the mean sine of the horizon's angle. */
#include <orograph/kit/array.h>
#include <orograph/kit/stop.h>
#include <orograph/math.h>

enum { LARGEST_RADIUS = 2048 /* samples */, RUN = 256, PROBES_AT_ONCE = 3 };

/* Each look along a ray is this much farther than the last, and at least a cell. */
#define STEP_RATIO 1.15

/* Beyond this many cells the nearest sample lies as good as on the ray. */
#define INTERPOLATED_REACH 12.0

/* A place at which a ray looks, relative to the sample: between two others, or at one. */
typedef struct {
    int32_t x, y, next_x, next_y;
    float toward_next;
    float per_meter; /* of its distance */
    int32_t is_last; /* of its ray. Given a count, gcc joins two turns and vectorizes neither. */
} probe;

typedef struct {
    double radius;
    int32_t directions;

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
    return is_steep ? (probe){b, a, next, a, fraction, per_meter, 0}
                    : (probe){a, b, a, next, fraction, per_meter, 0};
}

static void occlusion_build(void *self, oro_node *node)
{
    occlusion *o = self;
    for (int32_t k = 0; k < o->directions; k++) {
        const double turns = (k + 0.5) / o->directions;
        const double east = oro_sin_turns(turns), south = oro_cos_turns(turns);
        const double reach = o->radius / node->grid.spacing * oro_max(fabs(east), fabs(south));
        /* Rays step out of time with one another, or a cliff would show as rings. */
        const double stagger = 1 + (STEP_RATIO - 1) * oro_unit(oro_hash(0, k));
        for (double lines = 1; lines == 1 || lines <= reach;) {
            ARRAY_PUSH(node, &o->probes, probe_at(east, south, lines, node->grid.spacing));
            const double ratio = lines == INTERPOLATED_REACH ? stagger : STEP_RATIO;
            const double next = oro_max(oro_floor(lines * ratio), lines + 1);
            lines = next > reach && lines + 1 <= reach ? oro_floor(reach) : next;
        }
        for (const probe last = ARRAY_LAST(&o->probes); o->probes.count % PROBES_AT_ONCE;)
            ARRAY_PUSH(node, &o->probes, last);
        ARRAY_LAST(&o->probes).is_last = 1;
    }
}

/* A probe for a run of samples. */
typedef struct {
    const float *there, *next;
    float toward_next, per_meter;
} look;

static look look_of(const oro_view *ground, probe p)
{
    return (look){oro_view_row(ground, 0, p.y) + p.x, oro_view_row(ground, 0, p.next_y) + p.next_x,
                  p.toward_next, p.per_meter};
}

ORO_INLINE float slope_to(look at, float here, int32_t i)
{
    return (at.there[i] - here + (at.next[i] - at.there[i]) * at.toward_next) * at.per_meter;
}

static void raise_horizon(const oro_view *ground, const probe *probes, int32_t count,
                          float *restrict slope)
{
    const look a = look_of(ground, probes[0]), b = look_of(ground, probes[1]),
               c = look_of(ground, probes[2]);
    const float *here = ground->data;
    for (int32_t i = 0; i < count; i++) {
        const float steepest = oro_maxf(oro_maxf(slope_to(a, here[i], i), slope_to(b, here[i], i)),
                                        slope_to(c, here[i], i));
        slope[i] = oro_maxf(slope[i], steepest);
    }
}

static void measure_run(const occlusion *o, oro_view ground, int32_t count, float *restrict sky)
{
    const float steepest = 1e9f;
    float hidden[RUN] = {0};
    for (int64_t k = 0, next = 0; k < o->directions; k++) {
        float slope[RUN] = {0};
        do {
            raise_horizon(&ground, o->probes.items + next, count, slope);
            next += PROBES_AT_ONCE;
        } while (!o->probes.items[next - 1].is_last);
        /* As one loop, gcc does not vectorize these. */
        for (int32_t i = 0; i < count; i++)
            slope[i] = oro_minf(slope[i], steepest);
        for (int32_t i = 0; i < count; i++)
            hidden[i] += slope[i] / sqrtf(1 + slope[i] * slope[i]);
    }
    for (int32_t i = 0; i < count; i++)
        sky[i] = oro_maxf(1 - hidden[i] / (float)o->directions, 0);
}

static void occlusion_block(const void *self, const oro_block *block)
{
    for (int32_t x = 0; x < block->rect.width; x += RUN)
        for (int32_t y = 0; y < block->rect.height; y++) {
            heed_stop(block->node);
            measure_run(self, oro_view_at(block->in[0], x, y),
                        (int32_t)oro_clampi(block->rect.width - x, 1, RUN),
                        oro_view_row(&block->out[0], 0, y) + x);
        }
}

const oro_node_type occlusion_node = ORO_NODE(
    occlusion, attrs, .name = "occlusion", .flags = ORO_NO_MASK | ORO_LOCAL,
    .prepare = occlusion_prepare, .build = occlusion_build, .block = occlusion_block,
    .doc = "Measures the share of open sky, for ambient shading and for what grows in the shade.",
    .example = "<perlin id=\"hills\" wavelength=\"2500\" amplitude=\"900\" gain=\"0.4\"/>\n"
               "<occlusion id=\"sky\" in=\"hills\" radius=\"600\"/>\n"
               "<write in=\"sky\" file=\"example.png\"/>");
